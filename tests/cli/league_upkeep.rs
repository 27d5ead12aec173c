//! A league through changes of conditions and names, outages and damage.

use serde_json::{Value, json};

use crate::assert_has;
use crate::folders::{FIRST_MOVE, program_bot};
use crate::league::{all_text, class, league};
use crate::support::{Desk, PATIENT, files_in, lines_of_type, slashed};

const SHORT: &str = "--seed 1 --rule target=1 --start-time 60s";

/// How many games `cup` plays, given `flags`. Its figures must be those of a fresh league given `all_flags`.
fn played(desk: &Desk, bots: &str, flags: &str, all_flags: &str) -> u64 {
    let run = |arguments: String| {
        let text = desk.run(&format!("league {arguments} {bots} {SHORT} --json")).ok();
        let mut results: Value = serde_json::from_str(&text.replace("\"fresh", "\"cup")).unwrap();
        (results["played"].take().as_u64().unwrap(), results)
    };
    let (played, results) = run(format!("cup {flags}"));
    assert_eq!(results, run(format!("fresh {all_flags}")).1, "{flags}");
    desk.remove("fresh");
    desk.run("verify cup/games/*").ok();
    played
}

#[test]
fn a_clock_is_remembered_and_a_change_replays_only_the_tables_that_it_could_affect() {
    let desk = class(&["ana"]);
    desk.write(
        "subs/hasty/bot.rhai",
        "fn choose(turn) { if turn.time_ms < 70000 { throw 1; } turn.legal[0] }",
    );
    let bots = "subs/* greedy smart";
    let step = |flags: &str| played(&desk, bots, flags, flags);
    assert_eq!(step("--games 2 --move-time 60s"), 12);
    assert_eq!(played(&desk, bots, "", "--games 2 --move-time 60s"), 0);
    // Only hasty can tell that there is more time.
    assert_eq!(step("--games 2 --move-time 90s"), 6);
    assert_eq!(step("--games 4 --move-time 90s"), 12);
    // With less time, all but the table of built-ins might go otherwise.
    assert_eq!(step("--games 4 --move-time 80s"), 20);
    assert_eq!(step("--games 2 --move-time 60s"), 0);
    desk.remove("cup/cache");
    assert_eq!(step("--games 4 --move-time 90s"), 0);
}

#[test]
fn timeouts_are_played_again_when_the_clock_is_raised() {
    let desk = Desk::new();
    desk.write(
        "slow.rhai",
        "fn choose(turn) { let n = 0; while turn.id == 1 && n < 3000000 { n += 1; } turn.legal[0] }",
    );
    let flags = "--games 2 --mode draw --rule max_rounds=1";
    let first =
        desk.run(&format!("league cup slow.rhai greedy {SHORT} {flags} --move-time 1ms --json")).json();
    assert!(first["entrants"][0]["forfeits_by_reason"]["timeout"].as_u64().unwrap() > 0);
    assert_eq!(
        played(&desk, "slow.rhai greedy", "--move-time none", &format!("{flags} --move-time none")),
        2
    );
    assert!(lines_of_type(&all_text(&desk, "cup/games"), "forfeit").is_empty());
    assert!(!lines_of_type(&all_text(&desk, "cup/aside"), "forfeit").is_empty());
}

#[test]
fn hiding_names_or_setting_an_option_replays_the_bots_that_can_tell() {
    let desk = class(&["ana"]);
    desk.write(
        "subs/jo/bot.rhai",
        "const PICK = 0; fn choose(turn) { turn.legal[global::PICK % turn.legal.len()] }",
    );
    desk.write("subs/ears/bot.rhai", format!("fn on_event(event) {{}}\n{FIRST_MOVE}"));
    let step = |flags: &str| {
        let flags = format!("--games 2 --move-time 60s {flags}");
        played(&desk, "subs/*", &flags, &flags)
    };
    assert_eq!([step(""), step("--anonymous"), step(""), step("--set jo.PICK=1")], [6, 4, 0, 4]);
    assert_eq!(step("--build-time 1h"), 0);
}

#[test]
fn a_released_league_takes_its_first_clock_for_that_of_its_games() {
    let desk = Desk::new();
    desk.copy("fixtures/released/league-1", "cup");
    let run =
        |flags: &str| desk.run(&format!("league cup cup/ana cup/jo --start-time 60s {flags} --json")).json();
    assert_eq!(run("--move-time 90s")["played"], 0);
    assert_eq!(run("")["played"], 0);
    assert_has!(desk.read("cup/history.jsonl"), "2026-12-25T16:21:40Z");
    assert_eq!(desk.read("cup/history.jsonl").lines().count(), 1);
    assert_eq!(run("--move-time 60s")["played"], 2);
    assert_eq!(run("--move-time 90s")["played"], 0);
}

