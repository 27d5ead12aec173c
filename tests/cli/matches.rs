//! `match`: seating, repeatability, the log and the summary.

use std::collections::HashSet;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::assert_has;
use crate::support::{Desk, MODES, PATIENT, files_in, lines_of_type};

#[test]
fn a_whole_transcript_in_each_mode() {
    let desk = Desk::new();
    for mode in MODES {
        let transcript =
            desk.transcript(&format!("greedy random --mode {mode} --games 1 --seed 5 --rule target=2"));
        desk.feed("verify -", &transcript).ok();
        insta::assert_snapshot!(mode, transcript);
    }
}

/// A refactor or an optimization leaves this as it is.
#[test]
fn the_fingerprint_of_seeded_games() {
    let desk = Desk::new();
    let house =
        "--rule opener=winner --rule dekabes=distinct_ends --rule team_block=team_total --rule ties=stack";
    let mut hasher = Sha256::new();
    for (mode, rules) in MODES.iter().flat_map(|mode| [(mode, ""), (mode, house)]) {
        let transcript =
            desk.transcript(&format!("random greedy --mode {mode} --games 100 --seed 1804 {rules}"));
        desk.feed("verify -", &transcript).ok();
        hasher.update(transcript);
    }
    insta::assert_snapshot!(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>());
}

#[test]
fn concurrency_changes_no_byte() {
    let desk = Desk::new();
    for bots in ["random greedy --games 1001", "random 'dekabes bot random' --mode three --games 20"] {
        let [one, four] =
            [1, 4].map(|workers| desk.transcript(&format!("{bots} --seed 9 --concurrency {workers}")));
        assert!(one == four, "{bots}");
    }
}

#[test]
fn greedy_plays_the_same_however_it_is_hosted() {
    let desk = Desk::new();
    for mode in ["draw", "teams"] {
        let play = |bot: &str| desk.transcript(&format!("g={bot} random --mode {mode} --games 6 --seed 3"));
        let built_in = play("greedy");
        for bot in ["'dekabes bot greedy'", "scripts/greedy.rhai", "scripts/greedy.rhai --trust-scripts"] {
            assert!(play(bot) == built_in, "{bot} in {mode}");
        }
    }
}

#[test]
fn a_game_is_the_same_alone_and_in_a_run_of_any_length() {
    let desk = Desk::new();
    let play = |flags: &str| desk.transcript(&format!("greedy random --mode cutthroat --seed 8 {flags}"));
    let (long, short, alone) = (play("--games 12"), play("--games 7"), play("--game 7"));
    assert!(long.starts_with(&short));
    assert!(short.ends_with(alone.split_once('\n').unwrap().1));
    assert_eq!(lines_of_type(&alone, "game_start").len(), 1);
}

#[test]
fn a_set_shares_its_deals_and_rotates_the_bots() {
    let desk = Desk::new();
    let first_deals = |flags: &str| {
        let transcript =
            desk.transcript(&format!("greedy random --games 4 --seed 2 --rule max_rounds=1 {flags}"));
        let players: Vec<_> =
            lines_of_type(&transcript, "game_start").iter().map(|it| it["players"][0].clone()).collect();
        assert_eq!(players, ["greedy", "random", "greedy", "random"]);
        lines_of_type(&transcript, "round_start")
    };
    let deals = first_deals("");
    assert!(deals[0] == deals[1] && deals[2] == deals[3] && deals[0] != deals[2]);
    assert_eq!(first_deals("--no-duplicate").into_iter().collect::<HashSet<_>>().len(), 4);
}

