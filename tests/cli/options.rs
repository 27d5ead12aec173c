//! `--set`, for scripts and programs.

use serde_json::json;

use crate::assert_has;
use crate::support::{Desk, PATIENT, lines_of_type, parse_lines};

const SCRIPT: &str = r#"
const DEPTH = -3;
const RISK = 0.5;
const BOLD = false;
const STYLE = "calm";
const TWICE = 2 * DEPTH;
let counter = 1;
print(`${DEPTH} ${RISK} ${BOLD} ${STYLE} ${TWICE}`);
fn choose(turn) { turn.legal[if BOLD && TWICE > 0 { -1 } else { 0 }] }
"#;

/// Declares the manual's options, keeps what it is sent, and resigns.
const PROGRAM: &str = r#"
read(); say(WAY);
while read() {
    append("received", line() + "\n");
    if `"type":"turn"` in line() { say(`{"type":"resign"}`) }
}
"#;

const POSITION: &str = "'teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass'";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("bot.rhai", SCRIPT);
    desk.write_program("bot", PROGRAM);
    desk
}

fn program(ready: &str) -> String {
    shlex::try_quote(&format!("./bot '{ready}'")).unwrap().into_owned()
}

#[test]
fn a_scripts_literal_constants_are_options_and_the_others_follow() {
    let set = "--set DEPTH=4 --set RISK=2 --set BOLD=true --set STYLE=7";
    for hosting in ["", "--trust-scripts"] {
        let ran = desk().run(&format!("match bot.rhai greedy --games 2 {PATIENT} --trace {set} {hosting}"));
        assert_has!(ran.stderr, "4 2.0 true 7 8");
        assert_has!(ran.ok(), "bot plays with BOLD=true DEPTH=4 RISK=2.0 STYLE=7");
    }
}

#[test]
fn setting_an_option_plays_as_editing_the_script_does() {
    let desk = desk();
    desk.write("edited.rhai", SCRIPT.replace("-3", "4").replace("false", "true"));
    let moves = |bots: &str| lines_of_type(&desk.transcript(&format!("{bots} --games 2 --seed 1")), "play");
    let edited = moves("bot.rhai edited.rhai");
    assert_eq!(moves("bot.rhai new=bot.rhai --set new.DEPTH=4 --set new.BOLD=true"), edited);
    assert_ne!(moves("bot.rhai bot.rhai"), edited);
    assert_eq!(moves("bot.rhai 'dekabes bot bot.rhai --set DEPTH=4 --set BOLD=true'"), edited);
    assert_eq!(moves("bot.rhai 'new=dekabes bot bot.rhai --set DEPTH=4' --set new.BOLD=true"), edited);
}

#[test]
fn a_wrong_key_type_or_name_is_refused_with_what_would_do() {
    let desk = desk();
    for command in [
        "match bot.rhai greedy",
        "tournament bot.rhai greedy smart",
        "bot bot.rhai",
        "check bot.rhai",
        "play bot.rhai",
        &format!("ask bot.rhai {POSITION}"),
    ] {
        let refusal = |set: &str| desk.run(&format!("{command} --set {set}")).refused();
        assert_has!(
            refusal("depth=1"),
            "Did you mean `DEPTH`? Its options are BOLD=false, DEPTH=-3, RISK=0.5 and STYLE=calm"
        );
        assert_has!(refusal("TWICE=1"), "has no option `TWICE`");
        assert_has!(refusal("DEPTH=1.5"), "not `1.5`. Its options are");
        assert_has!(refusal("RISK=nan"), "not `NaN`");
        assert_has!(refusal("BOLD=1"), "not `1`");
        assert_has!(refusal("other.DEPTH=1"), "no bot is called `other`");
        assert_has!(refusal("DEPTH"), "give KEY=VALUE");
    }
    assert_has!(desk.run("match greedy bot.rhai --set DEPTH=1").refused(), "It has no options");
}

