//! `replay`, as text and as a page.

use serde_json::Value;

use crate::assert_has;
use crate::notes::{HOSTILE as HOSTILE_NOTE, program};
#[cfg(unix)]
use crate::support::files_in;
use crate::support::{Desk, MODES, PROJECT, lines_of_type};

const HOSTILE: &str = r#"</script><img src=x onerror=alert(1)>/*SCRIPT*/\u001b[2J"#;

fn hostile_game(desk: &Desk) -> String {
    let game = desk.read("fixtures/cases/legal/forfeit-game-goes-on.jsonl");
    game.replacen(r#""a""#, &format!("\"{HOSTILE}\""), 1).replace("exit status 1", HOSTILE)
}

fn data_of(page: &str) -> Value {
    let json = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_story_explains_each_ruling() {
    let desk = Desk::new();
    let stories = ["dekabes-at-stake-two", "forfeit-ends-a-streak", "house-winner-opens", "house-team-total"]
        .map(|case| {
            let story = desk.run(&format!("replay fixtures/cases/legal/{case}.jsonl")).ok();
            story
                .lines()
                .filter(|line| !line.contains(", leaving ") && !line.contains(" passes,"))
                .collect::<Vec<_>>()
                .join("\n")
        });
    insta::assert_snapshot!(stories.join("\n\n====\n"));
}

#[test]
fn one_seats_story_has_no_other_hand_or_draw() {
    let desk = Desk::new();
    insta::assert_snapshot!(
        desk.run("replay fixtures/cases/legal/boneyard-emptied-then-pass.jsonl --round 1 --seat 1").ok()
    );
    assert_has!(desk.run("replay fixtures/cases/legal/two-ties.jsonl --round 9").refused(), "has no round 9");
}

#[test]
fn a_page_and_a_story_name_every_house_rule() {
    let desk = Desk::new();
    let log = desk.transcript("greedy random --games 1 --rule target=1 --rule max_rounds=1000");
    let page = data_of(&desk.feed("replay - --html -", &log).ok());
    assert_eq!(page["games"][0]["rules"].to_string(), r#"["a streak of 1 wins","rounds: at most 1000"]"#);
    assert_has!(desk.feed("replay -", &log).ok(), "target=1, max_rounds=1000)");
}

#[test]
fn one_seats_page_has_no_other_hand_or_draw() {
    let desk = Desk::new();
    let page = desk.run("replay fixtures/cases/legal/plain-draw.jsonl --seat 1 --html -").ok();
    let mut draws = [0, 0];
    for round in data_of(&page)["games"][0]["rounds"].as_array().unwrap() {
        assert!(
            round["hands"][0].as_array().unwrap().iter().all(Value::is_null)
                && round["hands"][1][0].is_array()
        );
        for draw in round["steps"].as_array().unwrap().iter().filter(|step| step["type"] == "draw") {
            assert_eq!(draw["tile"].is_null(), draw["seat"] == 0);
            assert_has!(draw["text"], "draws a tile");
            draws[usize::from(draw["seat"] == 1)] += 1;
        }
    }
    assert!(draws[0] > 0 && draws[1] > 0);
}

#[test]
fn only_the_full_view_has_the_cause_of_a_forfeit() {
    let desk = Desk::new();
    for flags in ["", "--html -"] {
        let replay = format!("replay fixtures/cases/legal/forfeit-game-goes-on.jsonl {flags}");
        assert_has!(desk.run(&replay).ok(), "exit status 1");
        assert!(!desk.run(&format!("{replay} --seat 0")).ok().contains("exit status 1"));
    }
}

#[test]
fn a_name_does_not_change_what_is_said() {
    let desk = Desk::new();
    let game = desk.transcript("NAME=greedy random --mode draw --games 1 --seed 1 --rule target=1");
    let named = |name: &str| game.replace("NAME", name).replace("random", &format!("{name}2"));
    let text = |name: &str| {
        let page = data_of(&desk.feed("replay - --html -", named(name)).ok());
        page["games"][0]["rounds"].to_string()
    };
    for name in ["you", " spaced"] {
        assert_eq!(text(name), text("NAME").replace("NAME", name));
    }
}

#[test]
fn names_and_details_stay_text() {
    let desk = Desk::new();
    let story = desk.feed("replay -", hostile_game(&desk)).ok();
    assert!(story.contains(r"\u{1b}[2J") && !story.contains('\x1b'));
    let page = desk.feed("replay - --html -", hostile_game(&desk)).ok();
    assert!(!page.contains("<img src=x"));
    assert_has!(data_of(&page)["games"][0]["players"][0], "</script><img src=x onerror=alert(1)>/*SCRIPT*/");
}

#[test]
fn a_long_log_says_how_much_of_it_the_page_holds() {
    let desk = Desk::new();
    desk.run("match greedy random --games 25 --log g.jsonl").ok();
    for _ in 0..2 {
        assert_has!(desk.run("replay g.jsonl --html out.html").stderr, "the first 20 of the log's 25 games");
    }
    assert_eq!(data_of(&desk.read("out.html"))["games"].as_array().unwrap().len(), 20);
    desk.write("mine.html", "<!doctype html>\nmy own page");
    desk.run("replay g.jsonl --html mine.html").refused();
    desk.run("replay g.jsonl --html g.jsonl --force").refused();
}

#[test]
fn game_and_games_and_round_pick_what_the_page_holds() {
    let desk = Desk::new();
    desk.run("match greedy random --games 25 --log g.jsonl").ok();
    let held = |flags: &str| -> Vec<(Value, usize)> {
        let page = data_of(&desk.run(&format!("replay g.jsonl --html - {flags}")).ok());
        let games = page["games"].as_array().unwrap().iter();
        games.map(|game| (game["number"].clone(), game["rounds"].as_array().unwrap().len())).collect()
    };
    assert_has!(desk.run("replay g.jsonl --html -").stderr, "--games");
    assert_eq!(held("--round 2"), [(1.into(), 1)]);
    assert_eq!(held("--round 2 --games 2"), [(1.into(), 1), (2.into(), 1)]);
    assert_eq!(held("--game 24 --games 5 --round 1"), [(24.into(), 1), (25.into(), 1)]);
}

#[test]
fn a_torn_last_game_is_left_out_with_a_note() {
    let desk = Desk::new();
    let log = desk.run("match greedy random --games 3 --seed 1 --log -").ok();
    let last_line = log.trim_end().rfind('\n').unwrap() + 1;
    for end in [last_line, last_line + 5] {
        let page = data_of(&desk.feed("replay - --html -", &log[..end]).ok());
        assert_eq!(page["games"].as_array().unwrap().len(), 2);
        assert_has!(page["note"], "last game");
        assert_has!(desk.feed("replay - --game 3 --html -", &log[..end]).refused(), "is cut short");
    }
}

#[test]
#[cfg(unix)]
fn a_page_is_written_whole_or_not_at_all() {
    let desk = Desk::new();
    let log = desk.run("match greedy random --games 2 --seed 1 --log -").ok();
    desk.write("g.jsonl", &log);
    desk.write("damaged.jsonl", log.replace(r#"{"type":"game_end""#, "{"));
    desk.write("pages/old.html", "");
    desk.run_shell("chmod 640 pages/old.html; exec dekabes replay g.jsonl --game 2 --html pages/old.html")
        .ok();
    assert_has!(desk.run_shell("ls -l pages/old.html").ok(), "-rw-r-----");
    let old = desk.read("pages/old.html");
    for out in ["pages/old.html", "pages/new.html"] {
        assert_has!(desk.run(&format!("replay damaged.jsonl --html {out}")).refused(), "damaged.jsonl:");
        let full = desk.run_shell(&format!("ulimit -f 8; exec dekabes replay g.jsonl --html {out}"));
        assert_eq!((full.code, full.stderr), (1, format!("error: cannot write {out}: File too large\n")));
    }
    assert!(files_in(desk.path("pages")).len() == 1 && desk.read("pages/old.html") == old);
}

#[test]
#[cfg(target_os = "linux")]
fn one_long_game_needs_under_four_times_its_pages_size_in_memory() {
    let desk = Desk::new();
    let rules = "--mode cutthroat --rule target=20 --rule max_rounds=3000";
    desk.run(&format!("match greedy greedy {rules} --games 1 --seed 1 --log g.jsonl")).ok();
    desk.run_shell("ulimit -d 40000; exec dekabes replay g.jsonl --html out.html").ok();
    assert!(desk.path("out.html").metadata().unwrap().len() > 10_240_000);
}

#[test]
#[ignore = "needs node, playwright-core, axe-core and Chromium"]
fn the_page_works_in_a_browser() {
    let desk = Desk::new();
    for mode in MODES {
        let log =
            desk.transcript(&format!("greedy random --mode {mode} --games 2 --seed 1 --rule max_rounds=2"));
        assert_eq!(lines_of_type(&log, "game_end").len(), 2);
        desk.feed(&format!("replay - --html {mode}.html"), log).ok();
    }
    desk.feed(
        "replay - --html illegal.html",
        desk.transcript("'fixtures/bots/illegal.bot lacks' greedy --mode three --games 1 --seed 1"),
    )
    .ok();
    assert_has!(desk.read("illegal.html"), "legal:");
    desk.write_executable("notes", program(&HOSTILE_NOTE.replace("Round 9.", &"Long words. ".repeat(200))));
    let log = desk.transcript("./notes greedy --games 1 --seed 1 --rule max_rounds=1");
    desk.feed("replay - --html notes.html", log).ok();
    desk.feed("replay - --html hostile.html", hostile_game(&desk)).ok();
    desk.run("replay fixtures/cases/legal/boneyard-emptied-then-pass.jsonl --seat 1 --html seat.html").ok();
    desk.run_shell(&format!("node '{PROJECT}/tests/page/check.js' *.html")).ok();
}
