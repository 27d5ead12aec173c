//! Each way that a bot misbehaves costs that bot a game, and nothing more.

use serde_json::Value;

use crate::assert_has;
use crate::support::{Desk, PATIENT, files_in, lines_of_type};

const KNOWN_GAME: &str =
    "--mode block7 --deals fixtures/deals/known.jsonl --games 1 --seed 1 --start-time 60s";

/// The one forfeit of a game against `greedy`, as "reason: detail".
fn forfeit(bot: &str, flags: &str) -> String {
    let desk = Desk::new();
    let log = desk.run(&format!("match 'fixtures/bots/{bot}' greedy {KNOWN_GAME} {flags} --log -")).ok();
    desk.feed("verify -", &log).ok();
    let [forfeit] = &lines_of_type(&log, "forfeit")[..] else { panic!("{bot}: {log}") };
    assert_eq!(forfeit["seat"], 0);
    format!("{}: {}", forfeit["reason"].as_str().unwrap(), forfeit["detail"].as_str().unwrap())
}

/// There is no time limit, so these hang unless the referee notices the fault itself.
fn forfeits_without_a_clock(bot: &str, ways: &[&str]) -> String {
    ways.iter()
        .map(|way| format!("{way}\n  {}\n", forfeit(&format!("{bot} {way}"), "--move-time none")))
        .collect()
}

#[test]
fn a_bot_that_cannot_start_is_never_scored() {
    let desk = Desk::new();
    let messages = [
        "./missing",
        "'fixtures/bots/no-start.bot exits'",
        "'fixtures/bots/no-start.bot chatty'",
        "'fixtures/bots/no-start.bot one-copy'",
    ]
    .map(|bot| desk.run(&format!("match {bot} greedy --log games.jsonl {PATIENT}")).refused());
    assert!(!desk.path("games.jsonl").exists());
    insta::assert_snapshot!(messages[..3].concat());
    assert_has!(messages[3], "exit status 1");
    desk.write("plain", "text");
    let advice = if cfg!(windows) { "lacks a #! line" } else { "./plain is not executable; `chmod +x` it" };
    assert_has!(desk.run("match plain greedy").refused(), advice);
    let silent = desk.run("match 'fixtures/bots/no-start.bot silent' greedy --start-time 200ms").refused();
    assert_has!(silent, "Unflushed output is the usual cause");
}

#[test]
fn illegal_moves_are_told_the_rule_and_the_legal_moves() {
    insta::assert_snapshot!(forfeits_without_a_clock(
        "illegal.bot",
        &["lacks", "opening", "neither", "end", "pass", "draw"]
    ));
}

#[test]
fn bad_replies_are_quoted() {
    let ways = ["debug", "half", "utf8", "deep", "array", "twice", "stale", "id", "huge", "pretty"];
    insta::assert_snapshot!(forfeits_without_a_clock("garbled.bot", &ways));
    assert_has!(forfeit("garbled.bot unfinished", "--move-time 3s"), "bad_reply: half a line");
}

#[test]
fn a_mistyped_reply_is_told_the_field_and_what_it_should_be() {
    let rulings = [
        r#"{"tiles":[6,6]}"#,
        r#"{"domino":"6-6"}"#,
        r#"{"move":{"tile":[6,6]}}"#,
        r#"{"more":1}"#,
        r#"{"type":"resing"}"#,
        r#"{"tile":["6","6"]}"#,
        r#"{"tile":[6.5,6]}"#,
        r#"{"tile":66}"#,
        r#"{"tile":[6,6],"end":0}"#,
        r#"{"tile":[6,6],"end":"L"}"#,
        r#"{"id":"1","tile":[6,6]}"#,
        r#"{"id":1.5,"tile":[6,6]}"#,
        r#"{"id":2.0,"tile":[6,6]}"#,
        "{'tile': [6, 6]}",
    ]
    .map(|reply| {
        let desk = Desk::new();
        desk.write_program("bot", &format!("greet(); if next_turn() {{ say(`{reply}`) }} play_on()"));
        let log = desk.run(&format!("match ./bot greedy {KNOWN_GAME} --move-time none --log -")).ok();
        format!("{}\n", lines_of_type(&log, "forfeit")[0]["detail"].as_str().unwrap())
    });
    insta::assert_snapshot!(rulings.concat());
}

#[test]
fn a_mistyped_end_is_named_when_it_matters() {
    let desk = Desk::new();
    let reply = r#"first().between("", `,"end"`) + `,"side":"left"`"#;
    desk.write_program("bot", &format!("greet(); while next_turn() {{ answer({reply}) }}"));
    let log = desk.transcript("./bot greedy --mode block14 --games 1 --seed 1");
    assert_has!(
        lines_of_type(&log, "forfeit")[0]["detail"].as_str().unwrap(),
        r#"(write "end", not "side")"#
    );
}