#[test]
fn a_released_leagues_timeouts_go_when_the_clock_is_raised() {
    let desk = Desk::new();
    desk.copy("fixtures/released/league-1", "cup");
    let log = files_in(desk.path("cup/games")).remove(0);
    let text = std::fs::read_to_string(&log).unwrap();
    // The release's first game, with its first turn after the opening lost on time.
    let lines: Vec<&str> = text.lines().collect();
    let ending = [
        json!({"type": "forfeit", "seat": 2, "reason": "timeout", "detail": "no reply within 10ms"}),
        json!({"type": "game_end", "winner": 1, "reason": "forfeit", "rounds": 1}),
    ];
    std::fs::write(&log, format!("{}\n{}\n{}\n", lines[..4].join("\n"), ending[0], ending[1])).unwrap();
    desk.run("verify cup/games/*").ok();
    let run = |flags: &str| {
        desk.run(&format!("league cup cup/ana cup/jo --games 1 --start-time 60s {flags} --json")).json()
    };
    desk.copy("cup", "untouched");
    let opened = desk.run("league untouched cup/ana cup/jo --games 1 --start-time 60s --json").json();
    assert_eq!((&opened["played"], &opened["first_forfeits"][0]["reason"]), (&json!(0), &json!("timeout")));
    let raised = run("--move-time 60s");
    assert_eq!((&raised["played"], &raised["first_forfeits"]), (&json!(1), &json!([])));
}

