//! `dekabes tune`.

use serde_json::{Value, json};

use crate::assert_has;
use crate::support::{Desk, MODES, PATIENT, signal, wait_for};

/// Plays as `smart` does once SKILL is 100, and as `random` does while it is 0.
const BOT: &str = r#"
const SKILL = 10;
const UNUSED = 0.5;
const NAME = "x";
const SHARE = SKILL / 100.0;
fn choose(turn) { turn.choice_of(if rand() < SHARE { "smart" } else { "random" }) }
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("bot.rhai", BOT);
    desk
}

fn tune(flags: &str) -> String {
    format!("tune bot.rhai --param SKILL=0..100 --mode block14 --rule target=2 --seed 1 {PATIENT} {flags}")
}

#[test]
fn it_finds_better_values_and_proves_them_on_new_deals() {
    let desk = desk();
    let result = desk.run(&tune("--games 600 --json --html tuning.html")).json();
    assert!(result["options"]["SKILL"].as_i64().unwrap() > 50, "{result}");
    assert_eq!((&result["gain"], &result["check"]["games"]), (&json!("better"), &json!(120)));
    assert!(result["check"]["interval"][0].as_f64().unwrap() > 0.5);
    assert_ne!(result["check"]["seed"], result["seed"]);
    assert_has!(desk.read("tuning.html"), "<polyline");

    let (flags, seed) = (result["flags"].as_str().unwrap(), result["check"]["seed"].as_str().unwrap());
    let again =
        format!("match bot.rhai bot.rhai {flags} --mode block14 --rule target=2 --seed {seed} --games 120");
    let again = desk.run(&format!("{again} {PATIENT} --json")).json();
    assert_eq!(again["entrants"][0]["win_rate"], result["check"]["win_rate"]);
}

#[test]
fn a_seed_gives_one_answer_however_the_games_are_run() {
    let desk = desk();
    let answer =
        |flags: &str| desk.run(&tune(&format!("--games 100 --param UNUSED=0..1 --json {flags}"))).json();
    let alone = answer("--concurrency 1");
    assert_eq!(answer("--concurrency 3"), alone);
    assert_eq!(answer("--trust-scripts"), alone);
    let as_program =
        tune("--games 100 --param UNUSED=0..1 --json").replace("bot.rhai", "'dekabes bot bot.rhai'");
    assert_eq!(desk.run(&as_program).json(), alone);
}

#[test]
fn it_says_when_nothing_was_gained_or_a_value_is_at_its_bound() {
    let desk = desk();
    assert_has!(desk.run(&tune("--games 20")).ok(), "No gain was shown");
    desk.write("bot.rhai", BOT.replace("rand() < SHARE", "SKILL > 90"));
    let text = desk.run(&tune("--games 200 --set SKILL=100")).ok();
    assert_has!(text, "never differed in a move");
    assert!(!text.contains("more --games") && !text.contains("bound"), "{text}");
    desk.write("bot.rhai", BOT.replace("rand() < SHARE", "SKILL > 98"));
    assert_has!(desk.run(&tune("--games 400 --set SKILL=98")).ok(), "SKILL sits at its upper bound, 100");
}

#[test]
fn an_option_that_changes_no_move_takes_no_part_of_the_budget() {
    let desk = desk();
    for idle in ["UNUSED=0..1", "SKILL=200..300 --set SKILL=250"] {
        let refusal =
            desk.run(&tune("--games 2000 --log log --force").replace("SKILL=0..100", idle)).refused();
        assert_has!(refusal, "changed no move in 64 games");
        assert_eq!(desk.read("log").lines().count(), 1);
    }
    let result = desk.run(&tune("--games 100 --param UNUSED=0..1 --json")).json();
    assert_eq!((&result["idle"], &result["options"]["UNUSED"]), (&json!(["UNUSED"]), &json!(0.5)));
    assert_has!(result["warnings"][0], "UNUSED changed no move");
}

#[test]
fn options_that_count_only_together_are_tuned() {
    let desk = desk();
    desk.write("bot.rhai", BOT.replace("SKILL / 100.0", "SKILL * UNUSED / 100.0"));
    let flags = "--games 20 --param UNUSED=0..1 --set SKILL=0 --set UNUSED=0 --json";
    assert_eq!(desk.run(&tune(flags)).json()["idle"], json!([]));
}

