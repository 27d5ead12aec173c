//! `dekabes check` with a file of positions, and with many bots.

use serde_json::Value;

use crate::assert_has;
use crate::docs::examples;
use crate::support::{Desk, MODES, PATIENT};

const POSITION: &str = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass";

#[test]
fn each_miss_has_its_line_and_a_command_that_shows_it() {
    let desk = Desk::new();
    let file = format!(
        "# Tests\n\n{POSITION}; best 6-3 # fine\r\n{POSITION}; best 3-2 2-0\n{POSITION}; avoid 6-3\n{POSITION}"
    );
    let ran = desk.feed(&format!("check greedy --positions - {PATIENT}"), file);
    assert_eq!(ran.code, 1);
    let command = format!(
        "dekabes ask greedy {quote}{POSITION}{quote} {PATIENT}",
        quote = if cfg!(windows) { '"' } else { '\'' }
    );
    assert_eq!(
        ran.stdout,
        format!(
            "FAIL  <stdin>:4: greedy plays 6-3 right, but the best is 3-2 left or 2-0 left\n      {command}\n\
             FAIL  <stdin>:5: greedy plays 6-3 right, which it should avoid\n      {command}\n\n\
             greedy passed 2 of 4 positions; any legal move passes the 1 with no `best` or `avoid`.\n"
        )
    );
    assert_has!(desk.paste(&command).ok(), "greedy plays 6-3 right");
}

#[test]
fn a_bot_that_is_sometimes_wrong_fails_with_a_command_that_shows_it() {
    let desk = Desk::new();
    desk.write("tests.txt", format!("{POSITION}; avoid 6-3"));
    desk.write("bot.rhai", r#"fn choose(turn) { if rand(8) == 0 { "6-3" } else { "2-0" } }"#);
    let check = |flags: &str| desk.run(&format!("check bot.rhai --positions tests.txt {PATIENT} {flags}"));
    check("--tries 1").ok();
    let missed = check("");
    assert_eq!(missed.code, 1);
    assert_has!(missed.stdout, "tests.txt:1: on try ");
    let command = missed.stdout.lines().find(|line| line.contains("dekabes ask")).unwrap();
    assert_has!(desk.paste(&format!("{command} --effort 10")).ok(), "bot plays 6-3 right");
}

#[test]
fn each_try_is_a_whole_new_game_to_a_bot_that_follows_events() {
    let desk = Desk::new();
    desk.write("tests.txt", format!("{POSITION}; best 2-0"));
    desk.write(
        "bot.rhai",
        r#"fn on_event(event) { if event.type.starts_with("game") { print(event.type) } }
           fn choose(turn) { print(turn.game); "2-0" }"#,
    );
    let report = desk.run(&format!("check bot.rhai --positions tests.txt --tries 2 {PATIENT} --json")).json();
    assert_eq!(report["positions"][0]["prints"], "game_start\n1\ngame_end\ngame_start\n2");
}

#[test]
fn a_bot_that_samples_passes_none_of_its_own_mistakes() {
    let desk = Desk::new();
    let bot = "scripts/montecarlo.rhai --set DEALS=3";
    desk.run(&format!(
        "match {bot} smart --mode draw --games 6 --rule max_rounds=3 --seed 1 {PATIENT} --log log"
    ))
    .ok();
    desk.run("review log --bot montecarlo --effort 10 --save-mistakes mistakes.txt").ok();
    let ran = desk.run(&format!("check {bot} --positions mistakes.txt --tries 1 {PATIENT} --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert!(report["passed"] == 0 && report["positions"].as_array().unwrap().len() > 5, "{report}");
}

#[test]
fn a_bot_that_forfeits_or_cannot_start_fails_and_the_rest_are_checked() {
    let desk = Desk::new();
    desk.write("tests.txt", format!("{POSITION}; best 6-3"));
    desk.write("throws.rhai", "fn choose(turn) { throw \"oops\" }");
    desk.write("broken.rhai", "fn choose(");
    assert_eq!(desk.run("check greedy --positions tests.txt").ok(), "greedy passed 1 of 1 position.\n");
    let command = format!("check broken.rhai greedy throws.rhai --positions tests.txt {PATIENT}");
    let ran = desk.run(&command);
    assert_eq!(ran.code, 1);
    assert_has!(ran.stdout, "FAIL  tests.txt:1: throws forfeits (script_error)");
    assert_has!(ran.stdout, "2 of 3 bots failed: broken.rhai and throws.rhai.");
    let report: Value = serde_json::from_str(&desk.run(&format!("{command} --json")).stdout).unwrap();
    assert_eq!([0, 1, 2].map(|bot| report["bots"][bot]["ok"] == true), [false, true, false]);
    assert_has!(report["bots"][0]["problem"], "cannot start");
    assert_eq!(report["bots"][2]["positions"][0]["forfeit"]["reason"], "script_error");
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    let desk = Desk::new();
    let refusal = |text: String| {
        desk.write("tests.txt", text);
        desk.run("check greedy --positions tests.txt").refused()
    };
    assert_has!(
        refusal(format!("{POSITION}\n#\n{POSITION}; best 5-5")),
        "tests.txt:3: `best`: 5-5 matches neither"
    );
    for empty in ["best ", "best #2-0", "avoid", "best ,; avoid 6-3"] {
        assert_has!(refusal(format!("{POSITION}; {empty}")), "it takes at least one move");
    }
    assert_has!(refusal("# Nothing\n".to_owned()), "tests.txt has no positions");
    assert_has!(refusal("#".repeat(2 << 20)), "larger than 1 MiB");
}

#[test]
fn many_bots_are_checked_against_the_protocol() {
    let ran = Desk::new().run(&format!("check greedy 'fixtures/bots/no-start.bot' {PATIENT} --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.code, &report["ok"]), (1, &Value::Bool(false)));
    assert_eq!([0, 1].map(|bot| report["bots"][bot]["ok"] == true), [true, false]);
    assert_eq!(report["bots"][1]["checks"][0]["name"], "answers hello");
}

#[test]
fn the_shipped_suite_covers_every_mode_and_gives_the_scores_in_the_manual() {
    let desk = Desk::new();
    let ran = desk.run("check random greedy smart expert --positions scripts/positions.txt --json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.code, &report["bots"][0]["ok"]), (1, &Value::Bool(false)));
    let suite = desk.read("scripts/positions.txt");
    MODES.iter().for_each(|mode| assert_has!(suite, format!("\n{mode}; hand")));
    let manual = crate::docs::text_of("docs/review.md#the-suite");
    for bot in report["bots"].as_array().unwrap() {
        let (name, all) = (bot["bot"].as_str().unwrap(), bot["positions"].as_array().unwrap().len());
        assert_has!(manual, format!("| `{name}` | {} of {all} |", bot["passed"]));
    }
}

#[test]
fn the_manuals_examples_are_real() {
    let desk = Desk::new();
    desk.write("examples.txt", examples("docs/review.md#positions", "text positions").concat());
    assert_has!(desk.run("check smart --positions examples.txt").stdout, " of 2 positions");
    let shown = desk.paste(&examples("docs/review.md#ask-a-bot", "sh")[0]).ok();
    assert_eq!(shown, examples("docs/review.md#ask-a-bot", "text")[0]);
}
