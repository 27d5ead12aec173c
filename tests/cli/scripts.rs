//! Rhai bots, isolated and trusted.

use crate::assert_has;
use crate::support::{Desk, PATIENT, files_in, lines_of_type};

/// Plays the script with and without `--trust-scripts`, which must agree. Returns the transcript and what it printed.
pub fn play_both_ways(script: &str, flags: &str) -> (String, String) {
    let [isolated, trusted] = ["", "--trust-scripts"].map(|trust| {
        let desk = Desk::new();
        desk.write("folder/bot.rhai", script);
        let transcript =
            desk.transcript(&format!("folder/bot.rhai greedy --seed 11 --bot-logs logs {flags} {trust}"));
        let logs = files_in(desk.path("logs")).into_iter().map(|log| std::fs::read_to_string(log).unwrap());
        (transcript, logs.collect::<String>())
    });
    assert_eq!(isolated, trusted);
    isolated
}

#[test]
fn constants_this_and_events_work_together() {
    let script = r#"
        const FIRST = 0;
        const NAMES = #{ key: "rounds" };
        fn pick(moves) { moves[FIRST + global::FIRST] }
        fn on_event(event) {
            if event.type == "round_start" { this[NAMES.key] = (this.get("rounds") ?? 0) + 1; }
            if event.type == "game_end" { print(`${this.rounds} rounds so far`); }
        }
        fn choose(turn) { pick(turn.legal.filter(|m| m.tile.weight >= FIRST)) }
    "#;
    let (transcript, printed) =
        play_both_ways(script, "--mode block7 --games 3 --rule max_rounds=1 --no-duplicate");
    assert!(lines_of_type(&transcript, "forfeit").is_empty());
    assert_eq!(printed, "1 rounds so far\n2 rounds so far\n3 rounds so far\n");
}

#[test]
fn a_script_sees_every_field_of_the_turn_and_of_events() {
    let script = r#"
        fn on_event(event) { if event.type != "play" { print(event); } }
        fn choose(t) {
            if t.id == 4 {
                print([t.type, t.id, t.mode, t.rules, t.game, t.round, t.seat, t.side, t.forfeited, t.hand, t.ends]);
                print([t.legal, t.history, t.hand_sizes, t.lacks, t.boneyard, t.streaks, t.stake, t.time_ms, t.seed]);
                let tile = t.legal[0].tile;
                print([tile.high, tile.low, tile[0], tile[1], tile.weight, tile.is_double, t.legal[0].end]);
                print([tile in t.hand, tile == tile(tile.low, tile.high), tile == [tile.low, tile.high]]);
            }
            #{ tile: t.legal[0].tile, end: t.legal[0].end }
        }
    "#;
    insta::assert_snapshot!(play_both_ways(script, "--mode draw --games 1 --rule max_rounds=1").1);
}