#[test]
fn a_damaged_log_is_refused_at_its_line_and_left_alone() {
    let desk = desk();
    let command = tune("--games 120 --json --log log").replace("--seed 1", "");
    let whole = desk.run(&format!("{command} --seed 1")).json();
    let log = desk.read("log");
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let in_order = |order: &[usize]| order.iter().map(|&line| lines[line]).collect::<String>();
    for (damaged, line) in [
        (in_order(&[0, 1, 3, 4]), 3),
        (in_order(&[0, 2, 3]), 2),
        (in_order(&[0, 1, 3, 2]), 3),
        (in_order(&[0, 1, 2, 2]), 4),
        (in_order(&[0, 1]) + lines[2].replace(r#""forfeits":0"#, r#""forfeits":1"#).as_str(), 3),
        (in_order(&[0, 1]) + lines[2].replace("],", "1],").as_str(), 3),
        (log.replace(r#""seed":"1""#, r#""seed":"7""#), 2),
        (log.replace(r#""format":2"#, r#""format":1"#), 2),
    ] {
        desk.write("log", &damaged);
        let refusal = desk.run(&format!("{command} --resume")).refused();
        assert_has!(refusal, format!("cannot resume log: line {line}: "));
        assert_has!(refusal, "delete that line and all after it");
        assert_eq!(desk.read("log"), damaged);
    }
    desk.write("log", in_order(&[0, 1]) + "\0\0\0\0");
    assert_eq!(desk.run(&format!("{command} --resume")).json(), whole);
    assert_eq!(desk.read("log"), log);
}

#[test]
fn it_tunes_in_every_mode_and_against_a_rival() {
    let desk = desk();
    for mode in MODES {
        let text = desk.run(&tune("--games 20 --against greedy").replace("block14", mode)).ok();
        assert_has!(text, format!("bot, tuned against greedy: {mode}"));
    }
}

#[test]
fn a_killed_tuning_resumes_to_the_same_answer() {
    let desk = desk();
    let command = tune("--games 300 --json --concurrency 1 --log tuning.jsonl");
    let whole = desk.run(&command).json();
    let log = desk.read("tuning.jsonl");
    desk.write("tuning.jsonl", &log[..log.len() * 3 / 4]);
    assert_has!(desk.run(&command).refused(), "--force");
    assert_has!(
        desk.run(&format!("{command} --resume --set UNUSED=1")).refused(),
        "another version of the bot"
    );
    assert_has!(desk.run(&format!("{command} --resume --time-bank 1s")).refused(), "had --time-bank 0s");
    assert_eq!(desk.run(&format!("{command} --resume")).json(), whole);
    assert_eq!(desk.read("tuning.jsonl"), log);
}

#[test]
fn it_resumes_without_a_log_or_a_seed_being_named() {
    let desk = desk();
    let command = tune("--games 1000000").replace("--seed 1", "");
    let kept = || {
        let file = std::fs::read_dir(desk.path("data/dekabes/tuning")).ok()?.next()?.ok()?;
        std::fs::read_to_string(file.path()).ok()
    };
    let first_line = |flags: &str| {
        let running = desk.start(&format!("{command} {flags} --trace 2>trace"));
        wait_for(|| {
            std::fs::read_to_string(desk.path("trace")).is_ok_and(|trace| trace.contains("\"turn\""))
        });
        signal(&running, "KILL");
        running.wait_with_output().unwrap();
        std::fs::remove_file(desk.path("trace")).unwrap();
        kept().unwrap().lines().next().unwrap().to_owned()
    };
    let started = first_line("");
    assert_eq!(first_line("--resume"), started);
    assert_ne!(first_line(""), started, "without --resume it starts again, with another seed");
}

#[test]
fn the_released_tuning_logs_resume() {
    let desk = Desk::new();
    let command = "tune fixtures/released/tuning-1/bot.rhai --param DOUBLE=-20..20 --games 400 --seed 1 --against greedy";
    for (format, double) in [(1, 17), (2, 17)] {
        let released = desk.read(&format!("fixtures/released/tuning-{format}/tuning.jsonl"));
        desk.write("tuning.jsonl", &released);
        // The second time, it reads the steps that the first one added.
        for _ in 0..2 {
            let result: Value =
                desk.run(&format!("{command} {PATIENT} --log tuning.jsonl --resume --json")).json();
            assert_eq!(result["options"], json!({"DOUBLE": double}));
            assert!(desk.read("tuning.jsonl").starts_with(&released));
        }
    }
}

#[test]
fn a_released_tuning_log_with_a_missing_line_is_refused() {
    let desk = Desk::new();
    let command = "tune fixtures/released/tuning-1/bot.rhai --param DOUBLE=-20..20 --games 400 --seed 1 --against greedy";
    for format in [1, 2] {
        let released = desk.read(&format!("fixtures/released/tuning-{format}/tuning.jsonl"));
        let mut lines: Vec<&str> = released.split_inclusive('\n').collect();
        lines.remove(2);
        desk.write("tuning.jsonl", lines.concat());
        let error = desk.run(&format!("{command} {PATIENT} --log tuning.jsonl --resume")).refused();
        assert_has!(error, "one before it is missing or changed");
        assert_eq!(desk.read("tuning.jsonl"), lines.concat());
    }
}

#[test]
fn a_log_without_checksums_resumes_for_a_bot_that_cannot_repeat_its_games() {
    // It counts its turns over all its games, and plays its last legal move on every seventh, shifted by `A`.
    let bot = r#"
        greet(`,"options":{"A":1}`);
let a = 0;
let turns = 0;
while read() {
    if `"options"` in line() { a = parse_int(line().between(`"A":`, "}")); continue; }
    let legal = line().between(`"legal":[`, "}]").each_between("{", "}");
    turns += 1;
    say(`{${legal[if (turns + a) % 7 == 0 { -1 } else { 0 }]}}`);
}
    "#;
    let desk = Desk::new();
    desk.write_program("bot", bot);
    let command = format!(
        "tune ./bot --param A=0..9 --against greedy --mode block7 --games 40 --seed 1 --concurrency 1 \
         {PATIENT} --log tuning.jsonl"
    );
    desk.run(&command).ok();
    let header = desk.read("tuning.jsonl").lines().next().unwrap().replace(r#""format":2"#, r#""format":1"#);
    desk.write("tuning.jsonl", format!("{header}\n{}\n", json!({"scores": [99, 0, 0, 0], "forfeits": 0})));
    assert_has!(desk.run(&format!("{command} --resume")).ok(), "tuned against greedy");
}

#[test]
fn it_stops_on_a_bot_that_keeps_forfeiting() {
    let desk = desk();
    for (from, to, place) in [
        ("SKILL / 100.0", "SKILL / 100.0 + 0 / (SKILL - 26)", "bot.rhai:5"),
        ("rand()", "rnd()", "bot.rhai:6"),
    ] {
        desk.write("bot.rhai", BOT.replace(from, to));
        let ran = desk.run(&tune("--games 1000"));
        assert_has!(ran.stderr, "keeps forfeiting");
        assert_has!(ran.stderr, place);
        assert_eq!(ran.code, 1);
    }
}

#[test]
fn bad_ranges_are_refused_with_the_reason() {
    let desk = desk();
    for (param, reason) in [
        ("SKIL=0..9", "Did you mean `SKILL`?"),
        ("SKILL=9..0", "LOW must be less than HIGH"),
        ("SKILL=0..0.5", "it is an integer"),
        ("SKILL=0.0..20.0", r#""SKILL":{"type":"float","default":10}"#),
        ("UNUSED=0...5", "two dots, not three"),
        ("SKILL=-30...30", "two dots, not three"),
        ("SKILL=0..20..2", "give KEY=LOW..HIGH"),
        ("SKILL=20..30", "it starts at 10, which is outside 20..30"),
        ("SKILL=0..20 --set SKILL=21", "start inside it with --set SKILL=20"),
        ("SKILL=0", "give KEY=LOW..HIGH"),
        ("NAME=0..9", "only integers and floats"),
        ("SKILL=0..9 --param SKILL=1..2", "given twice"),
        ("SKILL=0..9 --games 3", "too few"),
    ] {
        assert_has!(desk.run(&format!("tune bot.rhai {PATIENT} --param {param}")).refused(), reason);
    }
}
