//! `review` over whole logs, and the positions that it and a forfeit's report print.

use dekabes::Turn;
use serde_json::Value;

use crate::assert_has;
use crate::support::{Desk, PATIENT};

fn log(desk: &Desk, name: &str, arguments: &str) {
    desk.run(&format!("match {arguments} --rule max_rounds=2 {PATIENT} --log {name}")).ok();
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_bots_review_covers_every_seat_and_game_and_its_tables_add_up() {
    let desk = Desk::new();
    log(&desk, "a.jsonl.zst", "random smart --games 2 --seed 1");
    log(&desk, "b.jsonl", "smart random --games 2 --seed 2");
    let review = desk.run("review a.jsonl.zst b.jsonl --bot random --effort 10 --json").json();
    assert_eq!((&review["games"], &review["games_in_logs"]), (&4.into(), &4.into()));
    let mut choices = 0;
    for (file, game, seat) in
        ["a.jsonl.zst", "b.jsonl"].iter().flat_map(|file| (0..8).map(move |it| (file, it / 4 + 1, it % 4)))
    {
        let one = desk.run(&format!("review {file} --game {game} --seat {seat} --effort 10 --json")).json();
        choices += if one["name"] == "random" { one["choices"].as_array().unwrap().len() } else { 0 };
    }
    assert_eq!(review["choices"], choices);
    for table in ["by_tiles_in_hand", "by_kind"] {
        for field in ["choices", "mistakes", "total_loss"] {
            let sum: f64 = review[table].as_array().unwrap().iter().map(|row| number(&row[field])).sum();
            assert!((sum - number(&review[field])).abs() < 1e-9, "{table} {field}");
        }
    }
}

#[test]
fn a_sample_is_stated_and_depends_on_the_seed_but_not_on_the_concurrency() {
    let desk = Desk::new();
    log(&desk, "g.jsonl", "random smart --mode block7 --games 300 --seed 1");
    let review = |flags: &str| desk.run(&format!("review g.jsonl --bot random --effort 10 {flags}")).ok();
    let text = review("--games 12 --concurrency 1");
    assert_has!(text, "random: 12 of 300 games");
    assert_eq!(review("--games 12 --concurrency 5"), text);
    assert_ne!(
        review("--games 12 --seed 1").split_once("Loss").unwrap().1,
        text.split_once("Loss").unwrap().1
    );
    let json: Value = serde_json::from_str(&review("--games 60 --json")).unwrap();
    let games = || json["worst"].as_array().unwrap().iter().map(|it| number(&it["game"]));
    assert!(games().any(|game| game < 100.0) && games().any(|game| game > 200.0));
}

#[test]
fn random_loses_and_the_expert_does_not() {
    let desk = Desk::new();
    log(&desk, "g.jsonl", "random expert:20 --mode block7 --games 60 --seed 1");
    let interval = |bot: &str| {
        let review = desk.run(&format!("review g.jsonl --bot {bot} --effort 10 --json")).json();
        [0, 1].map(|bound| number(&review["interval"][bound]))
    };
    let ([low, high], random) = (interval("expert:20"), interval("random"));
    assert!(low < 0.0002 && high < random[0], "{low} {high} {random:?}");
}

#[test]
fn saved_mistakes_are_positions_and_replace_only_their_own_kind_of_file() {
    let desk = Desk::new();
    log(&desk, "g.jsonl", "random smart --mode draw --games 6 --seed 1");
    let review = |flags: &str| desk.run(&format!("review g.jsonl --bot random --effort 10 {flags}"));
    let json = review("--save-mistakes m.txt --json").json();
    let saved = desk.read("m.txt");
    let lines: Vec<&str> = saved.lines().filter(|line| line.starts_with("draw;")).collect();
    assert!(lines.len() > 1 && json["mistakes"] == lines.len(), "{saved}");
    for (line, mistake) in lines.iter().zip(json["worst"].as_array().unwrap()) {
        assert!(line.starts_with(mistake["position"].as_str().unwrap()), "{line}");
        assert!(line.contains("; best ") && line.contains("; avoid ") && Turn::from_position(line).is_ok());
    }
    assert_has!(review("--save-mistakes m.txt").ok(), json["worst"][0]["position"].as_str().unwrap());
    assert_eq!(desk.read("m.txt"), saved);
    desk.write("notes.txt", "mine");
    assert_has!(review("--save-mistakes notes.txt").refused(), "add --force");
    assert_has!(review("--save-mistakes g.jsonl --force").refused(), "has another use for g.jsonl");
    assert_eq!(desk.read("notes.txt"), "mine");
    desk.run("verify g.jsonl").ok();
}

#[test]
fn bad_requests_are_explained() {
    let desk = Desk::new();
    log(&desk, "g.jsonl", "random smart --games 2 --seed 1");
    for (arguments, message) in [
        ("g.jsonl --bot smrat", "`smrat` is in no game; the players are random and smart"),
        ("g.jsonl --bot smart --game 3", "there is no game 3"),
        ("g.jsonl ./g.jsonl --bot smart", "is named twice"),
        ("g.jsonl g.jsonl", "name a player with --bot"),
        ("g.jsonl --bot smart --save-mistakes -", "needs a file"),
    ] {
        assert_has!(desk.run(&format!("review {arguments}")).refused(), message);
    }
}

#[test]
fn the_one_person_is_reviewed_unless_a_seat_is_named() {
    for (players, seat) in [("smart human", 1), ("greedy smart ana=human", 2)] {
        let desk = Desk::new();
        desk.feed(&format!("play {players} --seed 1"), "resign\nno\n").ok();
        assert_eq!(desk.run("review --effort 10 --json").json()["seat"], seat, "{players}");
        assert_eq!(desk.run("review --effort 10 --json --seat 0").json()["seat"], 0);
    }
    let desk = Desk::new();
    log(&desk, "g.jsonl", "smart mine=greedy --mode draw --games 1 --no-duplicate --seed 1");
    assert_eq!(desk.run("review g.jsonl --effort 10 --json").json()["seat"], 0);
}

#[test]
fn a_forfeit_has_its_position_in_a_match_in_a_report_and_in_check() {
    let desk = Desk::new();
    desk.write("bad.rhai", r#"fn choose(turn) { if turn.hand.len() < 6 { throw "no" } turn.legal[0] }"#);
    let flags = format!("bad.rhai smart --games 2 --seed 1 {PATIENT}");
    let summary: Value =
        serde_json::from_str(&desk.run(&format!("match {flags} --log g.jsonl --json")).stdout).unwrap();
    let position = summary["first_forfeits"][0]["position"].as_str().unwrap();
    assert_eq!(Turn::from_position(position).unwrap().hand().len(), 5);
    assert_has!(desk.run(&format!("match {flags}")).stdout, format!("position: {position}\n"));
    assert_has!(desk.run("report g.jsonl").stdout, format!("position: {position}\n"));
    assert_has!(desk.run(&format!("check bad.rhai {PATIENT}")).stdout, "at:     draw; hand ");
}
