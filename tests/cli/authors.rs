//! The tools for bot authors: `new`, `check`, `schema` and `completions`.

use serde_json::{Value, json};

use crate::assert_has;
use crate::support::{Desk, MODES, PATIENT, PROJECT, Ran, parse_lines};

/// Writes a starter, and follows the steps that `new` prints.
fn follow_new(language_and_path: &str) {
    let desk = Desk::new();
    let advice = desk.run(&format!("new {language_and_path}")).ok();
    let steps =
        advice.split_once('\n').unwrap().1.replace("dekabes check", &format!("dekabes check {PATIENT}"));
    let output: String =
        steps.lines().map(|step| Ran::of(desk.pasted(step).env_remove("CARGO_TARGET_DIR")).ok()).collect();
    assert_has!(output, "All 17 checks passed");
    assert_has!(output, "100 games");
    let bot =
        steps.lines().last().unwrap().trim().strip_prefix("dekabes match ").unwrap().replace(" random", "");
    let rounds = |flags: &str| {
        let summary =
            desk.run(&format!("match {bot} greedy --games 60 --seed 1 {PATIENT} --json {flags}")).json();
        summary["rounds"].clone()
    };
    assert_ne!(rounds("--set DOUBLE=-20"), rounds(""), "its option changes how it plays");
    assert_has!(desk.run(&format!("new {language_and_path}")).refused(), "exists already");
    if !language_and_path.ends_with(".rhai'") {
        let spec = shlex::split(&bot).unwrap().remove(0);
        let command =
            if desk.path(&spec).exists() { shlex::try_quote(&spec).unwrap() } else { spec.as_str().into() };
        let batched = shlex::try_quote(&format!("{command} --batch")).unwrap().into_owned();
        assert_has!(desk.run(&format!("check {batched} {PATIENT}")).ok(), "All 18 checks passed");
        let games = |bot: &str| desk.transcript(&format!("{bot} greedy --games 20 --seed 1"));
        assert_eq!(games(&batched).lines().count(), games(&bot).lines().count());
    }
}

#[test]
fn the_rhai_starter_passes_check() {
    follow_new("Rhai 'my bots/first.rhai'");
}

#[test]
#[ignore = "needs python3"]
fn the_python_starter_passes_check() {
    follow_new("python first.py");
}

#[test]
#[ignore = "needs node"]
fn the_javascript_starter_passes_check() {
    follow_new("javascript first.js");
}

