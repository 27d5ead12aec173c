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
fn bots_are_ranked_by_how_far_they_got_in_every_output() {
    let desk = Desk::new();
    let run =
        "tournament smart a=random b=random c=random d=random e=random --knockout --first-to 2 --seed 1";
    let text = desk.run(&format!("{run} --log log --csv table.csv --html page.html")).ok();
    let summary = desk.run(&format!("{run} --json")).json();
    let ranking = summary["ranking"].as_array().unwrap();
    let field = |key: &str| ranking.iter().map(|it| it[key].clone()).collect::<Value>();
    assert_eq!(field("place"), json!([1, 2, 3, 3, 5, 5]));
    let reached = ["champion", "final", "semi-final", "semi-final", "quarter-final", "quarter-final"];
    assert_eq!(field("reached"), json!(reached));
    let finalists = summary["bracket"][2][0]["bots"].as_array().unwrap();
    assert!(ranking[0]["name"] == summary["champion"] && finalists.contains(&ranking[1]["name"]));
    let elo = |row: &Value| {
        summary["entrants"].as_array().unwrap().iter().find(|it| it["name"] == row["name"]).unwrap()["elo"]
            .as_f64()
    };
    assert!(!ranking.is_sorted_by(|a, b| elo(a) >= elo(b)), "choose a seed at which Elo gives another order");

    let (csv, page) = (desk.read("table.csv"), desk.read("page.html"));
    let text_rows = text.split_once("\nbot ").unwrap().1.lines().skip(1);
    let shown = text_rows.zip(csv.lines().skip(1)).zip(page.split("<th scope=\"row\">").skip(1));
    for ((row, reached), ((in_text, in_csv), in_page)) in ranking.iter().zip(reached).zip(shown) {
        let (name, place) = (row["name"].as_str().unwrap(), &row["place"]);
        assert!(in_text.starts_with(&format!("{place}. {name} ")) && in_text.contains(reached), "{in_text}");
        assert!(
            in_csv.starts_with(&format!("\"{name}\"")) && in_csv.ends_with(&format!(",{place},{reached}"))
        );
        assert!(
            in_page.starts_with(&format!("<span>{place}. {name}</span></th><td>{reached}<")),
            "{in_page}"
        );
    }
    assert_has!(page, "by leading after a set with at least 2 wins");

    // Each kind of run may replace the other's table.
    desk.run("match greedy random --games 2 --csv table.csv").ok();
    desk.run("report log --csv table.csv").ok();
    let again = desk.run(&format!("{run} --seeding log --json")).json();
    assert_eq!(again["entrants"][1]["name"], ranking[1]["name"]);

    let log = desk.read("log");
    desk.write("part", &log[..log.rfind("{\"type\":\"game_start\"").unwrap()]);
    let unfinished = desk.run("report part --json").json();
    assert_eq!(
        (&unfinished["ranking"][1]["place"], &unfinished["ranking"][1]["reached"]),
        (&json!(null), &json!("still in"))
    );
    assert_eq!(unfinished["ranking"][2], ranking[2]);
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
