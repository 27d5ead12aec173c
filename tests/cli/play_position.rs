//! `play --position`, and the REPL's `position`.

use crate::assert_has;
use crate::support::{Desk, slashed};

const LINE: &str = "draw; hand 5-4 4-0 3-1 2-2 2-1 0-0; moves 6-6 6-1 draw draw 6-5; opener 1; streaks 0 2";

fn play(desk: &Desk, line: &str, flags: &str, typed: &str) -> String {
    desk.feed(&format!("play --position '{line}' {flags}"), typed).ok()
}

#[test]
fn the_person_starts_at_the_position_in_the_seat_that_must_play() {
    for line in [
        LINE,
        "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass; streaks 3 0; stake 2; rule target=6",
        "three; hand 6-3 5-5 4-4 4-1 4-0 3-2 2-0 1-1 1-0; opener 2; streaks 0 0 1; rule opener=winner",
    ] {
        let screen = play(&Desk::new(), line, "", "position\nhint\nundo\n");
        assert_has!(screen, format!("> position\n{line}\n> hint\n"));
        assert_has!(screen, format!("\n{line}\n> undo"));
        assert_has!(screen, "You have not played yet.");
    }
}

#[test]
fn the_seed_picks_the_unseen_tiles_and_the_bots_follow_the_person() {
    let save = |seed: u32| {
        let desk = Desk::new();
        let line = "cutthroat; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2";
        play(&desk, line, &format!("greedy random --seed {seed}"), "");
        serde_json::from_str::<serde_json::Value>(&desk.read("data/dekabes/saves/1.json")).unwrap()
    };
    assert_eq!(save(1)["events"][0]["players"], serde_json::json!(["random", "smart", "human", "greedy"]));
    assert_eq!(save(1)["deals"], save(1)["deals"]);
    assert_ne!(save(1)["deals"], save(2)["deals"]);
}

#[test]
fn undo_and_resume_come_back_to_the_position_with_its_streaks() {
    let desk = Desk::new();
    play(&desk, LINE, "greedy --seed 1", "54\n");
    assert_has!(desk.read("data/dekabes/saves/1.json"), r#""format":2"#);
    for resume in ["play --resume", "play --resume fixtures/released/save-2.json"] {
        let screen = desk.feed(resume, "undo\nposition\nscore\nundo\n").ok();
        for part in [LINE, "Round 2, stake 1.", "greedy: 2", "You have not played yet."] {
            assert_has!(screen, part);
        }
    }
    desk.feed("play --seed 1", "save plain.json\n").ok();
    assert_has!(desk.read("plain.json"), r#""format":2"#);
}

#[test]
fn the_game_goes_on_from_the_streaks_and_is_kept_apart_from_transcripts() {
    let (desk, line) =
        (Desk::new(), "block7; hand 6-1; moves 6-6 pass 6-5 pass 5-5 pass 5-4 pass 4-4 pass 6-4l pass");
    let screen = play(&desk, &format!("{line}; streaks 3 0"), "--seed 1", "61\nreview\nyes\n");
    for part in ["the game after", "0 real choices", "from-positions/1.json"] {
        assert_has!(slashed(&screen), part);
    }
    assert_has!(desk.read("data/dekabes/saves/2.json"), r#""game":2,"position":"block7; hand 6-1;"#);
    assert_has!(desk.run("review data/dekabes/from-positions/1.json").refused(), "started from a position");
    assert_has!(desk.feed("play --resume data/dekabes/from-positions/1.json", "no\n").ok(), "the game after");
    assert_has!(desk.run("review").refused(), "name a transcript");
    assert_has!(play(&desk, line, "--seed 1", "61\nscore\n"), "Round 2, stake 1.");
}

#[test]
fn what_cannot_go_with_a_position_is_refused() {
    let desk = Desk::new();
    for (flags, message) in [
        ("--mode teams", "the position is in draw"),
        ("--rule target=6", "differs from the position's rules"),
        ("--log g.jsonl", "holds only whole games"),
        ("smart smart", "draw has 2 seats"),
    ] {
        assert_has!(desk.run(&format!("play --position '{LINE}' {flags}")).refused(), message);
    }
    play(&desk, LINE, "--mode draw --rule target=4", "");
    assert_has!(desk.run("play --resume --log g.jsonl").refused(), "holds only whole games");
    assert_has!(desk.run("play --position 'teams; hand 6-6'").refused(), "--position: `hand` has 1 tile");
    desk.write("bad.json", desk.read("fixtures/released/save-2.json").replace("4-0 3-1", "4-0 3-3"));
    assert_has!(desk.run("play --resume bad.json").refused(), "its position does not agree");
}