#[test]
#[ignore = "needs a crate registry"]
fn the_rust_starter_passes_check() {
    follow_new("rust first");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_cpp_starter_passes_check() {
    follow_new("c++ 'my bots/first.cpp'");
}

#[test]
#[ignore = "needs a JDK"]
fn the_java_starter_passes_check() {
    follow_new("java 'my bots/first.java'");
}

#[test]
fn the_shipped_scripts_pass_check() {
    let scripts = crate::support::files_in(format!("{PROJECT}/scripts"));
    for script in scripts.iter().filter(|path| path.extension().is_some_and(|it| it == "rhai")) {
        Desk::new().run(&format!("check '{}' --move-time 60s", script.display())).ok();
    }
}

#[test]
fn check_names_the_awkward_turn_that_a_bot_fails() {
    let desk = Desk::new();
    for (flaw, expected) in [
        ("draws", &["plays draw", "draws in the history"][..]),
        ("message", &["an unknown message type"]),
        ("field", &["an unknown field"]),
        ("eof", &["quits at the end of input"]),
    ] {
        let ran =
            desk.run(&format!("check 'fixtures/bots/fragile.bot {flaw}' {PATIENT} --exit-time 10ms --json"));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        let failed = report["checks"].as_array().unwrap().iter().filter(|check| check["passed"] == false);
        assert_eq!(failed.map(|check| &check["name"]).collect::<Vec<_>>(), expected);
        assert_eq!((ran.code, &report["ok"]), (1, &json!(false)));
    }
}

#[test]
fn check_shows_what_was_sent_and_how_to_fix_it() {
    let desk = Desk::new();
    let report =
        desk.run(&format!("check 'fixtures/bots/fragile.bot opening' {PATIENT} --exit-time 60s")).stdout;
    insta::assert_snapshot!(report);
    assert_has!(
        desk.run("check 'fixtures/bots/illegal.bot pass'").stdout,
        r#"reply:  {"id":1,"type":"pass"}"#
    );
    assert_has!(desk.run("check 'fixtures/bots/no-start.bot chatty'").stdout, "FAIL  answers hello");
    desk.run("check ./missing").refused();
}

#[test]
fn check_warns_of_a_slow_exit_and_waits_as_long_as_it_is_told_to() {
    let desk = Desk::new();
    // Only the copy that is asked no turn is slow, which keeps the test short.
    desk.write_program(
        "bot",
        "greet(); if next_turn() { answer(); play_on() } else { sleep(parse_float(WAY)) }",
    );
    let exit = |seconds: f32, exit_time: &str| {
        let command = format!("check './bot {seconds}' {PATIENT} --exit-time {exit_time} --json");
        desk.run(&command).json()["checks"][16].clone()
    };
    assert_has!(
        exit(0.5, "1ms")["warning"],
        "a run kills a bot after 1ms. Exit sooner, or play with --exit-time"
    );
    assert_eq!(exit(3.5, "60s"), json!({"name": "quits at the end of input", "passed": true}));
}

#[test]
fn check_tells_a_bad_event_from_a_bad_turn() {
    let desk = Desk::new();
    desk.write(
        "bot.rhai",
        "fn choose(turn) { turn.legal[0] }\nfn on_event(e) { if e.type == \"round_end\" { e.x } }",
    );
    let ran = desk.run(&format!("check bot.rhai {PATIENT} --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let failed: Vec<&Value> =
        report["checks"].as_array().unwrap().iter().filter(|it| it["passed"] == false).collect();
    assert!(failed.len() > 6);
    for check in failed {
        assert_has!(check["sent"].as_str().unwrap(), r#"{"type":"round_end""#);
        assert!(!check["sent"].as_str().unwrap().contains(r#"{"type":"forfeit""#));
        assert_has!(check["advice"], "look at the events before it");
    }
}

#[test]
fn check_does_not_blame_an_awkward_turn_for_a_general_fault() {
    let desk = Desk::new();
    desk.write("bot.rhai", "fn choose(turn) { #{ tile: turn.legal[0].tile, end: \"left\" } }");
    let report = desk.run(&format!("check bot.rhai {PATIENT}")).stdout;
    assert_has!(report, "FAIL  an unknown field");
    assert!(!report.contains("protocol grows") && !report.contains("rules.md"), "{report}");
}

#[test]
fn the_advice_fits_the_bot_and_its_fault() {
    let desk = Desk::new();
    desk.write_program("once", "greet(); if next_turn() { answer() }");
    desk.write("top.rhai", "loop {}\nfn choose(turn) { turn.legal[0] }");
    for (arguments, advice) in [
        ("match ./once greedy --games 1 --mode block14 --move-time 60s", "It quit by itself"),
        ("check ./once --move-time 60s", "It quit by itself"),
        ("match fixtures/bots/endless.rhai greedy --games 1 --move-time 50ms", "A loop that never ends"),
        ("match top.rhai greedy --start-time 50ms", "A loop that never ends"),
    ] {
        let ran = desk.run(arguments);
        assert_has!([ran.stdout, ran.stderr].concat(), advice);
    }
}

/// A test of whether a line fits what `dekabes schema ARGUMENTS` prints.
pub fn validator(desk: &Desk, arguments: &str) -> impl Fn(&Value) -> bool + use<> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:dekabes", desk.run(&format!("schema {arguments}")).json()).unwrap();
    let schema = compiler.compile("urn:dekabes", &mut schemas).unwrap();
    move |line| schemas.validate(line, schema).is_ok()
}

#[test]
fn real_traffic_fits_the_schema_and_spoiled_traffic_does_not() {
    let desk = Desk::new();
    desk.write(
        "bot.rhai",
        "fn on_event(e) {}\nfn choose(turn) { if turn.id == 12 { throw 1; } turn.legal[0] }",
    );
    let [any, to_bot, from_bot, transcript] =
        ["", "to-bot", "from-bot", "transcript"].map(|it| validator(&desk, it));
    for mode in MODES {
        let ran = desk.run(&format!(
            "match bot.rhai bot.rhai --mode {mode} --games 1 --seed 2 {PATIENT} --trace --log -"
        ));
        let traced = |mark: &str| {
            let lines = ran.stderr.lines().filter_map(|line| line.split_once(' ')?.1.strip_prefix(mark));
            lines.map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
        };
        for (lines, fits) in
            [(traced("< "), &to_bot), (traced("> "), &from_bot), (parse_lines(&ran.stdout), &transcript)]
        {
            assert!(lines.len() > 10);
            lines.iter().for_each(|line| assert!(fits(line) && any(line), "{line}"));
        }
    }
    assert!(!any(&json!({"type": "turn", "id": 1})) && !any(&json!({"tile": [7, 1]})) && !any(&json!({})));
    assert!(!transcript(&json!({"type": "draw", "seat": 0})) && to_bot(&json!({"type": "draw", "seat": 0})));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has!(Desk::new().run(&format!("completions {shell}")).ok(), "no-duplicate");
    }
}

/// Every command but `help`, as the completions offer them.
fn commands(desk: &Desk) -> Vec<String> {
    let completions = desk.run("completions fish").ok();
    let offered = completions.lines().filter(|line| line.contains("needs_command"));
    let names = offered.filter_map(|line| line.split("-a \"").nth(1)?.split('"').next());
    let commands: Vec<String> = names.filter(|&name| name != "help").map(str::to_owned).collect();
    assert!(commands.len() >= 15, "{commands:?}");
    commands
}

#[test]
fn the_help_lists_every_command_in_a_group() {
    let desk = Desk::new();
    let help = desk.run("--help").ok();
    for command in commands(&desk) {
        assert_has!(help, format!("\n  {command:<13}"));
    }
    assert_has!(help, "dekabes play ");
}

#[test]
fn the_brief_help_fits_one_screen_and_says_when_there_is_more() {
    let desk = Desk::new();
    let entries = |help: &str| help.lines().filter(|line| line.trim_start().starts_with("--")).count();
    for command in commands(&desk).into_iter().chain([String::new()]) {
        let brief = desk.run(&format!("{command} -h")).ok();
        // The last of the 24 rows is for the prompt.
        assert!(brief.lines().count() < 24, "{brief}");
        assert!(brief.lines().all(|line| line.chars().count() <= 80), "{brief}");
        if entries(&brief) < entries(&desk.run(&format!("{command} --help")).ok()) {
            assert_has!(brief, format!("dekabes {command} --help"));
        }
    }
    let brief = desk.run("match -h").ok();
    assert!(brief.contains("--games <N>") && !brief.contains("--shard"), "{brief}");
    assert_has!(desk.run("match --help").ok(), "--shard");
    assert_eq!(desk.run("").refused(), desk.run("-h").ok());
}

#[test]
fn the_next_steps_call_dekabes_as_it_was_called() {
    let desk = Desk::new();
    let copy = format!("unpacked/referee{}", std::env::consts::EXE_SUFFIX);
    desk.copy(crate::support::BINARY.to_str().unwrap(), &copy);
    let called = std::path::Path::new("unpacked").join("referee");
    let steps = desk.paste(&format!("{} new rhai bot.rhai", called.display())).ok();
    assert_has!(steps, format!("  {} check bot.rhai", called.display()));
}
