//! `dekabes ask`.

use serde_json::{Value, json};

use crate::assert_has;
use crate::support::{Desk, MODES, PATIENT, files_in, parse_lines};

const POSITION: &str = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass";

fn recorder(desk: &Desk, folder: &str) -> String {
    std::fs::create_dir(desk.path(folder)).unwrap();
    format!("rec={}", crate::protocol::recorder(folder, r#""events":true"#))
}

/// All that the copy which was sent the most was sent.
fn recorded(desk: &Desk, folder: &str) -> Vec<Value> {
    let copies = files_in(desk.path(folder)).into_iter();
    copies.map(|file| parse_lines(&std::fs::read_to_string(file).unwrap())).max_by_key(Vec::len).unwrap()
}

#[test]
fn bots_are_shown_side_by_side_with_all_their_prints() {
    let desk = Desk::new();
    desk.write("last.rhai", "fn choose(turn) { for n in 0..30 { print(`line ${n}`) } turn.legal[-1] }");
    for hosting in ["", "--trust-scripts"] {
        let text = desk.run(&format!("ask last.rhai greedy greedy '{POSITION}' {PATIENT} {hosting}")).ok();
        assert_has!(text, "left 2 ◀ [2|6][6|6] ▶ 6 right");
        assert_has!(text, format!("\n{POSITION}\n\nlast plays 2-0 left\n  | line 0\n"));
        assert_has!(text, "  | line 29\ngreedy plays 6-3 right\ngreedy#2 plays 6-3 right\n");
        let row = |start: &str| text.lines().find(|line| line.trim().starts_with(start)).unwrap();
        assert!(row("6-3 right").ends_with("<- greedy, greedy#2") && row("2-0 left").ends_with("<- last"));
    }
    let answer = desk.run(&format!("ask last.rhai greedy '{POSITION}' {PATIENT} --json")).json();
    assert_eq!((&answer["position"], &answer["turn"]["time_ms"]), (&json!(POSITION), &json!(60_000)));
    assert_eq!(answer["move"], json!({"tile": [2, 0], "end": "left"}));
    assert_eq!(answer["bots"][1]["move"], json!({"tile": [6, 3], "end": "right"}));
    assert_eq!(answer["ranking"].as_array().unwrap().len(), 3);
}

#[test]
fn a_turn_from_a_log_is_sent_as_it_was_with_its_rounds_events() {
    for mode in MODES {
        let desk = Desk::new();
        let bot = recorder(&desk, "match");
        let table = format!("--mode {mode} --games 1 --seed 4 --rule max_rounds=2");
        desk.run(&format!("match {bot} greedy {table} {PATIENT} --log games.jsonl")).ok();
        let real = recorded(&desk, "match");
        let end = real.iter().rposition(|line| line["type"] == "turn").unwrap();
        let start = real[..end].iter().rposition(|line| line["type"] == "round_start").unwrap();
        let mut expected: Vec<&Value> =
            real[start..end].iter().filter(|line| line["type"] != "turn").collect();
        let turn = &real[end];
        expected.push(turn);

        let place =
            format!("--game 1 --round {} --turn {} --seat {}", turn["round"], turn["id"], turn["seat"]);
        let bot = recorder(&desk, "ask");
        let answer =
            desk.run(&format!("ask {bot} --from games.jsonl {place} {PATIENT} --effort 10 --json")).json();
        assert_eq!(&answer["turn"], turn);
        let sent = recorded(&desk, "ask");
        assert_eq!((&sent[1]["type"], &sent[1]["seat"]), (&json!("game_start"), &turn["seat"]));
        assert!(sent[1].get("seed").is_none());
        assert_eq!(Vec::from_iter(&sent[2..]), expected);
    }
}

#[test]
fn the_numbers_and_the_ranking_are_those_of_review() {
    let desk = Desk::new();
    desk.run("match greedy random --mode block7 --games 2 --seed 1 --rule max_rounds=2 --log games.jsonl")
        .ok();
    let players = &crate::support::lines_of_type(&desk.read("games.jsonl"), "game_start")[1]["players"];
    let seat = usize::from(players[1] == "random");
    let review = desk.run(&format!("review games.jsonl --game 2 --seat {seat} --effort 10 --json")).json();
    assert!(!review["choices"].as_array().unwrap().is_empty());
    for choice in review["choices"].as_array().unwrap() {
        let place = format!("--game 2 --round {} --turn {}", choice["round"], choice["turn"]);
        let answer = desk.run(&format!("ask random --from games.jsonl {place} --effort 10 --json")).json();
        assert_eq!((&answer["move"], &answer["ranking"]), (&choice["played"], &choice["moves"]));
    }
    let ask = |place: &str| desk.run(&format!("ask smart --from games.jsonl {place}"));
    assert_has!(ask("--turn 1").ok(), "For another seat's turn 1, add --seat 1.");
    assert_has!(
        ask("--round 1 --turn 99").refused(),
        "round 1 of game 1 has no turn 99: those run from 1 to"
    );
    assert_has!(ask("--round 9 --turn 1").refused(), "game 1 has no round 9");
    assert_has!(ask("--game 9 --turn 1").refused(), "has no game 9");
    assert_has!(ask("--round 1").refused(), "--turn");
}

#[test]
fn a_forfeit_is_explained_and_the_other_bots_still_answer() {
    let desk = Desk::new();
    let ran = desk.run(&format!("ask 'fixtures/bots/illegal.bot lacks' greedy '{POSITION}' {PATIENT}"));
    assert_eq!(ran.code, 1);
    assert_has!(ran.stdout, "illegal forfeits (illegal_move): 0-0 is not in the hand");
    assert_has!(ran.stdout, "greedy plays 6-3 right");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let desk = Desk::new();
    assert_has!(desk.run("ask smart teams").refused(), "in quotes");
    assert_has!(desk.run(&format!("ask '{POSITION}'")).refused(), "name a bot");
    assert_has!(desk.run("ask smart 'teams; hand 6-6'").refused(), "`hand` has 1 tile");
    assert_has!(desk.run(&format!("ask ./missing '{POSITION}'")).refused(), "missing");
}