#[test]
fn a_league_tells_of_bots_that_never_differ_and_of_a_changed_date() {
    let desk = Desk::new();
    for _ in 0..2 {
        assert_has!(desk.run("league cup a=greedy b=greedy --games 4").ok(), "never differed in a move");
    }
    desk.write(
        "cup/history.jsonl",
        desk.read("cup/history.jsonl").replacen(r#""time":"20"#, r#""time":"21"#, 1),
    );
    assert_has!(desk.run("league cup a=greedy b=greedy").refused(), "it is not as dekabes wrote it");
}

#[test]
fn a_league_of_format_2_goes_on() {
    let desk = Desk::new();
    desk.copy("fixtures/released/league-2", "cup");
    let run = |flags: &str| desk.run(&format!("league cup cup/ana cup/jo {flags} --json")).json();
    assert_eq!(run("")["played"], 0);
    assert_eq!(desk.read("cup/history.jsonl"), desk.read("fixtures/released/league-2/history.jsonl"));
    assert_eq!(run("--games 4")["played"], 2);
}

#[test]
fn a_bot_that_stops_starting_is_unrated_until_it_has_played_its_games() {
    let desk = class(&["ana", "jo"]);
    let fails = r#"if exists("gone") { quit(9) } if exists("failing") { remove("failing"); touch("gone") }"#;
    desk.write_executable("max", program_bot(fails));
    desk.write("failing", "");
    let bots = "subs/* ./max --games 2 --seed 1 --no-sandbox";
    let (_, results) = league(&desk, &format!("cup {bots}"));
    assert_eq!((&results["games"], &results["broken"][0]["name"]), (&json!(2), &json!("max")));
    assert_has!(results["broken"][0]["reason"], "exit status 9");
    desk.remove("gone");
    let (played, results) = league(&desk, &format!("cup {bots}"));
    assert_eq!((played, &results["first_forfeits"]), (4, &json!([])));
    assert_eq!(results, league(&desk, &format!("fresh {bots}")).1);
}

#[test]
fn history_and_the_private_file_follow_a_folder_to_its_new_name() {
    let desk = class(&["ana", "jo"]);
    desk.write("subs/ana/bot.rhai", "fn choose(turn) { print(\"OF ANA\"); turn.legal[0] }");
    let versions = |page: &str| {
        let page = desk.read(&format!("cup/site/bots/{page}.html"));
        page.split_once("<h2>Versions").unwrap().1.matches("<code>").count()
    };
    league(&desk, "cup subs/* --games 2 --seed 1");
    desk.write("subs/ana/bot.rhai", FIRST_MOVE);
    desk.write("subs/ana/dekabes.toml", "name = 'anna'\ncommand = 'bot.rhai'");
    desk.write("subs/jo/dekabes.toml", "name = 'ana'\ncommand = 'bot.rhai'");
    league(&desk, "cup subs/*");
    assert_eq!((versions("anna"), versions("ana")), (2, 1));
    assert_has!(desk.read("cup/private/anna.txt"), "OF ANA");
    assert!(!desk.read("cup/private/ana.txt").contains("OF ANA"));
}

#[test]
fn a_history_that_was_saved_by_an_editor_loses_no_line() {
    let desk = Desk::new();
    league(&desk, "cup greedy smart --games 2");
    let first = desk.read("cup/history.jsonl");
    desk.write("cup/history.jsonl", format!("\u{feff}{}", first.trim_end()));
    league(&desk, "cup greedy smart --games 4");
    assert_eq!(desk.read("cup/history.jsonl").strip_prefix(&first).unwrap().lines().count(), 1);
}

#[test]
fn no_changed_digit_of_a_cache_is_believed() {
    let desk = Desk::new();
    let run = || league(&desk, "cup greedy smart --games 2 --seed 1");
    let expected = (0, run().1);
    let path = files_in(desk.path("cup/cache")).remove(0);
    let sound = std::fs::read(&path).unwrap();
    for place in (0..sound.len()).filter(|&place| sound[place].is_ascii_digit()).step_by(3) {
        let mut damaged = sound.clone();
        damaged[place] ^= 1;
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(run(), expected, "byte {place}");
    }
}

#[test]
fn a_damaged_transcript_keeps_its_sound_games_and_plays_the_rest_again() {
    type Damage = fn(&mut Vec<u8>);
    let zeroed_tail: Damage = |file| file.iter_mut().rev().take(300).for_each(|byte| *byte = 0);
    let zeroed_middle: Damage = |file| {
        let middle = file.len() * 3 / 4;
        file[middle..middle + 100].fill(0);
    };
    let other_seed: Damage = |file| {
        let seed = file.windows(8).position(|bytes| bytes == br#""seed":""#).unwrap();
        file[seed + 12] ^= 1;
    };
    for (flags, damage, games, most_replayed) in [
        ("", zeroed_tail, 20, 1),
        ("", zeroed_tail, 24, 1),
        ("", zeroed_middle, 24, 10),
        ("", other_seed, 20, 20),
        ("--compress", zeroed_tail, 24, 20),
        ("--compress", zeroed_middle, 20, 20),
    ] {
        let desk = Desk::new();
        let flags = format!("greedy smart --seed 1 {flags}");
        league(&desk, &format!("cup {flags} --games 20"));
        let path = files_in(desk.path("cup/games")).remove(0);
        let mut file = std::fs::read(&path).unwrap();
        damage(&mut file);
        std::fs::write(&path, &file).unwrap();
        let ran = desk.run(&format!("league cup {flags} --games {games} --json"));
        assert_has!(ran.stderr, ", and keeps ");
        if let Some((_, kept)) = ran.stderr.split_once("is kept as ") {
            assert!(std::fs::read(desk.path(kept.trim())).unwrap() == file);
        }
        let mut results = ran.json();
        let played = results.as_object_mut().unwrap().shift_remove("played").unwrap().as_u64().unwrap();
        assert!((1..=most_replayed).contains(&(played + 20 - games)), "{flags}: {played}");
        assert_eq!(results, league(&desk, &format!("fresh {flags} --games {games}")).1);
        assert_has!(desk.run("verify cup/games/*").ok(), format!("{games} games"));
    }
}

#[test]
fn damaged_settings_or_history_are_refused_with_a_remedy_that_works() {
    let desk = Desk::new();
    let command = format!("league cup greedy smart {PATIENT}");
    let expected: (u64, Value) = (0, league(&desk, "cup greedy smart --games 4 --seed 17").1);
    let settings = desk.read("cup/league.json");
    for damaged in [settings.replace(r#""17""#, r#""18""#), settings[..40].to_owned(), String::new()] {
        desk.write("cup/league.json", damaged);
        assert_has!(slashed(desk.run(&command).refused()), "Copy cup/cache/league.json over it");
        desk.copy("cup/cache/league.json", "cup/league.json");
        assert_eq!(league(&desk, "cup greedy smart"), expected);
    }
    let history = desk.read("cup/history.jsonl");
    for damaged in [history.replace(r#""games":4"#, r#""games":5"#), history.replace('[', "\0")] {
        desk.write("cup/history.jsonl", damaged);
        let message = desk.run(&command).refused();
        assert_has!(message, "history.jsonl:1: this line is damaged");
        assert_has!(message, "delete that line");
        desk.write("cup/history.jsonl", "");
        assert_eq!(league(&desk, "cup greedy smart"), expected);
    }
    desk.remove("cup/cache");
    desk.write("cup/league.json", "\n");
    assert_has!(desk.run(&command).refused(), "Restore it from a backup");
}
