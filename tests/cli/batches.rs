//! Many games at once for one copy of a bot.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::assert_has;
use crate::authors::validator;
use crate::docs::examples;
use crate::support::{
    Desk, MODES, PATIENT, lines_of_type, parse_lines, signal, standings, wait_for, without_fingerprints,
};

const FIRST_MOVE: &str = "fn choose(turn) { turn.legal[0] }";
const SHORT: &str = "--seed 3 --rule max_rounds=2";

/// `batches.bot`, as an entrant called `a`.
fn bot(batch: Option<u32>, fault: &str) -> String {
    let ready = batch.map(|batch| format!(r#",\"batch\":{batch}"#)).unwrap_or_default();
    format!(r#""a=fixtures/bots/batches.bot '{ready}' {fault}""#)
}

/// By copy: the turns of each line that asked it for moves.
fn questions(trace: &str) -> BTreeMap<String, Vec<Vec<Value>>> {
    let mut by_copy = BTreeMap::<_, Vec<_>>::new();
    for (copy, line) in trace.lines().filter_map(|line| line.split_once(" < ")) {
        let message: Value = serde_json::from_str(line).unwrap();
        let turns =
            message["turns"].as_array().cloned().or((message["type"] == "turn").then(|| vec![message]));
        by_copy.entry(copy.to_owned()).or_default().extend(turns);
    }
    by_copy
}

fn largest_batch(trace: &str) -> usize {
    questions(trace).values().flatten().map(Vec::len).max().unwrap()
}

/// With the property that one turn tells no secret, this shows that a batch tells none.
#[test]
fn a_batch_holds_the_turns_of_a_plain_run_and_no_copy_sees_a_deal_twice_or_two_seats() {
    let desk = Desk::new();
    desk.write("batched.rhai", FIRST_MOVE);
    desk.write("plain.rhai", "fn choose(turn) { this.n = 1; turn.legal[0] }");
    let rules = ["", "--rule opener=winner --no-duplicate", "--rule ties=stack --concurrency 3"];
    for (mode, rules) in MODES.iter().flat_map(|mode| rules.map(|rules| (mode, rules))) {
        let run = |script: &str| {
            let ran = desk.run(&format!(
                "match a={script} b={script} --mode {mode} --games 24 {SHORT} {rules} {PATIENT} --trace --log -"
            ));
            (questions(&ran.stderr), without_fingerprints(&ran.ok()))
        };
        let ((batched, log), (plain, plain_log)) = (run("batched.rhai"), run("plain.rhai"));
        assert_eq!(log, plain_log, "{mode} {rules}");
        let all = |asked: &BTreeMap<String, Vec<Vec<Value>>>| {
            BTreeSet::from_iter(asked.values().flatten().flatten().map(Value::to_string))
        };
        assert_eq!(all(&batched), all(&plain), "{mode} {rules}");
        let deal_of: Vec<u64> = lines_of_type(&log, "game_start")
            .iter()
            .map(|start| start["set"].as_u64().or(start["game"].as_u64()).unwrap())
            .collect();
        for lines in batched.values() {
            let mut seen = BTreeMap::new();
            for turns in lines {
                let games = BTreeSet::from_iter(turns.iter().map(|turn| turn["game"].as_u64().unwrap()));
                assert_eq!(games.len(), turns.len());
                for turn in turns {
                    let (game, seat) = (turn["game"].as_u64().unwrap(), &turn["seat"]);
                    assert_eq!(*seen.entry(deal_of[game as usize - 1]).or_insert((game, seat)), (game, seat));
                }
            }
        }
    }
}

#[test]
fn batches_start_from_one_turn_and_keep_to_the_size_that_was_asked() {
    let desk = Desk::new();
    let ran =
        desk.run(&format!("match {} smart --games 40 {SHORT} {PATIENT} --trace --log -", bot(Some(3), "")));
    assert!(questions(&ran.stderr).values().filter_map(|lines| lines.first()).all(|turns| turns.len() == 1));
    assert_eq!(largest_batch(&ran.stderr), 3);
    let fits = [validator(&desk, "to-bot"), validator(&desk, "from-bot")];
    for (mark, fits) in [" < ", " > "].into_iter().zip(fits) {
        for (_, line) in ran.stderr.lines().filter_map(|line| line.split_once(mark)) {
            assert!(fits(&serde_json::from_str(line).unwrap()), "{line}");
        }
    }
    let plain = desk.transcript(&format!("{} smart --games 40 {SHORT}", bot(None, "")));
    assert_eq!(without_fingerprints(&ran.ok()), plain);
}

#[test]
fn a_rival_that_may_keep_state_still_plays_one_game_at_a_time() {
    let desk = Desk::new();
    let rival = bot(None, "").replace("a=", "b=");
    let ran = desk.run(&format!("match {} {rival} --games 12 {SHORT} {PATIENT} --trace", bot(Some(8), "")));
    assert_has!(ran.stderr, "a gets one turn at a time");
    for lines in questions(&ran.stderr).values() {
        assert!(lines.concat().iter().map(|turn| turn["game"].as_u64()).is_sorted());
    }
}

#[test]
fn only_a_script_that_cannot_keep_state_asks_for_batches() {
    let desk = Desk::new();
    desk.write("lib.rhai", "fn count() { this.n = 1; }");
    for (code, batches) in [
        ("", true),
        ("// this\nconst WORD = \"this\"; const DOUBLED = [|n| 2 * n];", true),
        ("fn on_event(event) {}", false),
        ("fn unused() { `${this}` }", false),
        ("import \"lib\" as lib;", false),
        ("let n = 0; const NEXT = || { n += 1; n };", false),
        ("fn counter() { let n = 0; || { n += 1; n } } const ALL = #{ a: [counter()] };", false),
    ] {
        desk.write("bot.rhai", format!("{code}\n{FIRST_MOVE}"));
        let ready = desk.feed("bot bot.rhai", "{\"type\":\"hello\",\"protocol\":1}\n").json();
        assert_eq!(ready["batch"].is_u64(), batches, "{code}");
    }
}

#[test]
fn only_the_game_at_fault_is_lost() {
    let desk = Desk::new();
    for mode in ["draw", "three"] {
        for fault in ["resigns", "illegal", "crashes", "garbles", "adds"] {
            let play = |batch| {
                desk.transcript(&format!("{} smart --mode {mode} --games 18 {SHORT}", bot(batch, fault)))
            };
            let (batched, plain) = (play(Some(8)), play(None));
            assert_eq!(lines_of_type(&batched, "forfeit").len(), 1, "{mode} {fault}");
            // A line after a batch's answer may be any game's doing, so that batch still counts.
            if fault != "adds" {
                assert_eq!(batched, plain, "{mode} {fault}");
            }
        }
    }
}

#[test]
fn a_game_that_hangs_is_found_among_its_batch() {
    let flags = format!("--mode draw --games 12 {SHORT} --start-time 60s --move-time 3s --json");
    let summary = Desk::new().run(&format!("match {} smart {flags}", bot(Some(8), "hangs"))).json();
    let first = &summary["first_forfeits"][0];
    assert_eq!((&first["game"], &first["reason"]), (&json!(5), &json!("timeout")));
    assert_eq!(summary["entrants"][0]["forfeits"], 1);
}

#[test]
fn a_script_error_in_a_batch_is_reported_with_its_own_game() {
    let desk = Desk::new();
    desk.write(
        "bot.rhai",
        "fn choose(turn) {\n if turn.game > 8 && turn.id == 3 { throw turn.game; }\n turn.legal[0] }",
    );
    let summary = desk.run(&format!("match bot.rhai smart --games 20 {SHORT} {PATIENT} --json")).json();
    let first = &summary["first_forfeits"][0];
    assert_eq!((&first["game"], &summary["entrants"][0]["forfeits"]), (&json!(9), &json!(12)));
    let last_error =
        first["stderr"].as_str().unwrap().lines().rfind(|line| line.starts_with("bot.rhai")).unwrap();
    assert!(last_error.ends_with(" 9"), "{last_error}");
}

#[test]
fn a_bot_that_fails_only_batches_loses_nothing_and_is_told() {
    let desk = Desk::new();
    for (fault, cause) in [("no-batches", "exit status 4"), ("short", "0 moves for ")] {
        let bot = bot(Some(8), fault);
        let summary = desk.run(&format!("match {bot} smart --games 12 {SHORT} {PATIENT} --json")).json();
        assert_eq!(summary["entrants"][0]["forfeits"], 0);
        assert_has!(summary["warnings"], "of its batches");
        assert_has!(summary["warnings"], cause);
        let checked = desk.run(&format!("check {} {PATIENT}", bot.replace("a=", "")));
        assert_eq!(checked.code, 1);
        assert_has!(checked.stdout, cause);
    }
    assert_has!(desk.run(&format!("check {} {PATIENT}", bot(Some(8), ""))).ok(), "a batch of turns");
}

#[test]
fn a_ready_that_cannot_be_met_is_refused_with_the_reason() {
    let desk = Desk::new();
    for (fields, reason) in [
        (r#""batch":8,"events":true"#, r#""batch" cannot go with "events""#),
        (r#""batch":0"#, "a whole number from 1"),
        (r#""batch":true"#, "a whole number from 1"),
        (r#""history":"no""#, "true or false"),
    ] {
        desk.write_program("bot", &format!("greet(`,{fields}`)"));
        assert_has!(desk.run(&format!("match ./bot greedy {PATIENT}")).refused(), reason);
    }
}

#[test]
fn history_can_be_left_out_with_or_without_batches() {
    let desk = Desk::new();
    let fits = validator(&desk, "to-bot");
    for batch in ["", r#","batch":4"#] {
        let bot = shlex::try_quote(&format!(r#"fixtures/bots/batches.bot ',"history":false{batch}'"#))
            .unwrap()
            .into_owned();
        let ran = desk.run(&format!("match {bot} greedy --games 8 {SHORT} {PATIENT} --trace"));
        let turns: Vec<Value> = questions(&ran.stderr).into_values().flatten().flatten().collect();
        assert!(turns.len() > 100 && turns.iter().all(|turn| turn.get("history").is_none() && fits(turn)));
    }
}

#[test]
fn tournaments_shards_and_the_sprt_do_not_depend_on_batches() {
    let desk = Desk::new();
    let results = |script: &str, concurrency: &str| {
        desk.write("bot.rhai", script);
        [
            "tournament bot.rhai greedy random smart b=bot.rhai c=bot.rhai d=bot.rhai --games 7",
            "tournament bot.rhai greedy random --games 30 --shard 2/3",
            "match bot.rhai smart --sprt 0,100",
        ]
        .map(|run| {
            standings(
                desk.run(&format!("{run} --seed 1 {PATIENT} --concurrency {concurrency} --json")).json(),
            )
        })
    };
    let plain = results("fn choose(turn) { this.n = 1; turn.legal[0] }", "1");
    assert_eq!(results(FIRST_MOVE, "1"), plain);
    assert_eq!(results(FIRST_MOVE, "auto"), plain);
}

#[test]
fn tuning_finds_the_same_values_with_and_without_batches() {
    let desk = Desk::new();
    let tuned = |state: &str, concurrency: u32| {
        let choose = r#"turn.choice_of(if rand(100) < SKILL { "smart" } else { "random" })"#;
        desk.write("bot.rhai", format!("const SKILL = 30;\nfn choose(turn) {{ {state} {choose} }}"));
        let flags = format!("--param SKILL=0..100 --games 300 --mode draw --concurrency {concurrency}");
        let ran = desk.run(&format!("tune bot.rhai {flags} {SHORT} {PATIENT} --trace --log log --force"));
        let steps: Vec<_> =
            parse_lines(&desk.read("log"))[1..].iter().map(|step| step["scores"].clone()).collect();
        (largest_batch(&ran.stderr), steps)
    };
    let (plain, batched) = (tuned("this.n = 1;", 1), tuned("", 1));
    assert!(plain.0 == 1 && batched.0 > 1);
    assert_eq!((&batched.1, &tuned("", 3).1), (&plain.1, &plain.1));
}

#[test]
fn an_interrupted_run_logs_whole_games_and_resumes() {
    let desk = Desk::new();
    desk.write("bot.rhai", FIRST_MOVE);
    let run = format!("match bot.rhai greedy --seed 1 {PATIENT} --concurrency 2 --log log");
    let running = desk.start(&format!("{run} --games 100000000"));
    wait_for(|| desk.path("log").metadata().is_ok_and(|file| file.len() > 500_000));
    signal(&running, "INT");
    assert_eq!(running.wait_with_output().unwrap().status.code(), Some(130));
    let games = desk.run("verify log --json").json()["files"][0]["games"].as_u64().unwrap() + 21;
    desk.run(&format!("{run} --games {games} --resume")).ok();
    let whole = desk.transcript(&format!("bot.rhai greedy --seed 1 --games {games} --trust-scripts"));
    assert!(without_fingerprints(&desk.read("log")) == whole);
}

#[test]
fn the_protocols_example_is_a_batch_and_its_answer() {
    let desk = Desk::new();
    let example = examples("protocol.md", "json batch").concat();
    let [ready, turns, moves] = example.lines().collect::<Vec<_>>()[..] else { panic!("{example}") };
    assert!(turns.starts_with(r#"{"type":"turns","turns":[{"type":"turn","#));
    let fits = validator(&desk, "from-bot");
    assert!([ready, moves].iter().all(|line| fits(&serde_json::from_str(line).unwrap())));
}

#[test]
#[ignore = "needs python3 with numpy"]
fn the_network_plays_in_batches() {
    let ran = Desk::new()
        .run(&format!("match scripts/network.py random --games 40 {SHORT} {PATIENT} --trace --json"));
    assert!(largest_batch(&ran.stderr) > 1);
    assert_eq!(ran.json()["entrants"][0]["forfeits"], 0);
}