#[test]
fn a_value_that_breaks_the_top_level_stops_the_run_before_game_1() {
    let desk = desk();
    desk.write("bot.rhai", "const N = 1;\nconst SHARE = 12 / N;\nfn choose(turn) { turn.legal[0] }");
    assert_has!(desk.run(&format!("match bot.rhai greedy {PATIENT} --set N=0")).refused(), "bot.rhai:2");
}

#[test]
fn a_program_is_sent_all_of_its_options_before_its_first_game() {
    let example = crate::docs::examples("protocol.md", "json options").concat();
    let (ready, sent) = example.trim().split_once('\n').unwrap();
    let desk = desk();
    let summary =
        desk.run(&format!("match {} greedy --games 1 {PATIENT} --set DEPTH=5", program(ready))).ok();
    let before_the_first_turn = || {
        parse_lines(&desk.read("received"))
            .into_iter()
            .take_while(|line| line["type"] != "turn")
            .last()
            .unwrap()
    };
    assert_eq!(before_the_first_turn(), parse_lines(sent)[0]);
    std::fs::remove_file(desk.path("received")).unwrap();
    desk.paste(summary.split("that turn:\n").nth(1).unwrap().lines().next().unwrap());
    assert_eq!(before_the_first_turn(), parse_lines(sent)[0], "and so is one turn's rerun");
}

#[test]
fn a_program_without_options_is_sent_none_whatever_its_ready_has() {
    for ready in [
        r#"{"type":"ready"}"#,
        r#"{"type":"ready","options":[1]}"#,
        r#"{"type":"ready","options":{"a":null}}"#,
    ] {
        let desk = desk();
        desk.run(&format!("match {} greedy --games 1 {PATIENT}", program(ready))).ok();
        assert_eq!(parse_lines(&desk.read("received"))[0]["type"], "turn");
    }
}

#[test]
fn options_are_part_of_the_fingerprint_the_log_and_its_report() {
    let desk = desk();
    let run = |set: &str| desk.run(&format!("match bot.rhai greedy --games 2 --seed 1 {PATIENT} {set}"));
    let fingerprint = |set: &str| parse_lines(&run(&format!("{set} --log -")).ok())[0]["bots"][0].clone();
    assert_eq!(fingerprint("--set DEPTH=-3"), fingerprint(""));
    assert_ne!(fingerprint("--set DEPTH=4"), fingerprint(""));
    run("--set DEPTH=4 --log games.jsonl").ok();
    assert_has!(run("--set DEPTH=5 --log games.jsonl --resume").refused(), "bot");
    assert_eq!(desk.run("report games.jsonl --json").json()["entrants"][0]["options"], json!({"DEPTH": 4}));
}

