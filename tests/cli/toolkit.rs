//! What a script is given of `expert`'s, and its own data.

use crate::assert_has;
use crate::support::{Desk, PATIENT, lines_of_type, parse_lines};

const OPENING: &str = "teams; hand 6-3 4-4 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-0";

/// The lines that `code` prints in a turn.
fn printed(position: &str, code: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.write("bot.rhai", format!("fn choose(turn) {{ {code}; turn.legal[0] }}"));
    let asked = desk.run(&format!("ask bot.rhai '{position}' --effort 10 --json {PATIENT}")).json();
    asked["bots"][0]["prints"].as_str().unwrap().lines().map(String::from).collect()
}

#[test]
fn a_turn_gives_its_position_a_tile_its_index_and_a_deal_its_hands() {
    let position = "block7; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6";
    let code = "print(turn.position); print([tile(6, 6).index, tile(5, 6).index, tile(0, 0).index]); print(turn.sample())";
    let lines = printed(position, code);
    assert!(lines[0].starts_with(position) && printed(&lines[0], code) == lines, "{lines:?}");
    assert_eq!(lines[1], "[0, 1, 27]");
    assert!(lines[2].starts_with("seat 1 to play on 6 and 6; seat 0 has "), "{}", lines[2]);
    assert!(lines[2].ends_with("; seat 1 has 6-3 5-5 4-1 3-2 2-0 1-1 1-0"), "{}", lines[2]);
}

#[test]
fn likely_deals_fit_the_turn_and_heed_the_plays() {
    let code = "let held = [0, 0];
        for n in 0..600 {
            for (deal, i) in [turn.sample(), turn.sample_likely()] {
                if deal.hands[turn.seat] != turn.hand || deal.legal != turn.legal { throw deal; }
                if tile(6, 5) in deal.hands[1] { held[i] += 1; }
            }
        }
        print(held[0]); print(held[1])";
    let held: Vec<u32> = printed(OPENING, code).iter().map(|line| line.parse().unwrap()).collect();
    assert!(held[0] > 150 && 4 * held[1] < 3 * held[0], "{held:?}");
}

#[test]
fn a_rounds_value_follows_the_streaks() {
    let values = |more: &str| -> Vec<f64> {
        let lines =
            printed(&format!("{OPENING}; {more}"), "for points in -2..=2 { print(turn.value(points)) }");
        lines.iter().map(|line| line.parse().unwrap()).collect()
    };
    let level = values("streaks 0 0");
    assert!(level.is_sorted() && (level[2] - 0.5).abs() < 1e-9 && (level[1] + level[3] - 1.0).abs() < 1e-9);
    assert_eq!(values("streaks 2 0")[4], 1.0);
    assert_eq!(values("streaks 0 3")[..2], [0.0, 0.0]);
}

#[test]
fn the_reader_is_short_borrows_no_built_in_and_plays_every_mode() {
    let desk = Desk::new();
    let script = desk.read("scripts/reader.rhai");
    assert!(script.lines().count() <= 60 && !script.contains("choice_of"));
    for mode in ["draw", "block7", "block14", "three", "teams", "cutthroat"] {
        let flags =
            format!("--mode {mode} --games 1 --seed 1 --rule max_rounds=2 --set DEALS=4 --set BATCH=2");
        let log = desk.transcript(&format!("scripts/reader.rhai greedy {flags}"));
        assert!(lines_of_type(&log, "forfeit").is_empty(), "{log}");
    }
}

fn with_weights(top_level: &str) -> Desk {
    let desk = Desk::new();
    desk.write("my/bot.rhai", format!("{top_level}\nfn choose(turn) {{ turn.legal[0] }}"));
    desk.write(
        "my/data/w.json",
        "\u{feff}{\"hand\": [1, 2], \"w\": [-3, 0.5, 1e3, null], \"name\": \"é\"}\r\n",
    );
    desk
}

