//! Statistics, the SPRT, tournaments and reports.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::assert_has;
use crate::support::{Desk, PATIENT, lines_of_type, slashed, standings};
use crate::system::write_command;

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
    let bots = field(30);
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

fn field(bots: usize) -> String {
    (1..=bots).map(|number| format!("b{number}=random ")).collect()
}

#[test]
fn seats_and_neighbours_even_out_even_with_few_games_a_table() {
    let desk = Desk::new();
    for (bots, mode, games) in
        [(12, "three", 3), (8, "cutthroat", 1), (8, "cutthroat", 4), (8, "cutthroat", 12), (6, "draw", 3)]
    {
        let run =
            format!("tournament {} --mode {mode} --games {games} --rule max_rounds=1 --log -", field(bots));
        let (mut places, mut neighbours) = (HashMap::new(), HashMap::new());
        for start in lines_of_type(&desk.run(&run).ok(), "game_start") {
            let players = start["players"].as_array().unwrap();
            for (seat, name) in players.iter().enumerate() {
                *places.entry((name.clone(), Value::from(seat))).or_insert(0) += 1;
                *neighbours
                    .entry((name.clone(), players[(seat + 1) % players.len()].clone()))
                    .or_insert(0) += 1;
            }
        }
        assert_eq!(neighbours.len(), bots * (bots - 1));
        for counts in [places, neighbours] {
            let spread = counts.values().max().unwrap() - counts.values().min().unwrap();
            assert!(spread <= 4 * games.min(4), "{run}: {counts:?}");
        }
    }
}

#[test]
fn a_subset_of_tables_links_every_bot_if_it_can_and_otherwise_says_so() {
    let desk = Desk::new();
    for (mode, enough) in [("draw", 29), ("three", 15), ("cutthroat", 10)] {
        for (seed, tables) in (1..=6).map(|seed| (seed, enough)).chain([(1, enough - 1)]) {
            let ran = desk.run(&format!(
                "tournament {} --mode {mode} --tables {tables} --games 1 --seed {seed}",
                field(30)
            ));
            let is_split = tables < enough;
            assert_eq!(ran.stderr.contains(&format!("never meet; --tables {enough} or more")), is_split);
            assert_eq!(ran.ok().contains("groups that never met"), is_split, "{mode}, seed {seed}");
        }
    }
}

