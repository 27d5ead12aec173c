//! Folders in the shapes that entrants really hand in.

use serde_json::{Value, json};

use crate::assert_has;
use crate::folders::{FIRST_MOVE, program_bot};
use crate::support::{Desk, PATIENT, parse_lines};

/// The name and the fingerprint of a bot, which must play without a forfeit.
pub fn identity(desk: &Desk, bot: &str) -> (Value, Value) {
    let log = desk.run(&format!("match {bot} greedy --games 1 --rule max_rounds=1 {PATIENT} --log -")).ok();
    assert!(!log.contains(r#""type":"forfeit""#), "{log}");
    let run = parse_lines(&log).remove(0);
    (run["names"][0].clone(), run["bots"][0].clone())
}

/// Only the file that is marked with `*` is a working bot.
fn hand_in(desk: &Desk, files: &str) {
    desk.remove("ana");
    for file in files.split(", ") {
        let text = if file.starts_with('*') { FIRST_MOVE } else { "not a bot" };
        desk.write(&format!("ana/{}", file.trim_start_matches('*')), text);
    }
}

#[test]
fn the_one_candidate_plays_wherever_it_lies() {
    let desk = Desk::new();
    for files in [
        "*main.rhai, helper.rhai, notes.txt",
        "*Bot.rhai, test.py",
        "*my bot.RHAI, ._my bot.rhai, .DS_Store, lib/tiles.rhai",
        "*bot.rhai, main.py, old/bot.py",
        "*dominoes/bot.rhai, __MACOSX/dominoes/bot.rhai, .DS_Store, README.md",
        "*hw3/src/main.rhai, hw3/tests/test.py, hw3/venv/pyvenv.cfg, hw3/venv/main.py, node_modules/x/main.js",
    ] {
        hand_in(&desk, files);
        assert_eq!(identity(&desk, "ana").0, "ana", "{files}");
    }
}

#[test]
fn where_there_is_a_doubt_the_candidates_are_named() {
    let desk = Desk::new();
    let many: Vec<String> = (10..22).map(|number| format!("{number}.py")).collect();
    for (files, named) in [
        ("mine.py, other.js, notes.txt", "mine.py and other.js: call the right one `main`"),
        ("main.py, Bot.java, util.py", "Bot.java and main.py:"),
        ("v1/bot.py, v2/main.py", "v1/bot.py and v2/main.py:"),
        ("mine.py, examples/bot.py", "examples/bot.py and mine.py:"),
        ("bot, helper.py", "bot and helper.py:"),
        (&many.join(", "), "19.py and 2 more:"),
    ] {
        hand_in(&desk, files);
        assert_has!(desk.run("check ana").refused(), named);
    }
}

#[test]
fn a_folder_around_a_bot_changes_neither_its_name_nor_its_version() {
    let desk = Desk::new();
    desk.write_executable("ana/main.sh", program_bot(r#"text_of("data.txt")"#));
    desk.write("ana/data.txt", "");
    let plain = identity(&desk, "ana");
    desk.rename("ana", "hw");
    desk.write("ana/.DS_Store", "");
    desk.rename("hw", "ana/hw");
    assert_eq!(identity(&desk, "ana"), plain);
}

#[test]
fn the_folder_that_macos_adds_is_no_entrant() {
    let desk = Desk::new();
    desk.write("subs/ana/bot.rhai", FIRST_MOVE);
    desk.write("subs/__MACOSX/ana/._bot.rhai", "");
    assert_eq!(
        desk.run(&format!("check subs/* {PATIENT} --json")).json()["bot"],
        format!("subs{}ana", std::path::MAIN_SEPARATOR)
    );
    desk.run(&format!("tournament subs/* greedy --games 2 {PATIENT}")).ok();
}

#[test]
#[cfg(unix)]
fn a_link_does_not_enter_a_rivals_bot() {
    let desk = Desk::new();
    desk.write("subs/ana/bot.rhai", FIRST_MOVE);
    desk.run_shell("mkdir subs/thief; ln -s ../ana subs/thief/mine").ok();
    let results = desk.run(&format!("league cup subs/* greedy --games 2 {PATIENT} --json")).json();
    let [thief] = &results["broken"].as_array().unwrap()[..] else { panic!("{results}") };
    assert_eq!(thief["name"], json!("thief"));
    assert_has!(thief["reason"], "the folder thief has no entry file");
}

#[test]
#[ignore = "needs python3, node, a JDK, c++ and Cargo's crates"]
fn each_starter_plays_as_it_is_handed_in() {
    let desk = Desk::new();
    for starter in [
        "python subs/py/Main.py",
        "js subs/js/hw/dominoes.js",
        "java subs/java/Bot.java",
        "java subs/classes/Bot.java",
        "cpp 'subs/cpp/my bot.cpp'",
        "rust subs/rust/hw",
    ] {
        desk.run(&format!("new {starter}")).ok();
    }
    desk.write("subs/classes/Helper.java", "class Helper {}");
    let flags = format!("--gauntlet --games 1 --rule max_rounds=1 {PATIENT} --json");
    let results = desk.run(&format!("tournament greedy subs/* {flags}")).json();
    assert_eq!((&results["games"], &results["first_forfeits"]), (&json!(6), &json!([])));
}

#[test]
fn no_kind_of_forfeit_puts_a_seed_or_a_note_on_the_site() {
    let desk = Desk::new();
    desk.write("thrower.rhai", r#"fn choose(turn) { throw `seed 987654321 and "Note": "a secret"` }"#);
    desk.run(&format!("league cup thrower.rhai greedy --games 2 {PATIENT}")).ok();
    let site = crate::league::all_text(&desk, "cup/site");
    assert!(
        site.matches("seed # and").count() >= 3 && !site.contains("987654321") && !site.contains("a secret")
    );
}