#[test]
fn json_is_loaded_as_it_is_and_is_part_of_the_bots_version() {
    let desk = with_weights(r#"const W = load_json("./data/w.json"); print(W);"#);
    assert_eq!(
        desk.feed("bot my/bot.rhai", "").stderr,
        "#{\"hand\": [1, 2], \"name\": \"é\", \"w\": [-3, 0.5, 1000.0, ()]}\n"
    );
    let version = || {
        let log = desk.run(&format!("match my/bot.rhai random --games 1 {PATIENT} --log -")).ok();
        parse_lines(&log)[0]["bots"][0].clone()
    };
    let before = version();
    assert_eq!(version(), before);
    desk.write("my/data/w.json", "[]");
    assert_ne!(version(), before);
}

#[test]
fn json_comes_only_from_the_scripts_folder_and_only_at_its_top_level() {
    for (code, reason) in [
        (r#"load_json("../secret.json");"#, "only from its own folder"),
        #[cfg(unix)]
        (r#"load_json("link.json");"#, "only from its own folder"),
        (r#"load_json("data/" + "w.json");"#, "takes a path in quotes"),
        (r#""../secret.json".load_json();"#, "at the top level"),
        (r#"fn weights() { load_json("data/w.json") }"#, "only at the top level"),
        (r#"load_json("none.json");"#, "none.json: "),
        (r#"load_json("bot.rhai");"#, "`import` it"),
        (r#"load_json("nan.json");"#, "line 1 column 5, where it has NaN"),
        (r#"load_json("torn.json");"#, "torn.json is not JSON: EOF while parsing a list at line 2"),
        (r#"load_json("huge.json");"#, "16 MiB in all"),
    ] {
        let desk = with_weights(code);
        desk.write("secret.json", "1");
        desk.write("my/nan.json", "[1, NaN]");
        desk.write("my/torn.json", "[1,\n2");
        std::fs::File::create(desk.path("my/huge.json")).unwrap().set_len(17 << 20).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink("../secret.json", desk.path("my/link.json")).unwrap();
        let refusal = desk.run("bot my/bot.rhai").refused();
        assert_has!(refusal, "bot.rhai:1");
        assert_has!(refusal, reason);
    }
}

#[test]
fn a_script_may_have_a_load_json_or_a_sum_of_its_own() {
    let desk = with_weights(
        r#"fn load_json(name) { name } fn sum(all) { "own" } print([load_json("x"), sum([1])]);"#,
    );
    assert_eq!(desk.feed("bot my/bot.rhai", "").stderr, "[\"x\", \"own\"]\n");
}

#[test]
#[cfg(target_os = "linux")]
fn the_runs_deals_cannot_be_loaded_but_an_entrants_own_weights_can() {
    let desk = with_weights(r#"load_json("deals.json");"#);
    let round = &lines_of_type(&desk.transcript("random random --games 1"), "round_start")[0];
    desk.write("my/deals.json", serde_json::json!({"hands": round["hands"]}).to_string());
    assert_has!(desk.run("match my/bot.rhai random --deals my/deals.json").refused(), "no bot may read");
    assert_eq!(
        desk.run(&format!("league club my/bot.rhai random --games 2 --json {PATIENT}")).json()["games"],
        2
    );
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn an_entrant_borrows_expert_only_if_the_organiser_allows_it() {
    let desk = Desk::new();
    desk.write("thief/bot.rhai", r#"fn choose(turn) { turn.choice_of("expert:1") }"#);
    desk.write("pupil.rhai", r#"fn choose(turn) { turn.choice_of("smart") }"#);
    let forfeiters = |command: &str| -> Vec<String> {
        let summary = desk.run(&format!("{command} --rule max_rounds=1 --json {PATIENT}")).json();
        let entrants = summary["entrants"].as_array().unwrap().iter();
        entrants.filter(|it| it["forfeits"] != 0).map(|it| it["name"].as_str().unwrap().to_owned()).collect()
    };
    for contest in [
        "league cup thief pupil.rhai expert:1 --games 2",
        "league trusting thief pupil.rhai --games 2 --trust-scripts",
        "tournament thief pupil.rhai --knockout --first-to 1",
    ] {
        assert_eq!(forfeiters(contest), ["thief"], "{contest}");
        assert_eq!(forfeiters(&format!("{contest} --allow-expert")), [""; 0], "{contest}");
    }
    assert_eq!(forfeiters("tournament thief pupil.rhai --games 2"), [""; 0]);
    let checked = desk.run(&format!("check thief {PATIENT}"));
    assert!(checked.code == 1 && checked.stdout.contains("--allow-expert"), "{checked:?}");
    desk.run(&format!("check thief --allow-expert {PATIENT}")).ok();
    for relay in ["bot expert", "match expert smart"] {
        assert_has!(
            crate::support::Ran::of(desk.dekabes(relay).env("DEKABES_NO_EXPERT", "1")).refused(),
            "cannot borrow"
        );
    }
}