#[test]
fn bots_that_have_yet_to_play_are_unrated_and_blur_nothing() {
    let desk = Desk::new();
    let log = desk.run("tournament smart greedy random late=random --games 100 --seed 1 --log -").ok();
    let first_tables = log.split(r#"{"type":"game_start","format":1,"game":201,"#).next().unwrap();
    insta::assert_snapshot!(desk.feed("report -", first_tables).ok());
    assert_has!(desk.feed("report - --csv", first_tables).ok(), "\n\"late\",0,0,,,,,,,0,,,,,,,0\n");
}

#[test]
fn a_result_on_given_deals_is_not_passed_off_as_general() {
    let desk = Desk::new();
    let ran = desk.run("match smart greedy --mode block7 --deals fixtures/deals/known.jsonl --log g.jsonl");
    assert_has!(ran.stderr, "the intervals hold for those alone");
    for summary in [ran, desk.run("report g.jsonl")] {
        assert_has!(summary.ok(), "On the given deals, which may not be typical");
    }
}

#[test]
fn bots_that_share_a_command_are_named_for_their_folders() {
    let desk = Desk::new();
    let listings = ["ana", "bo", "cy"].map(|student| {
        let script = if student == "ana" { "fn".to_owned() } else { desk.read("scripts/greedy.rhai") };
        desk.write(&format!("class/{student}/bot.rhai"), script);
        format!("[[bot]]\ncommand = 'bot.rhai'\nfolder = '{student}'\n")
    });
    desk.write("class/bots.toml", listings.concat());
    let ran =
        desk.run(&format!("tournament --config class/bots.toml --skip-broken --games 1 {PATIENT} --json"));
    assert_has!(slashed(&ran.stderr), "cannot start `ana=bot.rhai` in class/ana");
    let entrants = &ran.json()["entrants"];
    assert_eq!([&entrants[0]["name"], &entrants[1]["name"]], ["bo", "cy"]);
}

#[test]
fn entrants_come_from_a_file_and_every_failure_is_listed_at_once() {
    let desk = Desk::new();
    desk.write("class/ana/bot.py", "");
    let ana = r#"if variable("LEVEL") != "3" || !exists(WAY) { quit(1) } greet(`,"options":{"DEPTH":1}`); play_on()"#;
    write_command(&desk, "python3", ana);
    write_command(&desk, "fails", "quit(1)");
    desk.write("class/jo.rhai", desk.read("scripts/greedy.rhai"));
    let config = crate::docs::examples("docs/tournaments.md#a-file-of-bots", "toml").concat();
    desk.write(
        "class/bots.toml",
        format!("{config}\n[[bot]]\ncommand = 'fails'\n[[bot]]\ncommand = 'x'\nfolder = 'nowhere'\n"),
    );
    let run = format!("tournament --config class/bots.toml --games 2 --mode draw {PATIENT}");
    insta::assert_snapshot!(slashed(desk.run(&run).refused()));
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
    for run in ["smart greedy --log 1", "greedy random --log 2", "smart greedy --mode draw --log 3"] {
        desk.run(&format!("match {run}")).ok();
    }
    let report = desk.run("report 1 2 --json").json();
    assert_eq!((&report["entrants"][1]["games"], &report["cross_table"][0][2]), (&200.into(), &0.into()));
    assert_has!(desk.run("report 1 1").ok(), "repeats 100 games");
    assert_has!(desk.run("report 1 3").refused(), "game 1 is draw, but earlier games are teams");
}

#[test]
fn a_sweep_is_no_verdict_until_equals_would_rarely_make_one() {
    let desk = Desk::new();
    desk.write("quits.rhai", "fn choose(turn) { throw 1 }");
    let verdict = |run: &str| {
        desk.run(&format!("{run} greedy quits.rhai --trust-scripts --json")).json()["verdict"].to_string()
    };
    for (run, too_few, enough) in [("match --no-duplicate", 5, 6), ("match", 10, 12)] {
        assert_has!(verdict(&format!("{run} --games {too_few}")), "too close to tell");
        assert_has!(verdict(&format!("{run} --games {enough}")), "greedy is stronger than quits");
    }
    assert_has!(verdict("tournament --no-duplicate --games 5"), "too close to tell");
}

#[test]
fn bots_that_never_differ_in_a_move_are_told_so() {
    let desk = Desk::new();
    for run in [
        "match greedy scripts/greedy.rhai --games 11 --trust-scripts",
        "match greedy greedy --mode cutthroat --games 8",
        "match greedy greedy --sprt 0,50",
        "tournament greedy greedy greedy --games 4",
    ] {
        let played = desk.run(&format!("{run} --seed 1 --log log --force {PATIENT} --json")).json();
        assert_has!(played["verdict"], "never differed in a move");
        assert_eq!(desk.run("report log --json").json()["verdict"], played["verdict"]);
    }
    for run in
        ["random random --games 20", "greedy greedy --games 20 --no-duplicate", "greedy greedy --games 1"]
    {
        assert_has!(desk.run(&format!("match {run} --seed 1")).ok(), "too close to tell");
    }
}

#[test]
fn a_field_is_rated_as_it_was_when_its_matrices_were_dense() {
    let run = "--mode cutthroat --tables 12 --games 4 --seed 1 --rule target=1";
    let text = Desk::new().run(&format!("tournament smart greedy {} {run} --csv", field(18))).ok();
    let ratings = text.lines().map(|line| {
        let cells: Vec<&str> = line.split(',').collect();
        format!("{} {}\n", cells[0], cells[6..9].join(" "))
    });
    insta::assert_snapshot!(ratings.collect::<BTreeSet<_>>().into_iter().collect::<String>());
}

#[test]
fn a_large_field_with_few_tables_lists_rivals_in_place_of_a_square() {
    let desk = Desk::new();
    let size = |bots: usize| {
        let flags = format!("--tables {} --games 1 --mode draw --rule target=1 --seed 1", 2 * bots);
        let text = desk.run(&format!("tournament {} {flags} --html page", field(bots))).ok();
        assert_eq!(text.matches(" against no. ").count(), 4 * bots);
        text.len() + desk.read("page").len()
    };
    assert!(size(240) < 5 * size(60));
}

#[test]
fn games_without_a_winner_say_nothing_of_elo() {
    let desk = Desk::new();
    for run in ["match --sprt 0,50", "tournament"] {
        let summary = desk
            .run(&format!(
                "{run} smart random --games 400 --seed 1 --rule target=20 --rule max_rounds=1 --json"
            ))
            .json();
        assert_eq!(
            (&summary["games"], &summary["entrants"][0]["elo_interval"]),
            (&400.into(), &vec![-4000.0, 4000.0].into())
        );
    }
    let few = desk.run("match smart random --games 4000 --seed 1 --rule target=7 --rule max_rounds=4").ok();
    assert_has!(few, "games had no winner");
    assert!(!few.contains("They are level"), "{few}");
}

#[test]
fn a_field_too_large_to_list_its_tables_plays_a_balanced_subset() {
    let desk = Desk::new();
    let run = format!("tournament {} --mode cutthroat --games 1 --seed 1 --rule target=1", field(300));
    let summary = desk.run(&format!("{run} --tables 200 --json")).json();
    let games = summary["entrants"].as_array().unwrap().iter().map(|it| it["games"].as_u64().unwrap());
    assert_eq!((games.clone().min(), games.max(), &summary["games"]), (Some(2), Some(3), &200.into()));
    assert!(!summary["verdict"].to_string().contains("never met"));
    assert_has!(desk.run(&run).refused(), "play fewer with --tables");
}

#[test]
fn the_csv_has_a_mark_for_excel_only_in_a_file_and_output_errors_name_their_flags() {
    let desk = Desk::new();
    desk.run("match Dédé=smart greedy --games 2 --seed 1 --log g").ok();
    let plain = desk.run("report g --csv").ok();
    assert!(plain.starts_with("name,") && plain.contains("Dédé"), "{plain}");
    // An older table is replaced, whether it has the mark or not.
    desk.write("c", &plain);
    for _ in 0..2 {
        desk.run("report g --csv c").ok();
        assert_eq!(desk.read("c"), format!("\u{feff}{plain}"));
    }
    assert_has!(desk.run("match smart greedy --csv x --html ./x").refused(), "--csv and --html both name x");
    assert!(!desk.path("x").exists());
    if cfg!(target_os = "linux") {
        assert_has!(desk.run("report g --csv /dev/stdout").ok(), format!("\n{plain}"));
        let full = desk.run("match smart greedy --games 2 --html - >/dev/full");
        assert_has!(full.stderr, "error: cannot write to stdout");
    }
}
