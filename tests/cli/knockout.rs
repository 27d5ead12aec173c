//! `tournament --knockout`.

use serde_json::{Value, json};

use crate::assert_has;
use crate::support::{Desk, PATIENT, lines_of_type, standings};

const FIELD: &str = "tournament smart greedy a=random b=random c=greedy --knockout --first-to 3 --seed 2";

#[test]
fn it_draws_its_bracket_and_names_a_champion() {
    let desk = Desk::new();
    let text = desk.run(&format!("{FIELD} --log log --html page.html")).ok();
    let (bracket, _) = text.split_once("\nbot ").unwrap();
    insta::assert_snapshot!(format!("{bracket}\n{}", text.lines().last().unwrap()));
    assert_has!(desk.read("page.html"), "<h3>Final</h3>");
    let summary = standings(desk.run(&format!("{FIELD} --json --concurrency 3")).json());
    assert_eq!(summary["champion"], summary["bracket"][2][0]["winner"]);
    assert_eq!(desk.run("report log --json").json(), summary);
    desk.run("verify log").ok();
    for set in lines_of_type(&desk.read("log"), "game_start").chunks(2) {
        assert_eq!((&set[0]["set"], &set[0]["players"][0]), (&set[1]["set"], &set[1]["players"][1]));
    }
}

#[test]
fn a_match_between_twins_or_with_no_winners_still_ends() {
    let desk = Desk::new();
    for (flags, decision) in
        [("a=greedy b=greedy", "seeding"), ("a=smart b=random --rule max_rounds=1", "points")]
    {
        let summary = desk.run(&format!("tournament {flags} --knockout --first-to 2 --seed 1 --json")).json();
        assert_eq!((&summary["champion"], &summary["games"]), (&json!("a"), &json!(24)));
        assert_eq!(summary["bracket"][0][0]["decided_by"], decision);
    }
}

#[test]
fn it_resumes_from_any_point_and_plays_one_game_alone() {
    let desk = Desk::new();
    desk.write("bot.rhai", crate::folders::FIRST_MOVE);
    let run = format!("{FIELD} bot.rhai {PATIENT}");
    let (whole, log) = (standings(desk.run(&format!("{run} --log whole --json")).json()), desk.read("whole"));
    for tenths in 0..=10 {
        desk.write("part", &log[..log.len() * tenths / 10]);
        assert_eq!(standings(desk.run(&format!("{run} --log part --resume --json")).json()), whole);
        assert!(desk.read("part") == log, "{tenths}");
    }
    let last = &lines_of_type(&log, "game_start").pop().unwrap()["game"];
    let alone = desk.run(&format!("{run} --game {last} --log -")).ok();
    assert!(log.ends_with(alone.split_once('\n').unwrap().1));
    assert_has!(
        desk.run(&format!("{} --log whole --resume", run.replace("to 3", "to 4"))).refused(),
        "another run"
    );
}

#[test]
fn an_earlier_log_or_a_league_gives_the_seeding() {
    let desk = Desk::new();
    desk.run("tournament random smart greedy --games 200 --seed 1 --log earlier").ok();
    desk.run("league cup random smart greedy --games 200 --seed 1").ok();
    for source in ["earlier", "cup"] {
        let flags = format!("--knockout --first-to 1 --seeding {source} --json");
        let summary = desk.run(&format!("tournament random greedy smart {flags}")).json();
        let first_round: Value =
            summary["bracket"][0].as_array().unwrap().iter().map(|it| it["bots"].clone()).collect();
        assert_eq!(first_round, json!([["smart", null], ["greedy", "random"]]));
        for (field, reason) in [
            ("smart gredy=greedy", "does not rank gredy; it has smart, greedy and random"),
            ("smart greedy --mode draw", "at teams, and this knockout plays draw"),
            ("smart greedy --rule target=2", "this knockout plays teams target=2"),
        ] {
            assert_has!(desk.run(&format!("tournament {field} {flags}")).refused(), reason);
        }
    }
}

#[test]
fn a_bot_that_is_skipped_is_named_in_the_results() {
    let desk = Desk::new();
    let text = desk.run(&format!("{FIELD} nowhere --skip-broken --html page.html")).ok();
    [text, desk.read("page.html")]
        .iter()
        .for_each(|shown| assert_has!(shown, "left out: cannot start `nowhere`"));
}

#[test]
fn what_cannot_be_a_knockout_is_refused() {
    let desk = Desk::new();
    for (flags, reason) in [
        ("greedy random --first-to 1 --mode three", "needs two sides"),
        ("--first-to 1", "at least 2 bots"),
        ("greedy", "--first-to"),
        ("greedy --first-to 1 --games 4", "cannot be used with"),
    ] {
        assert_has!(desk.run(&format!("tournament smart --knockout {flags}")).refused(), reason);
    }
}
