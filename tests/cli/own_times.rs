//! `--move-time NAME=TIME`.

use serde_json::{Value, json};

use crate::assert_has;
use crate::league::{all_text, class, league};
use crate::support::{Desk, PATIENT, lines_of_type};

const SHORT: &str = "--seed 3 --rule max_rounds=1";
const POSITION: &str = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass";

/// The note on each move of `ana.rhai` and `jo.rhai` is its `time_ms`.
fn desk_with_bots() -> Desk {
    let desk = Desk::new();
    let bot = "fn choose(turn) { let m = turn.legal[0]; #{ tile: m.tile, end: m.end, note: turn.time_ms } }";
    desk.write("ana.rhai", bot);
    desk.write("jo.rhai", bot);
    desk
}

#[test]
fn each_bot_has_its_own_time_in_every_seat_and_the_log_and_the_summary_say_so() {
    let desk = desk_with_bots();
    let run = format!("match ana.rhai jo.rhai --games 8 {SHORT} --move-time ana=2m {PATIENT}");
    assert_has!(desk.run(&format!("{run} --log log")).ok(), "\nana has 2m for each move\n");
    let log = desk.read("log");
    let conditions = json!({"move_ms": 60_000, "own_move_ms": {"ana": 120_000}});
    assert_eq!(lines_of_type(&log, "run")[0]["conditions"], conditions);
    for game in log.split(r#"{"type":"game_start""#).skip(1) {
        let game = format!(r#"{{"type":"game_start"{game}"#);
        let players = &lines_of_type(&game, "game_start")[0]["players"];
        for play in lines_of_type(&game, "play") {
            let is_anas = players[play["seat"].as_u64().unwrap() as usize] == "ana";
            assert_eq!(play["note"], if is_anas { "120000" } else { "60000" });
        }
    }
    let entrants = &desk.run("report log --json").json()["entrants"];
    assert_eq!((&entrants[0]["move_ms"], entrants[1].get("move_ms")), (&json!(120_000), None));
    assert_has!(desk.run(&format!("{run} --move-time jo=none")).ok(), "\njo has no time limit\n");
}

#[test]
fn only_the_bot_with_too_little_time_forfeits() {
    let desk = Desk::new();
    let slow = "fixtures/bots/late.bot sleeps 2";
    let flags = format!("--mode block14 --games 1 {SHORT} --start-time 60s --json");
    for (times, loser) in [("50ms --move-time a=60s", "b"), ("60s --move-time a=50ms", "a")] {
        let summary = desk.run(&format!("match 'a={slow}' 'b={slow}' {flags} --move-time {times}")).json();
        let first = &summary["first_forfeits"][0];
        assert_eq!((&first["name"], &first["detail"]), (&json!(loser), &json!("no reply within 50ms")));
    }
}

#[test]
fn a_name_that_would_do_nothing_is_refused() {
    let desk = desk_with_bots();
    let unknown = "--move-time: no bot is called `anna`. The bots are ana";
    for (command, time, problem) in [
        ("match ana.rhai smart", "anna=2s", unknown),
        ("league cup ana.rhai smart", "anna=2s", unknown),
        ("check ana.rhai", "anna=2s", unknown),
        ("tune ana.rhai --param NTH=0..3", "anna=2s", unknown),
        ("play ana.rhai --mode draw", "anna=2s", unknown),
        (&format!("ask ana.rhai '{POSITION}'"), "anna=2s", unknown),
        ("match ana.rhai expert", "expert=2s", "expert is a built-in, which has no clock"),
        ("match ana.rhai smart", "=2s", "a bot's name goes before the `=`"),
        ("match ana.rhai smart", "ana=2", "a time is a number with a unit"),
    ] {
        assert_has!(desk.run(&format!("{command} --move-time {time} {PATIENT}")).refused(), problem);
    }
    let flags = format!("--skip-broken --games 2 {SHORT} {PATIENT} --move-time gone=2s --move-time jo=2m");
    let ran = desk.run(&format!("tournament ana.rhai ./gone jo.rhai {flags}"));
    assert_has!(ran.stderr, "warning: --move-time: no bot is called `gone`");
    assert_has!(ran.ok(), "jo has 2m for each move");
}

#[test]
fn games_under_other_times_are_not_mixed_unnoticed() {
    let desk = desk_with_bots();
    let run = |flags: &str| desk.run(&format!("match ana.rhai jo.rhai {SHORT} {PATIENT} {flags}"));
    run("--games 2 --log log --move-time ana=2m").ok();
    assert_has!(run("--games 4 --log log --resume").refused(), "played with --move-time ana=2m.");
    // Giving a bot the time that it would have anyway changes nothing.
    run("--games 4 --log log --resume --move-time ana=120s --move-time jo=1m").ok();

    run("--games 4 --shard 1/2 --log one --move-time ana=2m").ok();
    run("--games 4 --shard 2/2 --log two --move-time ana=2m").ok();
    assert_eq!(desk.run("merge one two --log -").ok(), desk.read("log"));
    run("--games 4 --shard 2/2 --log two --force").ok();
    assert_has!(
        desk.run("merge one two --log -").refused(),
        "two was played with no --move-time NAME=TIME, and one with --move-time ana=2m"
    );
    assert_has!(desk.run("report one two").ok(), "differ in the --move-time that ana had for itself");
}

#[test]
fn a_league_remembers_a_bots_time_and_plays_again_only_its_tables() {
    let desk = class(&["ana", "jo", "max"]);
    let step = |flags: &str| {
        let (played, results) = league(&desk, &format!("cup subs/* --games 2 {SHORT} {flags}"));
        let entrants = results["entrants"].as_array().unwrap();
        (played, entrants.iter().find(|it| it["name"] == "ana").map(|it| it["move_ms"].clone()))
    };
    assert_eq!(step(""), (6, Some(Value::Null)));
    for folder in ["cup", "new"] {
        assert_has!(
            desk.run(&format!("league {folder} subs/* --move-time anna=9s")).refused(),
            "no bot is called"
        );
        assert!(!desk.read(&format!("{folder}/league.json")).contains("anna"));
    }
    assert_eq!(step("--move-time ana=50s"), (4, Some(json!(50_000))));
    assert_eq!(step(""), (0, Some(json!(50_000))));
    assert_has!(all_text(&desk, "cup/site"), "ana has 50s for each move");
    // These scripts never ran out of time, so more of it would change no game.
    assert_eq!(step("--move-time ana=55s"), (0, Some(json!(55_000))));
    std::fs::rename(desk.path("subs/ana"), desk.path("ana")).unwrap();
    assert_eq!(step(""), (0, None));
    std::fs::rename(desk.path("ana"), desk.path("subs/ana")).unwrap();
    assert_eq!(step("--move-time ana=default"), (0, Some(Value::Null)));
}

#[test]
fn every_command_that_runs_a_bot_gives_it_its_own_time() {
    let desk = desk_with_bots();
    let times = format!("{PATIENT} --move-time ana=2m");
    let asked = desk.run(&format!("ask ana.rhai jo.rhai '{POSITION}' --effort 10 --json {times}")).json();
    assert_eq!([&asked["bots"][0]["note"], &asked["bots"][1]["note"]], ["120000", "60000"]);

    let table = "play ana.rhai --mode block7 --deals fixtures/deals/known.jsonl --seed 1 --log log";
    desk.feed(&format!("{table} {times}"), "6-6\nresign\nno\n").ok();
    assert_eq!(lines_of_type(&desk.read("log"), "play")[1]["note"], "120000");

    // The command for a miss names one bot, so it must not name the other's time.
    desk.write("positions", format!("{POSITION}; avoid 6-3"));
    let missed = desk.run(&format!("check ana.rhai jo.rhai --positions positions {times}")).stdout;
    let commands = missed.lines().filter(|line| line.contains("dekabes ask"));
    let notes = commands
        .map(|line| desk.paste(&format!("{line} --effort 10 --json")).json()["bots"][0]["note"].take());
    assert_eq!(notes.collect::<Vec<_>>(), ["120000", "60000"]);

    let picky = "const NTH = 1;\nfn choose(turn) { if turn.time_ms != 120000 { throw 1; } turn.legal[NTH % turn.legal.len()] }";
    desk.write("ana.rhai", picky);
    desk.run(&format!("check ana.rhai {times}")).ok();
    let tuned = desk.run(&format!("tune ana.rhai --param NTH=0..3 --games 40 {SHORT} {times}")).ok();
    assert!(!tuned.contains("forfeited"), "{tuned}");
}