#[test]
fn errors_in_play_forfeit_and_point_at_the_source() {
    let mut report = String::new();
    for script in [
        "fn choose(turn) {\n    turn.leagl[0]\n}",
        "fn choose(turn) { turn.rules.taget; turn.legal[0] }",
        "fn helper(m) { m.tile.wieght }\nfn choose(turn) { helper(turn.legal[0]) }",
        "fn choose(turn) { turn.legal[99] }",
        "fn choose(turn) { turn.legal[0]; }\nfn on_event(event) { throw \"not today\"; }",
        "fn choose(turn) { }",
        "fn choose(turn) { \"0-0\" }",
        "fn choose(turn) { turn.hand.sort(); turn.legal[0] }",
        "fn choose(turn) {\n    turn.legal.sort(|a, b|\n        b.tile.wieght - a.tile.wieght);\n}",
        "fn deeper(n) {\n    deeper(n + 1)\n}\nfn choose(turn) { deeper(0) }",
    ] {
        let (transcript, printed) = play_both_ways(script, "--mode draw --games 1");
        report += &format!("{}\n{printed}\n", lines_of_type(&transcript, "forfeit")[0]);
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_tile_equals_every_way_of_writing_it() {
    let script = r#"
        let t = tile(6, 3);
        print([t == "6-3", "3|6" == t, [3, 6] == t, "6-3" in [t], t in ["6-3"], t != "6-2", "6-3" != t, t == "6-2"]);
        fn choose(turn) { turn.legal[0] }
    "#;
    let printed = play_both_ways(script, "--mode draw --games 1 --rule max_rounds=1").1;
    assert_has!(printed, "[true, true, true, true, true, true, false, false]");
}

#[test]
fn a_script_that_cannot_load_stops_the_match_before_game_1() {
    let desk = Desk::new();
    for (script, message) in [
        ("fn choose(turn) {\n    let x = ;\n}", "bot.rhai:2:13: Syntax error"),
        ("fn chose(turn) { 1 }", "bot.rhai has no `fn choose(turn)`"),
        ("fn choose() { 1 }", "`choose` must take one parameter"),
        ("const A = 1 / 0;\nfn choose(turn) { 1 }", "Division by zero"),
    ] {
        desk.write("bot.rhai", script);
        for trust in ["", "--trust-scripts"] {
            assert_has!(desk.run(&format!("match bot.rhai greedy {trust}")).refused(), message);
        }
    }
}

#[test]
fn a_script_cannot_reach_outside() {
    let desk = Desk::new();
    for (statement, word) in [(r#"import "../greedy" as other"#, "cannot import"), (r#"eval("1")"#, "'eval'")]
    {
        desk.write("bot.rhai", format!("fn choose(turn) {{ {statement}; turn.legal[0] }}"));
        assert_has!(desk.run("match bot.rhai greedy").refused(), word);
    }
    for (statement, problem) in [
        ("sleep(1)", "may not sleep"),
        ("sleep(1.0)", "may not sleep"),
        (r#"Fn("sleep").call(1)"#, "may not sleep"),
        ("timestamp()", "Function not found"),
        ("choose(turn)", "nested more than 64 deep"),
    ] {
        let (log, _) = play_both_ways(
            &format!("fn choose(turn) {{ {statement}; turn.legal[0] }}"),
            "--mode draw --games 1",
        );
        assert_has!(lines_of_type(&log, "forfeit")[0]["detail"], problem);
    }
}

/// What the script prints in a turn with three legal moves, of which the first is 6-3 on the right.
fn ask(script: &str) -> String {
    let desk = Desk::new();
    desk.write("bot.rhai", script);
    let position = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass";
    desk.run(&format!("ask bot.rhai '{position}' {PATIENT}")).stdout
}

#[test]
fn a_turn_is_copied_and_captured_as_a_map_is() {
    let steps = r#"
        fn pop_copy(it) { it.legal.pop(); it.legal.len() }
        fn pop_this() { this.legal.pop(); }
        fn steps(it) {
            let seen = [pop_copy(it), it.legal.len()];
            let copy = it;
            copy.legal.clear();
            let kept = [it];
            it.pop_this();
            seen += [it.legal.len(), kept[0].legal.len(), pop_copy(it), it.legal.len()];
            let count = || it.legal.len();
            let pop = || it.legal.pop();
            pop.call();
            seen += [it.legal.len(), [0].map(|n| pop_copy(it))[0], it.legal.len()];
            it.legal.clear();
            seen + [count.call()]
        }
        fn choose(turn) { print([steps(turn), steps(#{ legal: turn.legal }), turn.legal.len()]); turn.legal[0] }
    "#;
    let expected = "[2, 3, 2, 3, 1, 2, 1, 0, 1, 0]";
    assert_has!(ask(steps), format!("[{expected}, {expected}, 3]"));
}

#[test]
fn a_closure_may_use_the_turn_whose_field_it_sorts() {
    let script = r#"
        fn rank(turn, m) { turn.legal.filter(|other| turn.seat > 0 && other.tile.weight < m.tile.weight).len() }
        fn choose(turn) {
            turn.legal.sort(|a, b| rank(turn, a) - rank(turn, b));
            print(turn.legal.map(|m| turn.hand.filter(|tile| tile == m && turn.seat == 3)));
            turn.legal[0]
        }
    "#;
    assert_has!(ask(script), "[[2-0], [3-2], [6-3]]");
}

#[test]
fn the_fields_of_a_deal_or_a_move_can_be_read_but_not_changed() {
    let run = |code: &str| {
        ask(&format!("fn choose(turn) {{ let deal = turn.sample(); let m = deal.legal[0];\n{code};\nm }}"))
    };
    let reads = "let moves = deal.legal; moves.pop(); \
                 print([moves.len(), deal.legal.len(), deal.hands[3].len(), deal.ends.contains(6), m.end.len()])";
    assert_has!(run(reads), "[2, 3, 7, true, 5]");
    for (code, problem) in [
        ("deal.legal.clear()", "`legal` cannot be changed"),
        ("deal.legal.reverse()", "`legal` cannot be changed"),
        ("deal.hands[0].pop()", "`hands` cannot be changed"),
        ("deal.hands[0][0] = m.tile", "`hands` cannot be changed"),
        ("deal.ends[0] = 5", "`ends` cannot be changed"),
        ("deal.seat = 0", "`seat` cannot be changed"),
        ("m.end.make_upper()", "`end` cannot be changed"),
        ("const FIXED = deal; FIXED.play(m)", "constant"),
        ("deal.solve(1) > 0", "cannot compare () with i64"),
        ("6 in turn.hand", "cannot compare i64 with Tile"),
        (r#"m == "left""#, "cannot compare Move with string"),
        ("deal.to_json()", "no way to write"),
        ("throw [m, deal, turn]", "[6-3 right, Deal, Turn]"),
    ] {
        let printed = run(code);
        assert_has!(printed, "bot.rhai:2:");
        assert_has!(printed, problem);
    }
}

#[test]
fn a_move_can_be_switched_on_and_written_as_json() {
    let script = r#"
        fn name(m) { switch m { #{ tile: "6-3", end: "left" } => 0, #{ tile: "6-3", end: "right" } => 1, "2-3" => 2, _ => 3 } }
        fn choose(turn) {
            print(`${turn.legal.map(name)} ${#{ m: turn.legal[0] }.to_json()} ${parse_json(turn.to_json()).ends}`);
            turn.legal[0]
        }
    "#;
    assert_has!(ask(script), r#"[1, 2, 3] {"m":{"tile":[6,3],"end":"right"}} [2, 6]"#);
}