#[test]
fn a_bad_ready_is_told_what_is_wrong_with_it() {
    let desk = Desk::new();
    let messages = ["{\n  \"type\": \"ready\"\n}", r#"{"type":"ready","events":1}"#, r#"{"type":"redy"}"#]
        .map(|ready| {
            desk.write_program("bot", &format!("say({ready:?})"));
            desk.run(&format!("match ./bot greedy {PATIENT}")).refused()
        });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn a_bot_that_is_always_slow_is_not_told_to_load_earlier() {
    let desk = Desk::new();
    let run = |command: &str| {
        let command = command.replace("BOT", "'fixtures/bots/late.bot slow 2'");
        desk.run(&format!("{command} --move-time 50ms --start-time 60s --trace"))
    };
    let played = run("match BOT greedy --games 4 --mode block14 --seed 1");
    // Only one of its processes is asked again.
    assert_eq!(played.stderr.matches(r#" < {"type":"turn""#).count(), 4 + 1);
    assert_has!(played.stdout, "no reply within 50ms\n");
    for report in [played.stdout, run("check BOT").stdout] {
        assert_has!(report, "asked again it was late again");
        assert_has!(report, "--move-time NAME=TIME");
        assert!(!report.contains("before `ready`"), "{report}");
    }
}

#[test]
fn a_bot_that_loads_at_its_first_move_is_told_to_load_earlier() {
    let report = Desk::new()
        .run(&format!("match 'fixtures/bots/late.bot sleeps 5' greedy {KNOWN_GAME} --move-time 3s"))
        .ok();
    assert_has!(report, "asked again it was in time");
    assert_has!(report, "do that before `ready`, or allow for it with --time-bank");
}

#[test]
fn advice_on_a_timeout_depends_on_what_the_bot_did_before() {
    let desk = Desk::new();
    let silent = desk
        .run(&format!("match 'fixtures/bots/late.bot sleeps 600' greedy {KNOWN_GAME} --move-time 50ms"))
        .ok();
    assert_has!(silent, "Flush stdout after each reply. If it does, it is stuck or very slow");
    let later =
        desk.run(&format!("match 'fixtures/bots/late.bot later' greedy {KNOWN_GAME} --move-time 3s")).ok();
    assert_has!(later, "It answered earlier turns");
}

#[test]
fn a_deadline_holds_however_much_is_written() {
    for way in ["sleeps 600", "drips", "blanks", "deaf"] {
        assert_has!(
            forfeit(&format!("late.bot {way}"), "--move-time 200ms"),
            "timeout: no reply within 200ms"
        );
    }
    assert_has!(forfeit("late.bot drips-text", "--move-time 2s"), "timeout: no reply within 2s");
}

#[test]
fn crashes_are_noticed_without_the_clock() {
    insta::assert_snapshot!(forfeits_without_a_clock("crashes.bot", &["exits", "closes", "orphan"]));
}

#[test]
#[cfg(unix)]
fn a_crash_names_its_signal() {
    let desk = Desk::new();
    desk.write("bot.sh", ". fixtures/bots/lib.sh; greet; next_turn && kill -TERM $$");
    assert_has!(desk.transcript("'sh bot.sh' greedy --games 1"), "killed by signal 15 (SIGTERM)");
}

#[test]
fn only_a_bot_that_exits_with_status_0_is_told_to_keep_reading() {
    let desk = Desk::new();
    for (status, is_advised) in [(0, true), (1, false)] {
        desk.write_program("bot", &format!("greet(); next_turn(); quit({status})"));
        for command in ["match ./bot greedy --games 1 --mode draw", "check ./bot"] {
            let report = desk.run(&format!("{command} {PATIENT}")).stdout;
            assert_has!(report, format!("exit status {status}"));
            assert_eq!(report.contains("It quit by itself"), is_advised, "{report}");
        }
    }
}

#[test]
fn the_time_bank_covers_a_slow_move_and_time_ms_shows_what_is_left() {
    let flags = "--move-time 100ms --time-bank 60s --trace --json";
    let ran =
        Desk::new().run(&format!("match 'fixtures/bots/late.bot sleeps 1' greedy {KNOWN_GAME} {flags}"));
    let turns =
        ran.stderr.lines().filter_map(|line| serde_json::from_str::<Value>(line.split_once(" < ")?.1).ok());
    let times: Vec<u64> = turns.filter_map(|turn| turn["time_ms"].as_u64()).collect();
    assert!(times[0] == 60_100 && times[1] < 60_100, "{times:?}");
    let bot = &ran.json()["entrants"][0];
    assert_eq!(bot["forfeits"], 0);
    assert!(bot["think_ms"]["longest"].as_f64() > bot["think_ms"]["mean"].as_f64());
}

#[test]
fn a_flood_on_stderr_is_capped_and_costs_nothing() {
    let desk = Desk::new();
    let flags = "--move-time 60s --bot-logs logs --json";
    assert_eq!(
        desk.run(&format!("match fixtures/bots/noisy.bot greedy {KNOWN_GAME} {flags}")).json()["entrants"][0]
            ["forfeits"],
        0
    );
    let log = desk.read("logs/noisy.1.1.log");
    assert!(
        log.starts_with("so much to say\n")
            && log.ends_with("the rest is dropped]\n")
            && log.len() < (1 << 20) + 100
    );
    assert_eq!(files_in(desk.path("logs")).len(), 2);
}

#[test]
fn a_bot_is_restarted_after_a_forfeit_and_the_reported_commands_reproduce_it() {
    let desk = Desk::new();
    let command = format!(
        "match 'fixtures/bots/crashes.bot in-game-1' greedy --games 6 --mode three {PATIENT} --log g.jsonl"
    );
    let summary = desk.run(&format!("{command} --json")).json();
    assert_eq!(summary["entrants"][0]["forfeits_by_reason"], serde_json::json!({"crash": 1}));
    let first = &summary["first_forfeits"][0];
    assert_has!(
        desk.paste(first["replay_command"].as_str().unwrap()).ok(),
        "first crash, in game 1, seat 0: exit status 7"
    );
    let again = desk.paste(first["turn_command"].as_str().unwrap());
    assert!(again.code != 0 && [again.stdout, again.stderr].concat().contains("something went wrong"));

    let text = desk.run(&format!("{command} --force --seed 1")).ok();
    let name = if cfg!(windows) { "a_forfeits_commands_on_windows" } else { "a_forfeits_commands" };
    insta::assert_snapshot!(name, text.split("\n\n").nth(3).unwrap());
}

#[test]
fn a_bot_that_cannot_be_restarted_stops_the_run_and_loses_only_the_games_that_it_began() {
    for command in ["match", "tournament --skip-broken", "tournament --knockout --first-to 5"] {
        let desk = Desk::new();
        let run = format!(
            "{command} 'fixtures/bots/crashes.bot for-good' greedy --mode block14 {PATIENT} --log log"
        );
        let ran = desk.run(&run);
        assert_eq!(ran.code, 1, "{ran:?}");
        assert_has!(ran.stderr, "exit status 9");
        let log = desk.read("log");
        assert_eq!((lines_of_type(&log, "game_end").len(), log.matches("exit status 7").count()), (2, 2));
        desk.remove("broken");
        assert_eq!(desk.run(&format!("{run} --resume")).code, 1);
        assert!(desk.read("log").len() > log.len() && !desk.read("log").contains("exit status 9"));
    }
}

#[test]
fn one_failed_start_costs_nothing() {
    let desk = Desk::new();
    let recovers = r#"if exists("broken") { remove("broken"); quit(9) }"#;
    desk.write_program(
        "bot",
        &format!(r#"{recovers} greet(); if next_turn() {{ touch("broken"); quit(7) }}"#),
    );
    let log = desk.transcript("./bot greedy --mode block14 --games 4");
    assert_eq!(log.matches("exit status 7").count(), 4);
}

#[test]
fn a_bot_with_batches_cannot_escape_its_games_by_crashing_and_refusing_to_start() {
    let desk = Desk::new();
    desk.write_program(
        "bot",
        r#"if exists("broken") { quit(9) } greet(`,"batch":8`); if read() { touch("broken") }"#,
    );
    let ran = desk.run(&format!("match ./bot greedy --games 100 {PATIENT} --log log"));
    assert_eq!(ran.code, 1, "{ran:?}");
    let [games, forfeits] = ["game_end", "forfeit"].map(|kind| lines_of_type(&desk.read("log"), kind).len());
    assert!((2..100).contains(&games) && forfeits == games, "{forfeits} of {games}");
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn the_memory_limit_counts_the_whole_tree() {
    assert_eq!(
        forfeit("glutton.bot", "--move-time none --memory-limit 64M"),
        "crash: stopped for using more than its memory limit of 64 MiB"
    );
}

/// Whether a Python bot is stopped at `limit`, if it runs `setup` at its first turn and then waits a second.
#[cfg(target_os = "linux")]
fn is_over_memory(setup: &str, limit: &str) -> bool {
    let desk = Desk::new();
    desk.write(
        "bot.py",
        format!(
            r#"import ctypes, os, sys, threading, time
def fill(): return b"x" * (150 << 20)
def pool(work):
    for _ in range(3):
        if os.fork() == 0: kept = work(); time.sleep(600)
def resign(seconds): time.sleep(seconds); print('{{"type":"resign"}}', flush=True)
input(); print('{{"type":"ready"}}', flush=True)
if sys.stdin.readline(): {setup}
"#
        ),
    );
    let log = desk
        .run(&format!("match bot.py greedy {KNOWN_GAME} --move-time none --memory-limit {limit} --log -"));
    lines_of_type(&log.ok(), "forfeit")[0]["detail"].as_str().unwrap().contains("memory limit")
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs python3"]
fn the_memory_limit_counts_shared_pages_once_and_none_can_be_hidden() {
    assert!(!is_over_memory("model = fill(); pool(list); resign(1)", "400M"));
    assert!(is_over_memory("pool(fill); resign(60)", "400M"));
    let not_dumpable = "ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)";
    assert!(is_over_memory(&format!("{not_dumpable}; pool(fill); resign(60)"), "400M"));
    let in_a_thread = "threading.Thread(target=lambda: (time.sleep(0.2), fill(), resign(60))).start()";
    assert!(is_over_memory(&format!("{in_a_thread}; ctypes.CDLL(None).pthread_exit(None)"), "100M"));
}