#[test]
fn no_copy_sees_a_deal_twice_or_holds_two_seats() {
    for (flags, most_copies) in [
        ("--mode teams", 8),
        ("--mode cutthroat", 16),
        ("--mode three --no-duplicate", 3),
        ("--mode teams --deals fixtures/deals/typed.jsonl", 32),
    ] {
        let desk = Desk::new();
        let bot = crate::protocol::recorder("seen", r#""events":true"#);
        std::fs::create_dir(desk.path("seen")).unwrap();
        let transcript =
            desk.transcript(&format!("{bot} {bot} --games 8 --seed 1 --rule max_rounds=1 {flags}"));
        let deals = lines_of_type(&transcript, "round_start");
        let copies = files_in(desk.path("seen"));
        // Each entrant is also started once before the games.
        assert_eq!(copies.len(), most_copies + 2, "{flags}");
        let mut seats_filled = 0;
        for copy in copies {
            let games = lines_of_type(&std::fs::read_to_string(copy).unwrap(), "game_start");
            let seen: HashSet<_> =
                games.iter().map(|start| &deals[start["game"].as_u64().unwrap() as usize - 1]).collect();
            assert_eq!(seen.len(), games.len(), "{flags}");
            seats_filled += games.len();
        }
        assert_eq!(seats_filled, 8 * deals[0]["hands"].as_array().unwrap().len());
    }
}

#[test]
fn the_json_summary_agrees_with_the_log() {
    let desk = Desk::new();
    let summary =
        desk.run("match a=greedy random --seed 18446744073709551615 --games 51 --json --log g.jsonl").json();
    let log = desk.read("g.jsonl");
    assert_eq!(
        json!([summary["mode"], summary["seed"], summary["games"]]),
        json!(["teams", u64::MAX.to_string(), 51])
    );
    assert_eq!(summary["rounds"], lines_of_type(&log, "round_start").len());
    assert_eq!(summary["decisions"], lines_of_type(&log, "play").len());
    let (starts, ends) = (lines_of_type(&log, "game_start"), lines_of_type(&log, "game_end"));
    let wins = starts
        .iter()
        .zip(&ends)
        .filter(|(start, end)| start["players"][end["winner"].as_u64().unwrap() as usize] == "a");
    let first = &summary["entrants"][0];
    assert_eq!(first["wins"], wins.count());
    assert!(
        first["interval"][0].as_f64() < first["win_rate"].as_f64()
            && first["win_rate"].as_f64() < first["interval"][1].as_f64()
    );
}

#[test]
fn names_come_from_labels_then_ready_then_files() {
    let desk = Desk::new();
    std::fs::copy(desk.path("scripts/greedy.rhai"), desk.path("x=my bot.rhai")).unwrap();
    let bots = r#"GREEDY 'dekabes bot Greedy' 'x=my bot.rhai' 'fixtures/bots/recorder.bot .'"#;
    let transcript = desk.transcript(&format!("{bots} --games 1 --rule max_rounds=1"));
    assert_eq!(
        lines_of_type(&transcript, "game_start")[0]["players"],
        json!(["greedy", "greedy#2", "x=my bot", "recorder"])
    );
}

#[test]
fn an_existing_file_is_never_damaged() {
    let desk = Desk::new();
    desk.write("old.jsonl", "precious");
    assert_has!(desk.run("match greedy random --log old.jsonl").refused(), "add --force");
    desk.run("match greedy false --log old.jsonl --force").refused();
    desk.run("match greedy false --log new.jsonl").refused();
    assert!(desk.read("old.jsonl") == "precious" && !desk.path("new.jsonl").exists());

    desk.run("match greedy random --games 1 --log old.jsonl --force").ok();
    let log = desk.read("old.jsonl");
    assert_has!(
        desk.run("match greedy random --deals old.jsonl --log ./old.jsonl --force").refused(),
        "has another use"
    );
    assert_eq!(desk.read("old.jsonl"), log);
    desk.run("verify old.jsonl").ok();
}

#[test]
fn the_summary_says_who_is_stronger() {
    let summary =
        Desk::new().run(&format!("match scripts/blocker.rhai random --games 100 --seed 1 {PATIENT}")).ok();
    assert_has!(summary, "blocker is stronger than random");
}

#[test]
#[ignore = "needs python3"]
fn the_python_starter_plays_as_greedy_does() {
    let desk = Desk::new();
    let play = |bot: &str| desk.transcript(&format!("scripts/blocker.rhai {bot} --games 10 --seed 4"));
    assert!(play("'python3 scripts/starters/bot.py'") == play("bot=greedy"));
    assert!(play("scripts/starters/bot.py") == play("bot=greedy"));
}

#[test]
fn the_command_that_replays_a_forfeit_keeps_only_what_decides_that_game() {
    let desk = Desk::new();
    desk.write("-quits.rhai", "fn choose(turn) { throw 1 }");
    let flags = "--csv=a.csv --mode=draw --sprt -5,5 --alpha 0.1 --concurrency 2 --rule target=1 --log a.jsonl --json";
    let summary =
        desk.run(&format!("match {flags} --games 2 --seed 7 {PATIENT} -- greedy -quits.rhai")).json();
    let command = summary["first_forfeits"][0]["replay_command"].as_str().unwrap();
    let rule = if cfg!(windows) { "target=1" } else { "'target=1'" };
    let script = if cfg!(windows) { "\"-quits.rhai\"" } else { "-quits.rhai" };
    let kept = format!("--mode draw --rule {rule} --games 2 {PATIENT} --seed 7 --game 1");
    assert_eq!(command, format!("dekabes match {kept} -- greedy {script}"));
    assert_has!(desk.paste(command).ok(), "first script_error, in game 1");
}
