//! What a bot is sent, and what it may answer.

use crate::support::{Desk, files_in, lines_of_type};

/// As one argument: a bot that adds `fields` to its `ready`, and copies what it is sent to a file in `folder`.
pub fn recorder(folder: &str, fields: &str) -> String {
    let fields = if fields.is_empty() { String::new() } else { format!(" '{fields}'") };
    shlex::try_quote(&format!("fixtures/bots/recorder.bot {folder}{fields}")).unwrap().into_owned()
}

fn lines_sent(ready_fields: &str, flags: &str) -> String {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("seen")).unwrap();
    let bot = recorder("seen", ready_fields);
    desk.transcript(&format!("{bot} greedy --mode draw --games 1 --seed 11 --rule max_rounds=1 {flags}"));
    let copies = files_in(desk.path("seen")).into_iter().map(|copy| std::fs::read_to_string(copy).unwrap());
    copies.max_by_key(String::len).unwrap()
}

#[test]
fn the_exact_lines_a_bot_is_sent() {
    insta::assert_snapshot!(lines_sent(r#""events":true"#, ""));
}

#[test]
fn a_forced_move_can_be_skipped_and_changes_no_other_turn() {
    let mut turns = lines_of_type(&lines_sent("", ""), "turn");
    let asked = turns.len();
    turns.retain(|turn| turn["legal"].as_array().unwrap().len() > 1);
    assert!(!turns.is_empty() && turns.len() < asked);
    assert_eq!(lines_of_type(&lines_sent(r#""skip_forced":true"#, ""), "turn"), turns);
}

#[test]
fn anonymous_hides_the_names() {
    let sent = lines_sent(r#""events":true"#, "--anonymous");
    assert_eq!(lines_of_type(&sent, "game_start")[0]["players"], serde_json::json!(["seat0", "seat1"]));
    assert!(!sent.contains("greedy"));
}

#[test]
fn loosely_written_replies_are_logged_in_the_legal_form() {
    let desk = Desk::new();
    let play = |bot: &str| desk.transcript(&format!("a={bot} greedy --games 2 --seed 6 --mode draw"));
    assert!(play("'fixtures/bots/loose.bot'") == play("'fixtures/bots/recorder.bot .'"));
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    let desk = Desk::new();
    let floats = r#"`{"id":${id()}.0,"tile":[${first()[8]}.0,${first()[10]}e0${first().sub_string(11)}}`"#;
    desk.write_program("floats", &format!("greet(); while next_turn() {{ say({floats}) }}"));
    desk.write_program("plain", "greet(); play_on()");
    let deal = desk.read("fixtures/deals/known.jsonl");
    desk.write("floats.jsonl", deal.replace(r#""6-5""#, "[6.0,5.0]"));
    desk.write("plain.jsonl", deal);
    let [floats, plain] = ["floats", "plain"].map(|kind| {
        let flags = format!("--mode block7 --deals {kind}.jsonl --games 1 --seed 1");
        lines_of_type(&desk.transcript(&format!("./{kind} greedy {flags}")), "play")
    });
    assert!(floats == plain && plain.len() > 10);
}
