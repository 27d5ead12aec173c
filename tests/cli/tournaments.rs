//! Statistics, the SPRT, tournaments and reports.

use std::collections::HashMap;

use serde_json::Value;

use crate::assert_has;
use crate::support::{Desk, PATIENT, lines_of_type, standings};

#[test]
fn summaries_read_well_even_at_the_edges() {
    let desk = Desk::new();
    let reports = [
        "match smart greedy --games 200",
        "match greedy random --games 40 --mode cutthroat",
        "match greedy random --games 1",
        "match smart random --games 20 --mode block14",
        "match greedy greedy --games 4000",
        "match greedy random --games 10 --rule max_rounds=1",
        "tournament random greedy smart other=random --games 60",
        "tournament --gauntlet random greedy smart other=random --games 12 --mode three",
    ]
    .map(|run| {
        let played = desk.run(&format!("{run} --seed 1 --log g.jsonl --force --json")).json();
        assert!(!played.to_string().contains("null"), "{played}");
        for (entrant, field) in played["entrants"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| ["interval", "elo_interval", "points_interval"].map(|field| (it, field)))
        {
            assert!(entrant[field][0].as_f64() < entrant[field][1].as_f64(), "{run}: {entrant}");
        }
        assert_eq!(desk.run("report g.jsonl --json").json(), standings(played));
        format!("$ dekabes {run}\n{}", desk.run("report g.jsonl").ok())
    });
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn the_sprt_stops_at_the_same_set_at_any_concurrency_and_after_a_resume() {
    let desk = Desk::new();
    let run = "match greedy random --sprt 0,20 --seed 1 --json";
    let [one, four] = [1, 4].map(|workers| {
        standings(desk.run(&format!("{run} --concurrency {workers} --log {workers}.jsonl")).json())
    });
    assert!(one == four && desk.read("1.jsonl") == desk.read("4.jsonl"));
    assert!(one["sprt"]["verdict"] == "H1" && one["sprt"]["llr"].as_f64() > Some(2.94));
    assert_eq!(one["games"], lines_of_type(&desk.read("1.jsonl"), "game_end").len());
    assert_eq!(
        desk.run(&format!("{run} --games 10 --log short.jsonl")).json()["sprt"]["verdict"],
        "undecided"
    );
    for _ in 0..2 {
        assert_eq!(standings(desk.run(&format!("{run} --log short.jsonl --resume")).json()), one);
        assert!(desk.read("short.jsonl") == desk.read("1.jsonl"));
    }
    assert_eq!(desk.run("match greedy greedy --sprt -2,20 --json").json()["sprt"]["verdict"], "H0");
    for flags in [
        "5,0",
        "0,0",
        "0,nan",
        "0,1e9",
        "5",
        "0,5 --alpha 0",
        "0,5 --beta 1",
        "0,5 --mode three",
        "0,5 --seed 1 --shard 1/2",
    ] {
        desk.run(&format!("match greedy random --sprt {flags}")).refused();
    }
}

#[test]
fn a_subset_of_tables_is_balanced_over_bots_and_seats() {
    let desk = Desk::new();
    let bots: String = (1..=30).map(|number| format!("b{number}=random ")).collect();
    let ran = desk.run(&format!(
        "tournament {bots} --mode cutthroat --tables 45 --games 4 --seed 1 --rule max_rounds=1 --log -"
    ));
    assert_has!(ran.stderr, "30 bots, 45 tables, 180 games to play");
    let mut places: HashMap<(usize, Value), u32> = HashMap::new();
    for start in lines_of_type(&ran.ok(), "game_start") {
        start["players"]
            .as_array()
            .unwrap()
            .iter()
            .cloned()
            .enumerate()
            .for_each(|place| *places.entry(place).or_default() += 1);
    }
    assert!(places.len() == 120 && places.values().all(|&games| games == 6), "{places:?}");
    assert_has!(desk.run(&format!("tournament {bots} --tables 3")).refused(), "at least 15");
    assert_has!(desk.run("tournament greedy random --mode three").refused(), "at least 3 bots");
}

#[test]
fn entrants_come_from_a_file_and_every_failure_is_listed_at_once() {
    let desk = Desk::new();
    desk.write(
        "class/ana/bot.sh",
        "[ \"$LEVEL\" = 3 ] || exit 1; . ../../fixtures/bots/lib.sh; greet; play_on",
    );
    desk.write("class/jo.rhai", desk.read("scripts/greedy.rhai"));
    let config = crate::docs::examples("docs/tournaments.md", "toml").concat();
    desk.write(
        "class/bots.toml",
        format!("{config}\n[[bot]]\ncommand = 'false'\n[[bot]]\ncommand = 'x'\nfolder = 'nowhere'\n"),
    );
    let run = format!("tournament --config class/bots.toml --games 2 --mode draw {PATIENT}");
    insta::assert_snapshot!(desk.run(&run).refused());
    let played = desk.run(&format!("{run} --skip-broken --json")).json();
    assert_eq!(
        played["entrants"].as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["Ana", "jo", "smart"]
    );
    assert_eq!((&played["games"], &played["first_forfeits"]), (&6.into(), &serde_json::json!([])));
    desk.write("class/bots.toml", config.replace("folder", "foldr"));
    assert_has!(desk.run(&run).refused(), "unknown field `foldr`");
}

#[test]
fn names_stay_text_in_csv_and_html() {
    let desk = Desk::new();
    let log =
        desk.run("tournament a=greedy b=random c=smart --games 4 --log - --csv t.csv --html t.html").ok();
    assert!(desk.read("t.csv").lines().count() == 4 && desk.read("t.html").contains("<svg"));
    desk.write(
        "g.jsonl",
        log.replace(r#""a""#, r#""=1+1,\"x\"""#).replace(r#""b""#, r#""<script>\u001b[2J""#),
    );
    assert!(!desk.run("report g.jsonl --csv t.csv --html t.html").ok().contains('\x1b'));
    assert_has!(desk.read("t.csv"), "\n\"'=1+1,\"\"x\"\"\",8,");
    assert!(desk.read("t.html").contains("&lt;script&gt;") && !desk.read("t.html").contains("<script"));
}

#[test]
fn a_report_joins_files_by_name_and_refuses_mixed_tables() {
    let desk = Desk::new();
    desk.run_shell("dekabes match smart greedy --log 1 && dekabes match greedy random --log 2 && dekabes match smart greedy --mode draw --log 3").ok();
    let report = desk.run("report 1 2 --json").json();
    assert_eq!((&report["entrants"][1]["games"], &report["cross_table"][0][2]), (&200.into(), &0.into()));
    assert_has!(desk.run("report 1 1").stderr, "repeats the seed");
    assert_has!(desk.run("report 1 3").refused(), "game 1 is draw, but earlier games are teams");
}
