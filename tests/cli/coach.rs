//! Hints, reviews, retries and `play --stats`.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::assert_has;
use crate::play::greedy_game;
use crate::support::{Desk, Ran, files_in};

const TABLE: &str = "--seed 2 --rule target=1";

fn accuracy(desk: &Desk, file: &str) -> String {
    format!("{:.0}%", 100.0 * desk.run(&format!("review {file} --json")).json()["accuracy"].as_f64().unwrap())
}

#[test]
fn a_hint_leads_with_the_rounds_chance_and_gives_a_reason() {
    let position = "block7; hand 55 52 41 11 10; moves 66 pass 65 pass";
    let screen = Desk::new().feed(&format!("play --position '{position}'"), "hint\n").ok();
    let [line, hand, hint] = screen.split_once("> hint\n").unwrap().1.splitn(3, '\n').collect::<Vec<_>>()[..]
    else {
        panic!("{screen}")
    };
    assert!(line.contains("*left 5*") && hand.contains("*[5|5]  [5|2]"), "{screen}");
    let hint = hint.replace("\n  ", " ");
    assert!(hint.split(' ').next().unwrap().ends_with('%'), "{hint}");
    assert_has!(
        hint,
        "to win the round with 5-5 left. The next seat has passed on 5 and 6, and must pass again."
    );
}

#[test]
fn a_review_grades_each_mistake_by_its_loss_and_offers_a_command_that_works() {
    let desk = Desk::new();
    desk.run("match human=random smart --mode block7 --games 1 --seed 2 --log g").ok();
    let (text, json) =
        (desk.run("review g --effort 30").ok(), desk.run("review g --effort 30 --json").json());
    let mistakes: Vec<&Value> =
        json["choices"].as_array().unwrap().iter().filter(|it| it["mistake"] == true).collect();
    for (number, mistake) in (1..).zip(&mistakes) {
        let grade = match mistake["loss"].as_f64().unwrap() {
            ..0.02 => "Inaccuracy",
            ..0.08 => "Mistake",
            _ => "Blunder",
        };
        assert_has!(
            text,
            format!("{number}. {grade} in round {}, turn {}\n──", mistake["round"], mistake["turn"])
        );
    }
    assert!(mistakes.first().unwrap()["grade"] != mistakes.last().unwrap()["grade"], "{text}");
    assert_has!(text, format!("Accuracy: {:.0}%.", 100.0 * json["accuracy"].as_f64().unwrap()));
    let command = text.lines().find(|line| line.contains("dekabes play")).unwrap();
    assert_has!(
        Ran::fed(&mut desk.pasted(command), "position\n").ok(),
        mistakes[0]["position"].as_str().unwrap()
    );
}

#[test]
fn a_retry_plays_from_the_mistake_and_leaves_the_game_as_it_was() {
    let desk = Desk::new();
    let (log, moves) = greedy_game(&desk, "teams", TABLE);
    let typed = format!("{}retry\nreview\nretry 9\nretry 1\nposition\nquit\nno\n", moves.concat());
    let screen = desk.feed(&format!("play {TABLE}"), typed).ok();
    let (before, retry) = screen.split_once("You play this round on").unwrap();
    assert!(before.contains("`review` first") && before.contains("There is no such number"), "{before}");
    let position = retry.lines().find(|line| line.starts_with("teams;")).unwrap();
    assert_has!(before, format!("{position}\nTo try it again: `retry 1`"));
    assert_has!(retry, "Back to your game.\n\nAnother game?");
    assert!(
        desk.read("data/dekabes/games/1.jsonl") == log
            && files_in(desk.path("data/dekabes/saves")).is_empty()
    );
}

#[test]
fn stats_add_up_the_games_that_are_kept() {
    let desk = Desk::new();
    assert_has!(desk.run("play --stats").ok(), "No finished game");
    let (_, moves) = greedy_game(&desk, "teams", TABLE);
    desk.feed(&format!("play {TABLE}"), moves.concat()).ok();
    desk.feed("play scripts/greedy.rhai ana=human --mode draw --move-time 60s", "resign\n").ok();
    desk.feed("play ana=human jo=human --mode draw", "resign\n").ok();
    desk.write("data/dekabes/games/torn.jsonl", "{");
    let ran = desk.run("play --stats");
    assert_has!(ran.stderr, "torn.jsonl");
    let (stats, accuracy) = (ran.ok(), accuracy(&desk, "data/dekabes/games/1.jsonl"));
    let rows: Vec<String> =
        stats.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let is_won = desk.read("data/dekabes/games/1.jsonl").contains(r#""game_end","winner":0"#);
    let (outcome, won, share) = if is_won { ("won", 1, "100%") } else { ("lost", 0, "0%") };
    for row in [
        format!("1.jsonl teams smart {outcome} {won}-{} {accuracy}", 1 - won),
        "2.jsonl draw greedy forfeited 0-0 -".to_owned(),
        format!("smart 1 {won} {share} {accuracy}"),
        "draw 1 0 0% -".to_owned(),
        format!("In all: {won} won of 2 games. Accuracy: {accuracy}"),
        "no single seat of yours: 1".to_owned(),
    ] {
        assert!(rows.iter().any(|it| it.ends_with(&row)), "no `{row}` in:\n{stats}");
    }
    // The second time, the accuracy comes from the cache.
    assert_eq!(desk.run("play --stats").ok(), stats);
    assert_has!(desk.run("review data/dekabes/games/2.jsonl").ok(), "seat 1 (ana)");
}

#[test]
fn a_released_list_of_seats_still_opens() {
    let desk = Desk::new();
    desk.write("data/dekabes/games/1.jsonl", desk.read("fixtures/cases/legal/two-ties.jsonl"));
    desk.write("data/dekabes/people/1.json", desk.read("fixtures/released/people-1.json"));
    assert_eq!(desk.run("review --effort 10 --json").json()["seat"], 1);
}

#[test]
fn a_copy_of_the_folder_has_the_same_dates_and_the_same_newest_game() {
    let desk = Desk::new();
    desk.feed("play greedy human --mode draw", "resign\n").ok();
    // The first release recorded no date.
    desk.write("data/dekabes/people/1.json", desk.read("fixtures/released/people-1.json"));
    let set_date = |name: &str, days: u64| {
        let file = std::fs::File::options()
            .write(true)
            .open(desk.path(&format!("data/dekabes/games/{name}.jsonl")))
            .unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(days * 86_400)).unwrap();
    };
    set_date("1", 365);
    desk.feed("play ana=human --mode draw", "resign\n").ok();
    set_date("1", 3);
    set_date("2", 2);
    let stats = desk.run("play --stats").ok();
    assert!(stats.contains("1971-01-01  1.jsonl") && !stats.contains("1970"), "{stats}");
    assert_has!(desk.run("replay").ok(), "ana resigns");
}