#[test]
fn a_tournament_file_sets_options() {
    let desk = desk();
    let listing = |options: &str| {
        format!("[[bot]]\ncommand = 'bot.rhai'\noptions = {{ {options} }}\n[[bot]]\ncommand = 'greedy'\n")
    };
    let run =
        || desk.run(&format!("tournament --config bots.toml --games 2 {PATIENT} --set RISK=0.25 --json"));
    desk.write("bots.toml", listing("DEPTH = 3, RISK = 1"));
    assert_eq!(run().json()["entrants"][0]["options"], json!({"DEPTH": 3, "RISK": 0.25}));
    desk.write("bots.toml", listing("DEPTH = '3'"));
    assert_has!(run().refused(), r#"option DEPTH takes an integer, not `"3"`"#);
}

#[test]
fn ask_check_and_play_use_the_options_and_a_save_keeps_them() {
    let (desk, set) = (desk(), format!("--set DEPTH=4 --set BOLD=true {PATIENT}"));
    assert_has!(desk.run(&format!("ask bot.rhai {POSITION} {set}")).ok(), "4 0.5 true calm 8");
    desk.write("tests.txt", format!("{}; best 2-0", POSITION.trim_matches('\'')));
    desk.run(&format!("check bot.rhai --positions tests.txt {set}")).ok();
    let missed = desk.run(&format!("check bot.rhai --positions tests.txt --set DEPTH=4 {PATIENT}"));
    assert_eq!(missed.code, 1);
    let ask = missed.stdout.lines().find(|line| line.contains("dekabes ask")).unwrap();
    assert_has!(desk.paste(&ask[ask.find("dekabes ask").unwrap()..]).ok(), "4 0.5 false calm 8");
    desk.feed(&format!("play bot.rhai --seed 5 {set}"), "save game.json\n").ok();
    assert_has!(desk.read("game.json"), r#""format":2"#);
    assert_has!(
        desk.feed(&format!("play --resume game.json --trace {PATIENT}"), "").stderr,
        "4 0.5 true calm 8"
    );
}

#[test]
fn a_whole_number_with_a_point_is_a_float_option() {
    let desk = desk();
    desk.write(
        "whole.rhai",
        "const W = 1.0;\nfn choose(turn) { print(W / 4); turn.legal[if W > 1.5 { -1 } else { 0 }] }",
    );
    let whole = program(r#"{"type":"ready","options":{"W":1.0}}"#);
    for (value, quarter) in [("0.5", "0.125"), ("2", "0.5")] {
        assert_has!(desk.run(&format!("ask whole.rhai {POSITION} --set W={value} {PATIENT}")).ok(), quarter);
    }
    desk.run(&format!("match {whole} greedy --games 1 --set W=2 {PATIENT}")).ok();
    assert_has!(desk.read("received"), r#"{"W":2.0}"#);
    let ran =
        desk.run(&format!("tune whole.rhai --param W=0..2 --games 10 --rule max_rounds=1 {PATIENT} --trace"));
    assert_has!(ran.stderr, r#"{"W":1.32}"#);
    let options = r#"{"type":"options","options":{"W":2.0}}"#;
    let turn = desk.run(&format!("ask greedy {POSITION} --effort 10 --json")).json()["turn"].to_string();
    assert_has!(desk.feed("bot whole.rhai", format!("{options}\n{turn}\n")).stderr, "0.5");
}

#[test]
fn a_program_may_give_an_options_type() {
    let desk = desk();
    let run = |options: &str, set: &str| {
        let ready = format!(r#"{{"type":"ready","options":{{{options}}}}}"#);
        desk.run(&format!("match {} greedy --games 1 {PATIENT} {set}", program(&ready)))
    };
    let typed = r#""A":{"type":"float","default":1},"B":{"type":"integer","default":2.0},
        "C":{"type":"boolean","default":true},"D":{"type":"string","default":"x"},"E":{"type":"float","default":3}"#;
    let typed = typed.replace(['\n', ' '], "");
    run(&typed, "--set A=0.5").ok();
    assert_has!(desk.read("received"), r#"{"A":0.5,"B":2,"C":true,"D":"x","E":3.0}"#);
    assert_has!(run(&typed, "--set B=0.5").refused(), "takes an integer");
    let fits = crate::authors::validator(&desk, "from-bot");
    let is_in_schema =
        |options: &str| fits(&parse_lines(&format!(r#"{{"type":"ready","options":{{{options}}}}}"#))[0]);
    assert!(is_in_schema(&typed));
    for (options, problem) in [
        (r#""A":{"type":"double","default":1}"#, "expected one of `integer`, `float`"),
        (r#""A":{"type":"integer","default":0.5}"#, "floating point `0.5`"),
        (r#""A":{"type":"float"}"#, "missing field `default`"),
        (r#""A":{"default":1}"#, "missing field `type`"),
    ] {
        let refusal = run(options, "").refused();
        assert_has!(refusal, "option A: ");
        assert_has!(refusal, problem);
        assert!(!is_in_schema(options));
    }
}

#[test]
#[ignore = "needs node"]
fn the_javascript_starters_whole_float_is_tuned_as_a_float() {
    let flags = format!("--param WEIGHT=-1.5..1.5 --games 20 --seed 1 {PATIENT} --json");
    let result = Desk::new().run(&format!("tune scripts/starters/bot.js {flags}")).json();
    assert!(result["start"]["WEIGHT"].is_f64() && result["options"]["WEIGHT"].is_f64(), "{result}");
}
