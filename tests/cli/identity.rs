//! Games are credited to the version of the bot that played them, and only once.

use serde_json::{Value, json};

use crate::assert_has;
use crate::fingerprints::stand_in_for;
use crate::support::{Desk, PATIENT, Ran, lines_of_type, parse_lines, without_fingerprints};

const FIRST: &str = "fn choose(turn) { turn.legal[0] }";
const LAST: &str = "fn choose(turn) { turn.legal[-1] }";
/// It plays its first legal move, and uses no other file.
const SELF_CONTAINED: &str = r#"read -r _; echo '{"type":"ready"}'
while read -r turn; do move=${turn#*'"legal":['}; echo "${move%%\}*}}"; done
"#;

/// A program that runs `action` whenever it is asked a turn of game 3.
pub fn acting_in_game_3(action: &str) -> String {
    format!("greet(); while next_turn() {{ if is_in_game(3) {{ {action} }} answer() }}")
}

fn fingerprint(desk: &Desk, bot: &str) -> String {
    let log = desk.run(&format!("match {bot} greedy --games 1 --rule max_rounds=1 {PATIENT} --log -")).ok();
    parse_lines(&log)[0]["bots"][0].as_str().unwrap().to_owned()
}

fn without_header(desk: &Desk, log: &str) -> String {
    desk.read(log).split_once('\n').unwrap().1.to_owned()
}

fn names(summary: &Value) -> Vec<&str> {
    summary["entrants"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn a_fingerprint_covers_what_the_bot_is_and_not_where_it_lies() {
    let desk = Desk::new();
    for folder in ["a", "b/c"] {
        desk.write(&format!("{folder}/bot.sh"), "");
        desk.write(&format!("{folder}/data"), "1");
    }
    desk.write("other", "2");
    ["sh", "env"].iter().for_each(|name| stand_in_for(&desk, name));
    desk.write("a/bot.rhai", format!("{FIRST}\n"));
    desk.write("b/saved-on-windows.rhai", format!("\u{feff}{FIRST}\r\n"));
    desk.write("b/last.rhai", LAST);
    let elsewhere = format!(
        "'{} {} --data={}'",
        desk.address("bin/sh"),
        desk.address("b/c/bot.sh"),
        desk.address("b/c/data")
    );
    let alike = [
        ["smart", "label=SMART"],
        ["expert:1", "other=expert:1"],
        ["expert:2", "expert:02"],
        ["a/bot.rhai", "b/saved-on-windows.rhai"],
        ["b/last.rhai", "./b/last.rhai"],
        ["'sh a/bot.sh --data=a/data'", &elsewhere],
        ["'sh a/bot.sh --data=other'", "'env sh b/c/bot.sh --data=./other'"],
        ["'sh a/bot.sh --depth 3'", "'sh b/c/bot.sh --depth 3'"],
        ["'sh a/bot.sh --depth 4'", "'sh  a/bot.sh \"--depth\" 4'"],
    ];
    let mut all = alike.map(|[one, other]| {
        let found = fingerprint(&desk, one);
        assert_eq!(found, fingerprint(&desk, other), "{one} and {other}");
        found
    });
    all.sort();
    assert!(all.windows(2).all(|pair| pair[0] != pair[1]), "{all:?}");
}

/// A log must resume in any later release, so a fingerprint changes only with the bot's play.
#[test]
fn fingerprints_and_the_games_that_they_stand_for_stay_as_they_are() {
    let desk = Desk::new();
    desk.write("bot.sh", SELF_CONTAINED);
    stand_in_for(&desk, "sh");
    let shown = [
        "random",
        "greedy",
        "smart",
        "expert:5",
        "fixtures/released/interface-1/bots/bot.rhai",
        "'sh bot.sh 1'",
    ]
    .map(|bot| {
        let log = desk.run(&format!("match {bot} greedy --games 2 --seed 1 {PATIENT} --log -")).ok();
        let tiles = lines_of_type(&log, "play").len();
        format!("{bot}: {} plays {tiles} tiles\n", parse_lines(&log)[0]["bots"][0])
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn resuming_with_another_version_is_refused_by_name_unless_allowed() {
    let desk = Desk::new();
    desk.write("bot.rhai", FIRST);
    let run = |bots: &str, more: &str| {
        desk.run(&format!("match {bots} --seed 1 {PATIENT} --log g --resume {more}"))
    };
    run("new=smart bot.rhai", "--games 2").ok();
    let before = desk.read("g");
    assert_has!(run("new=random bot.rhai", "--games 4").refused(), "another version of new.");
    desk.write("bot.rhai", LAST);
    assert_has!(run("new=smart bot.rhai", "--games 4").refused(), "another version of bot.");
    assert_eq!(desk.read("g"), before);
    assert_has!(run("new=smart bot.rhai", "--games 4 --allow-changed").ok(), "accepted a change to bot,");
}

#[test]
fn merging_other_versions_is_refused_by_name_unless_allowed() {
    let desk = Desk::new();
    for (shard, bot) in [(1, "random"), (2, "smart"), (3, "smart")] {
        desk.run(&format!("match new={bot} greedy --seed 1 --games 6 --shard {shard}/3 --log {shard}")).ok();
    }
    assert_has!(desk.run("merge 1 2 3").refused(), "1 was played by another version of new than 2");
    let allowed = desk.run("merge 1 2 3 --allow-changed");
    assert_has!(allowed.stderr, "accepted a change to new");
    assert!(parse_lines(&allowed.ok())[0].get("bots").is_none());
    desk.write("1", without_fingerprints(&desk.read("1")));
    assert_eq!(lines_of_type(&desk.run("merge 1 2 3").ok(), "game_end").len(), 6);
}

#[test]
fn a_run_stops_at_a_whole_game_when_a_program_changes_or_vanishes() {
    for (action, said) in [(r#"append("bot", " ")"#, "changed"), (r#"remove("bot"); quit(0)"#, "vanished")] {
        let desk = Desk::new();
        desk.write_program("bot", &acting_in_game_3(action));
        let run = format!("match ./bot greedy --games 8 --seed 1 {PATIENT} --log g --json --resume");
        let ran = desk.run(&run);
        assert_has!(ran.stderr, format!("bot, the program of bot, {said}"));
        let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!((ran.code, &summary["games"], &summary["first_forfeits"]), (1, &json!(2), &json!([])));
        assert_has!(desk.run("verify g").ok(), "2 games");
    }
}

#[test]
fn a_changed_data_file_is_a_warning_and_a_touched_program_is_nothing() {
    let desk = Desk::new();
    let rewrites = r#"copy("bot", "same"); copy("same", "bot"); append("weights", "2")"#;
    desk.write_program("bot", &acting_in_game_3(rewrites));
    desk.write("weights", "1");
    let summary = desk.run(&format!("match './bot weights' greedy --games 4 {PATIENT} --json")).json();
    assert_eq!((&summary["games"], summary["warnings"].as_array().unwrap().len()), (&json!(4), 1));
    assert_has!(
        summary["warnings"][0],
        "weights, on the command line of bot or in its folder, changed during the run"
    );
}

#[test]
fn a_report_keeps_two_versions_apart() {
    let desk = Desk::new();
    for (seed, bot) in [(1, "smart"), (2, "random"), (3, "smart")] {
        desk.run(&format!("match new={bot} greedy --games 10 --seed {seed} --log {seed}")).ok();
    }
    let report = desk.run("report 1 2 3 --json").json();
    let versions = ["smart", "random"].map(|bot| format!("new@{}", &fingerprint(&desk, bot)[..6]));
    assert_eq!(names(&report), [&versions[0], "greedy", &versions[1]]);
    assert_eq!([0, 1, 2].map(|index| report["entrants"][index]["games"].as_u64().unwrap()), [20, 30, 10]);
    assert_has!(report["warnings"][0], "new played in 2 versions");
    desk.write("old", without_fingerprints(&desk.read("3")));
    assert_eq!(names(&desk.run("report old 1 --json").json()), ["new", "greedy"]);
}

#[test]
fn a_report_counts_each_game_once_and_says_so() {
    let desk = Desk::new();
    for (log, run) in [
        ("run", "random greedy --games 10"),
        ("swapped", "greedy random --games 10"),
        ("one", "random greedy --game 3"),
        ("longer", "random greedy --games 14"),
        ("shard", "random greedy --games 10 --shard 2/2"),
        ("rival", "random smart --games 10"),
    ] {
        desk.run(&format!("match {run} --seed 1 --log {log}")).ok();
    }
    desk.write("bare", without_header(&desk, "run"));
    desk.write("twice", desk.read("bare").repeat(2));
    let alone = desk.run("report run --json").json();
    for (files, repeats) in
        [("one run", 1), ("bare bare", 10), ("twice", 10), ("run bare", 10), ("run shard", 4)]
    {
        let report = desk.run(&format!("report {files} --json")).json();
        assert_eq!(report["entrants"], alone["entrants"], "{files}");
        assert_has!(report["warnings"][0], format!("repeats {repeats} game"));
    }
    assert_eq!(desk.run("report run longer --json").json()["games"], 14);
    assert_eq!(desk.run("report run rival --json").json()["warnings"], json!([]));

    // In the other order, `random` gets other turn seeds, and so plays other games.
    assert_eq!(desk.run("report run swapped --json").json()["games"], 20);
}

#[test]
fn a_report_counts_a_second_run_of_a_bot_that_is_not_deterministic() {
    let desk = Desk::new();
    // The variable stands for the bot's own dice. Both runs play their first set alike.
    desk.write_program(
        "bot",
        r#"turn_into(["dekabes", "bot", "bot.rhai", "--set", "DICE=" + variable("DICE")])"#,
    );
    desk.write(
        "bot.rhai",
        "const DICE = 0;\nfn choose(turn) { turn.legal[if turn.game > 2 { DICE } else { 0 }] }",
    );
    for (dice, log) in [(0, "a"), (-1, "b")] {
        let run = format!("match ./bot greedy --games 6 --seed 1 {PATIENT} --log {log}");
        Ran::of(desk.dekabes(&run).env("DICE", dice.to_string())).ok();
    }
    let fingerprints = |log: &str| parse_lines(&desk.read(log))[0]["bots"].clone();
    assert_eq!(fingerprints("a"), fingerprints("b"));
    let both = desk.run("report a b --json").json();
    assert_eq!((&both["games"], &both["warnings"]), (&json!(12), &json!([])));
    desk.write("joined", ["a", "b", "a"].map(|log| without_header(&desk, log)).concat());
    for files in ["a b b a", "joined"] {
        assert_eq!(
            desk.run(&format!("report {files} --json")).json()["entrants"],
            both["entrants"],
            "{files}"
        );
    }
}

#[test]
fn namesakes_are_named_for_their_folders_and_an_older_log_keeps_its_names() {
    let desk = Desk::new();
    for folder in ["subs/ana/src", "subs/jo/src", "late/jo/src"] {
        desk.write(&format!("{folder}/bot.rhai"), FIRST);
    }
    let play =
        |bots: &str| desk.run(&format!("tournament {bots} --games 2 --seed 1 {PATIENT} --json")).json();
    assert_eq!(names(&play("subs/*/src/bot.rhai")), ["ana", "jo"]);
    assert_eq!(names(&play("late/*/src/bot.rhai subs/*/src/bot.rhai")), ["late/jo", "subs/ana", "subs/jo"]);
    assert_eq!(names(&play("greedy greedy=random greedy")), ["greedy#2", "greedy", "greedy#3"]);

    play("subs/*/src/bot.rhai --log g");
    desk.write(
        "g",
        without_fingerprints(&desk.read("g")).replace("\"ana\"", "\"bot\"").replace("\"jo\"", "\"bot#2\""),
    );
    assert_eq!(names(&play("subs/*/src/bot.rhai --log g --resume")), ["bot", "bot#2"]);
}

#[test]
fn labels_that_differ_late_stay_distinct_wherever_they_are_shortened() {
    let desk = Desk::new();
    let start = "x".repeat(90);
    let text = desk.run(&format!(
        "match {start}_ana=smart {start}_joseph=random --games 20 --seed 1 --log g --csv c --html h"
    ));
    let page = desk.read("h");
    let chart = page.split(r#"class="chart""#).nth(1).unwrap().split("</div>").next().unwrap();
    let table = page.split("<table").nth(1).unwrap();
    for shown in [&text.ok(), &desk.read("c"), chart, table, &desk.run("replay g").ok()] {
        assert!(shown.contains("x_ana") && shown.contains("x_joseph") && !shown.contains(&start), "{shown}");
    }
}

#[test]
fn the_one_game_command_plays_the_same_table_after_a_skipped_bot_is_fixed() {
    let desk = Desk::new();
    desk.write("broken.rhai", "fn (");
    desk.write("quits.rhai", "fn choose(turn) { throw 1 }");
    let run =
        format!("tournament broken.rhai greedy smart quits.rhai --skip-broken --games 2 {PATIENT} --json");
    let first = desk.run(&run).json()["first_forfeits"][0].clone();
    desk.write("broken.rhai", FIRST);
    let again = desk.paste(&format!("{} --json", first["replay_command"].as_str().unwrap())).json();
    assert_eq!(again["first_forfeits"][0]["turn"], first["turn"]);
    assert_eq!(names(&again), ["greedy", "smart", "quits"]);
    assert_has!(desk.run("tournament greedy smart --leave-out 3").refused(), "the last bot is number 2");
}
