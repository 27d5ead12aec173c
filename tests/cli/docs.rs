//! The manual's examples are real.

use crate::assert_has;
use crate::support::{Desk, PATIENT, PROJECT, lines_of_type, parse_lines};

/// The fenced blocks of a page whose opening fence says exactly `tag`.
pub fn examples(page: &str, tag: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{PROJECT}/{page}")).unwrap();
    let blocks = text.split("```").skip(1).step_by(2);
    let found: Vec<String> =
        blocks.filter_map(|block| Some(block.strip_prefix(tag)?.strip_prefix('\n')?.to_owned())).collect();
    assert!(!found.is_empty(), "{page} has no {tag} example");
    found
}

#[test]
fn every_example_in_the_protocol_is_of_a_kind_that_is_tested() {
    let text = std::fs::read_to_string(format!("{PROJECT}/protocol.md")).unwrap();
    for tag in text.split("```").skip(1).step_by(2).map(|block| block.lines().next().unwrap()) {
        assert!(
            [
                "python",
                "sh",
                "json sent",
                "json ready",
                "json reply",
                "json options",
                "json batch",
                "json log",
                "json client",
                "json server"
            ]
            .contains(&tag),
            "{tag}"
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn the_tiny_bot_plays() {
    let desk = Desk::new();
    desk.write("tiny.py", &examples("protocol.md", "python")[0]);
    let summary = desk.run_shell(&examples("protocol.md", "sh").concat()).ok();
    assert_has!(summary, "100 games");
    assert!(!summary.contains("forfeited"));
}

const EXAMPLE_GAME: &str =
    "--mode draw --games 1 --seed 11 --rule max_rounds=1 --start-time 60s --move-time 60s";

#[test]
fn the_example_messages_are_really_sent_and_logged() {
    let desk = Desk::new();
    desk.write("mybot.rhai", "fn on_event(event) {}\nfn choose(turn) { turn.legal[0] }");
    let ran = desk.run(&format!("match mybot.rhai greedy {EXAMPLE_GAME} --trace --log -"));
    let sent: String =
        ran.stderr.lines().filter_map(|line| Some(line.split_once(" < ")?.1.to_owned() + "\n")).collect();
    for (tag, real) in [("json sent", parse_lines(&sent)), ("json log", parse_lines(&ran.stdout))] {
        for example in serde_json::Deserializer::from_str(&examples("protocol.md", tag).concat()).into_iter()
        {
            let example: serde_json::Value = example.unwrap();
            assert!(real.contains(&example), "{example}");
        }
    }
}

#[test]
fn the_example_answers_are_understood() {
    let desk = Desk::new();
    let play = |ready: &str, reply: &str| {
        let script =
            format!("read -r _; echo '{ready}'; sed -n '/\"type\":\"turn\"/q'; echo '{reply}'; read -r _");
        desk.write("once.sh", script);
        desk.run(&format!("match 'sh once.sh' greedy {EXAMPLE_GAME} --log -")).ok()
    };
    for ready in examples("protocol.md", "json ready").concat().lines() {
        assert_eq!(lines_of_type(&play(ready, "{}"), "game_start")[0]["players"][0], "mybot");
    }
    let rulings: Vec<String> = (examples("protocol.md", "json reply").concat().lines())
        .map(|reply| {
            let log = parse_lines(&play(r#"{"type":"ready"}"#, reply));
            let first = log.iter().find(|line| line["seat"] == 0 && line["type"] != "draw").unwrap();
            format!("{reply}\n  {first}\n")
        })
        .collect();
    insta::assert_snapshot!(rulings.concat());
}

#[test]
fn the_readme_excerpt_is_a_real_sitting() {
    assert_has!(Desk::new().feed("play --seed 5", "6-5\n").ok(), examples("README.md", "text")[0]);
}

#[test]
fn the_readme_first_bot_plays() {
    let steps = examples("README.md", "sh")[1].replace("--games 1000", "--games 10");
    assert_has!(Desk::new().run_shell(&format!("set -e\n{steps}")).ok(), "10 games");
}

#[test]
fn the_readme_match_runs_twice_in_a_row() {
    let desk = Desk::new();
    let first = examples("README.md", "sh")
        .concat()
        .lines()
        .next()
        .unwrap()
        .replace("cargo run --release --", "dekabes");
    for _ in 0..2 {
        assert_has!(desk.run_shell(&first).ok(), "blocker is stronger than");
    }
}

#[test]
fn the_path_to_a_stronger_bot_can_be_followed() {
    let desk = Desk::new();
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/improving.md")).unwrap();
    let mut printed = String::new();
    for (tag, block) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if tag == "rhai" {
            desk.write("mybot.rhai", block);
            continue;
        }
        for command in block.replace("\\\n", "").lines() {
            let flags = match command.split(' ').nth(1).unwrap() {
                "new" => String::new(),
                "review" => "--games 1".to_owned(),
                "match" if command.contains("--sprt") => format!("--games 2 --rule max_rounds=1 {PATIENT}"),
                "match" | "tune" => format!("--games 10 {PATIENT}"),
                _ => PATIENT.to_owned(),
            };
            let (before, after) = command.split_once(" --games ").unwrap_or((command, ""));
            let ran =
                desk.run_shell(&format!("{before} {} {flags}", after.trim_start_matches(char::is_numeric)));
            assert_eq!(ran.code, i32::from(tag == "sh fails"), "{command}\n{ran:?}");
            printed.push_str(&ran.stdout);
        }
    }
    for step in ["mistakes.txt:", "mybot, tuned against smart", "mybot plays with", "SPRT"] {
        assert_has!(printed, step);
    }
    assert!(!printed.contains("forfeited"), "{printed}");
}
