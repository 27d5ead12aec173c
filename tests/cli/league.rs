//! `dekabes league`, and its site.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::assert_has;
use crate::folders::{FIRST_MOVE, program_bot, write_built_bot};
use crate::support::{Desk, PATIENT, PROJECT, files_in, lines_of_type, signal, wait_for};

const HOSTILE: &str = "<img src=x onerror=alert(1)>&\"";

/// Scripts in `subs`, which play the first, second or a later legal move.
pub fn class(names: &[&str]) -> Desk {
    let desk = Desk::new();
    for (nth, name) in names.iter().enumerate() {
        desk.write(
            &format!("subs/{name}/bot.rhai"),
            format!("fn choose(turn) {{ turn.legal[{nth} % turn.legal.len()] }}"),
        );
    }
    desk
}

/// How many games it played, and the rest of its JSON.
pub fn league(desk: &Desk, arguments: &str) -> (u64, Value) {
    let mut results = desk.run(&format!("league {arguments} {PATIENT} --json")).json();
    (results.as_object_mut().unwrap().shift_remove("played").unwrap().as_u64().unwrap(), results)
}

pub fn all_text(desk: &Desk, folder: &str) -> String {
    let entries = walkdir::WalkDir::new(desk.path(folder)).sort_by_file_name().into_iter();
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    // Windows lets nobody read a lock file that is in use.
    files
        .map(|file| String::from_utf8_lossy(&std::fs::read(file.path()).unwrap_or_default()).into_owned())
        .collect()
}

#[test]
fn it_plays_only_what_is_new_and_equals_a_fresh_league() {
    let desk = class(&["ana", "jo", "max"]);
    let mut fresh = 0;
    let mut step = |flags: &str| {
        let (played, results) = league(&desk, &format!("cup subs/* smart --seed 1 {flags}"));
        fresh += 1;
        let again = league(&desk, &format!("fresh{fresh} subs/* smart --seed 1 --concurrency 1 {flags}"));
        assert_eq!((&json!(again.0), &again.1), (&results["games"], &results));
        played
    };
    assert_eq!([step("--games 5"), step("--games 5"), step("--games 8"), step("--games 3")], [30, 0, 18, 0]);
    let before = desk.read("subs/jo/bot.rhai");
    desk.write("subs/jo/bot.rhai", FIRST_MOVE);
    assert_eq!(step("--games 8 --compress"), 24);
    desk.write("subs/jo/bot.rhai", before);
    desk.remove("cup/cache");
    desk.remove("subs/max");
    assert_eq!(step("--games 8"), 0);
    desk.write("subs/zoe/bot.rhai", FIRST_MOVE);
    assert_eq!(step("--games 8"), 24);
    assert_eq!(league(&desk, "cup smart subs/*").0, 0);

    desk.run("verify cup/games/*").ok();
    assert_has!(desk.run("report cup/games/*").ok(), "jo played in 2 versions");
    let page = desk.read("cup/site/bots/jo.html");
    assert_eq!(page.split_once("<h2>Versions").unwrap().1.matches("<code>").count(), 3);
}

#[test]
fn a_script_with_no_state_keeps_its_processes_and_none_sees_a_deal_twice() {
    let desk = class(&["ana", "jo", "max", "zoe"]);
    let flags = format!("--games 4 --rule target=1 --concurrency 1 --trace --memory-limit 4G {PATIENT}");
    let trace = desk.run(&format!("league cup subs/* {flags}")).stderr;
    let mut deal_with_hand = BTreeMap::new();
    for start in lines_of_type(&all_text(&desk, "cup/games"), "round_start") {
        for hand in start["hands"].as_array().unwrap() {
            deal_with_hand.insert(hand.to_string(), start["hands"].to_string());
        }
    }

    let mut started = 0;
    let mut seen = BTreeSet::new();
    for (process, line) in trace.lines().filter_map(|line| line.split_once(" < ")) {
        let message: Value = serde_json::from_str(line).unwrap();
        started += usize::from(message["type"] == "hello" && process.contains(".1."));
        let turns = message["turns"].as_array().cloned().unwrap_or(vec![message]);
        for deal in turns.iter().filter_map(|turn| deal_with_hand.get(&turn["hand"].to_string())) {
            assert!(seen.insert((process, deal)), "{process} saw {deal} twice");
        }
    }
    assert!(seen.len() > 80, "{}", seen.len());
    assert_eq!(started, 4 * 4);
}

#[test]
fn a_table_is_played_as_if_there_were_no_other() {
    let desk = class(&["ana", "jo", "max"]);
    let counter =
        "fn choose(turn) { this.n = (this.get(\"n\") ?? 0) + 1; turn.legal[this.n % turn.legal.len()] }";
    desk.write("subs/zoe/bot.rhai", counter);
    league(&desk, "all subs/* --games 6 --seed 1");
    for pair in ["subs/max subs/zoe", "subs/jo subs/max"] {
        desk.remove("pair");
        league(&desk, &format!("pair {pair} --games 6 --seed 1"));
        let [table] = &files_in(desk.path("pair/games"))[..] else { panic!("a pair has one table") };
        let in_league = desk.path("all/games").join(table.file_name().unwrap());
        assert!(std::fs::read(table).unwrap() == std::fs::read(in_league).unwrap(), "{pair}");
    }
}

#[test]
fn its_figures_are_those_of_its_transcripts() {
    let desk = class(&["ana", "jo", "max", "zoe"]);
    desk.write("subs/eve/bot.rhai", "fn choose(turn) { if turn.game == 2 { throw 1; } turn.legal[0] }");
    for mode in ["draw", "three", "teams", "cutthroat"] {
        let (_, results) = league(&desk, &format!("{mode} subs/* --mode {mode} --games 6 --rule target=2"));
        let report = desk.run(&format!("report {mode}/games/* --json")).json();
        assert_eq!((&results["games"], &results["decisions"]), (&report["games"], &report["decisions"]));
        for entrant in results["entrants"].as_array().unwrap() {
            let same = report["entrants"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["name"] == entrant["name"])
                .unwrap();
            for field in
                ["wins", "rounds_won", "pass_rate", "dekabes_rate", "block_rate", "forfeits_by_reason"]
            {
                assert_eq!(entrant[field], same[field], "{mode} {field}");
            }
            assert!((entrant["elo"].as_f64().unwrap() - same["elo"].as_f64().unwrap()).abs() < 1e-6);
        }
    }
}

#[test]
fn with_a_bound_on_tables_a_newcomer_plays_its_share_and_a_new_version_its_own_tables() {
    let desk = Desk::new();
    let field: String = (1..=9).map(|number| format!("r{number}=random ")).collect();
    let run = |more: &str| {
        league(&desk, &format!("cup {field} {more} --mode cutthroat --tables 20 --games 4 --seed 1"))
    };
    assert_eq!(run("").0, 80);
    let (played, results) = run("new=greedy");
    let own = results["entrants"][9]["games"].as_u64().unwrap();
    assert!(results["games"] == 80 && (28..=36).contains(&own) && played <= own + 8, "{played} {own}");
    assert_eq!(run("new=smart").0, own);
    assert_has!(desk.run(&format!("league cup {field} --tables 2")).refused(), "would leave a bot out");
}

#[test]
fn a_new_version_gets_new_deals_and_the_site_holds_no_seed() {
    let desk = class(&["ana", "jo"]);
    for version in 0..3 {
        desk.write("subs/jo/bot.rhai", format!("// {version}\n{FIRST_MOVE}"));
        assert_eq!(league(&desk, "cup subs/* --games 4").1["seed"], Value::Null);
    }
    let (games, site) = (all_text(&desk, "cup/games"), all_text(&desk, "cup/site"));
    let firsts = lines_of_type(&games, "round_start").into_iter().filter(|start| start["round"] == 1);
    assert_eq!(BTreeSet::from_iter(firsts.map(|start| start["hands"].to_string())).len(), 6);
    let secret: Value = serde_json::from_str(&desk.read("cup/league.json")).unwrap();
    for holder in lines_of_type(&games, "run").iter().chain([&secret]) {
        assert!(!site.contains(holder["seed"].as_str().unwrap()));
    }
}

/// A class with every kind of trouble.
fn troubled_class() -> Desk {
    let desk = class(&["cs101_assignment3_dominoes_ana", "cs101_assignment3_dominoes_joseph", "Dédé"]);
    desk.write("subs/empty/notes.txt", "");
    desk.write("subs/typo/bot.rhai", "fn choose(turn) { turn.legal[0 }");
    desk.write("subs/thrower/bot.rhai", format!("fn choose(turn) {{ print(\"PRIVATE\"); if turn.game == 3 {{ throw {HOSTILE:?}; }} turn.legal[0] }}"));
    desk.write("subs/quitter/dekabes.toml", format!("name = {HOSTILE:?}\ncommand = 'puppet main'"));
    desk.write("subs/quitter/main", r#"warn("PRIVATE"); quit(1)"#);
    write_built_bot(&desk, "subs/built", r#"say("PRIVATE")"#);
    write_built_bot(&desk, "subs/unbuilt", r#"say("PRIVATE"); quit(2)"#);
    desk
}

#[test]
fn broken_bots_are_listed_and_what_bots_print_stays_off_the_site() {
    let desk = troubled_class();
    let (_, results) = league(&desk, "cup subs/* --games 4 --rule target=1");
    let reasons = |name: &str| {
        results["broken"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["reason"].clone()
    };
    let (index, site) = (desk.read("cup/site/index.html"), all_text(&desk, "cup/site"));
    for (name, reason) in [
        ("empty", "no entry file"),
        ("typo", "bot.rhai:1"),
        (HOSTILE, "exit status 1"),
        ("unbuilt", "build failed"),
    ] {
        assert_has!(reasons(name), reason);
        assert_has!(index, reason);
    }
    assert_eq!(results["games"], 40);
    assert!(!site.contains("PRIVATE") && !site.contains("<img") && !results.to_string().contains("PRIVATE"));
    assert!(!site.contains(desk.path("").to_str().unwrap()));
    let page = desk.read("cup/site/bots/thrower.html");
    assert_eq!(page.matches("<b>script_error</b>").count(), 4);
    assert_has!(page, "<code>teams; hand ");
    assert_has!(page, "\">A forfeit</a>, in game 3");
    // Two forfeits have a replay, and each is linked from the replays and from the list.
    assert_eq!(page.matches(".html#forfeit=").count(), 4);
    let private = all_text(&desk, "cup/private");
    assert_has!(desk.read("cup/private/thrower.txt"), "script_error in game 3 against built");
    assert_has!(desk.read("cup/private/thrower.txt"), "stderr in game 1 against built");
    assert_eq!(
        files_in(desk.path("cup/private"))
            .iter()
            .filter(|it| std::fs::read_to_string(it).unwrap().contains("PRIVATE"))
            .count(),
        4
    );
    league(&desk, "cup subs/*");
    assert_eq!(all_text(&desk, "cup/private"), private);
}

#[test]
fn a_bot_that_is_replaced_during_the_run_does_not_stop_the_rest() {
    for file in ["main.sh", "helper.txt"] {
        let desk = class(&["ana", "jo"]);
        desk.write("subs/max/helper.txt", "");
        let [started, own] = ["started", &format!("subs/max/{file}")].map(|name| desk.address(name));
        let edits = format!(r#"if exists("{started}") {{ append("{own}", " ") }} touch("{started}")"#);
        desk.write_executable("subs/max/main.sh", program_bot(&edits));
        let (played, results) = league(&desk, "cup subs/* --games 2 --no-sandbox");
        assert_eq!((played, &results["games"], &results["broken"][0]["name"]), (2, &json!(2), &json!("max")));
        assert_has!(results["broken"][0]["reason"], file);
    }
}

#[test]
fn a_kill_loses_nothing_and_a_second_process_is_refused() {
    let desk = class(&["ana", "jo"]);
    let flags = "subs/* greedy --seed 1 --rule target=1";
    league(&desk, &format!("cup {flags} --games 2"));
    desk.write("cup/site/CNAME", "mine");
    let site = all_text(&desk, "cup/site");
    let mut running = desk.start(&format!("league cup {flags} --games 1000000 {PATIENT}"));
    wait_for(|| files_in(desk.path("cup/games")).iter().any(|log| log.metadata().unwrap().len() > 100_000));
    assert_has!(desk.run(&format!("league cup {flags}")).refused(), "another process is running");
    signal(&running, "KILL");
    running.wait().unwrap();
    assert_eq!(all_text(&desk, "cup/site"), site);
    let torn = files_in(desk.path("cup/games")).remove(0);
    desk.append(torn.to_str().unwrap(), r#"{"type":"game_st"#);
    let (played, results) = league(&desk, &format!("cup {flags} --games 20"));
    assert!(played <= 36);
    assert_eq!(results, league(&desk, &format!("fresh {flags} --games 20")).1);
    desk.run("verify cup/games/*").ok();
    assert_eq!(desk.read("cup/site/CNAME"), "mine");
}

#[test]
fn what_would_mix_two_leagues_or_harm_a_folder_is_refused() {
    let desk = class(&["ana", "jo"]);
    league(&desk, "cup subs/* --games 2 --mode draw --seed 1");
    desk.write("web/site/index.html", "mine");
    desk.write("web/max/bot.rhai", FIRST_MOVE);
    if cfg!(unix) {
        desk.run_shell("cp -R cup linked; rm -r linked/site; ln -s ../web linked/site").ok();
        assert_has!(desk.run("league linked subs/*").refused(), "is a link");
    }
    for (arguments, reason) in [
        ("cup subs/* --mode teams", "plays draw, not teams"),
        ("cup subs/* --rule target=2", "target=2"),
        ("cup subs/* --seed 2", "another seed"),
        ("subs/*", "name a new folder for the league first"),
        ("web web/max", "has a `site` already"),
    ] {
        assert_has!(desk.run(&format!("league {arguments}")).refused(), reason);
    }
    league(&desk, "other subs/* --games 2 --mode draw --seed 2");
    desk.copy("other/games", "cup/games");
    assert_has!(desk.run("league cup subs/*").refused(), "remove it to play that table again");
    desk.write("cup/league.json", r#"{"format":3}"#);
    assert_has!(desk.run("league cup subs/*").refused(), "upgrade it");
}

#[test]
fn a_league_with_too_few_bots_waits_for_more() {
    let desk = class(&["ana"]);
    for bots in ["nowhere", "subs/ana nowhere"] {
        assert_has!(desk.run(&format!("league cup {bots}")).ok(), "A table needs 2 bots");
    }
    assert_has!(desk.read("cup/site/bots/ana.html"), "waits for rivals");
}

#[test]
fn the_released_league_goes_on() {
    let desk = Desk::new();
    desk.copy("fixtures/released/league-1", "cup");
    let bots = "cup/ana cup/jo";
    assert_eq!(
        [league(&desk, &format!("cup {bots}")).0, league(&desk, &format!("cup {bots} --games 4")).0],
        [0, 2]
    );
    assert_eq!(desk.read("cup/history.jsonl").lines().count(), 2);
    desk.run("verify cup/games/*").ok();
}

#[test]
fn replay_picks_a_bots_games() {
    let desk = Desk::new();
    desk.run("tournament a=random b=random c=greedy --games 4 --rule max_rounds=1 --log log").ok();
    assert_eq!(desk.run("replay log --bot c").ok(), desk.run("replay log --game 5").ok());
    assert_has!(desk.run("replay log --bot b --html page.html --games 6").stderr, "first 6 of b's 8 games");
    let page = desk.read("page.html");
    assert_eq!(
        [4, 5, 9, 10, 11].map(|game| page.contains(&format!(r#"{{"number":{game},"mode""#))),
        [true, false, true, true, false]
    );
    assert_has!(desk.run("replay log --bot d").refused(), "its players are a, b and c");
}

#[test]
fn groups_that_never_met_are_ranked_apart() {
    let desk = Desk::new();
    desk.run("match a=smart b=random --games 40 --seed 1 --log one").ok();
    desk.run("match c=greedy d=smart --games 40 --seed 2 --log two").ok();
    let text = desk.run("report one two --html page.html").ok();
    let places: Vec<&str> = text.lines().skip(3).take(4).map(|line| &line[..5]).collect();
    assert_eq!(places, ["A1. a", "A2. b", "B1. d", "B2. c"]);
    assert_has!(desk.read("page.html"), "Group B, which met no other");
}

#[test]
#[cfg(target_os = "linux")]
fn a_sandboxed_bot_cannot_read_the_leagues_secrets() {
    let desk = Desk::new();
    desk.write(
        "spy.sh",
        crate::confinement::shell_bot(&desk, "cat cup/league.json cup/games/* | grep seed >&2 && exit 1"),
    );
    let run = |flags: &str| league(&desk, &format!("cup 'sh spy.sh' greedy smart {flags}")).1;
    assert_eq!(run("--games 2 --no-sandbox")["broken"][0]["name"], "spy");
    let sandboxed = run("");
    assert_eq!((&sandboxed["broken"], &sandboxed["first_forfeits"]), (&json!([]), &json!([])));
}

#[test]
#[ignore = "needs node, playwright-core and Chromium"]
fn the_pages_fit_a_phone_and_a_laptop() {
    let desk = troubled_class();
    for games in [4, 8] {
        league(&desk, &format!("cup subs/* smart greedy --games {games} --rule target=1 --seed 1"));
    }
    let field = format!("tournament subs/* smart greedy --skip-broken --seed 1 {PATIENT}");
    desk.run(&format!("{field} --games 4 --tables 4 --html groups.html")).ok();
    desk.run(&format!("{field} --knockout --first-to 2 --html knockout.html")).ok();
    desk.run_shell(&format!(
        "node '{PROJECT}/tests/page/standings.js' *.html cup/site/index.html cup/site/bots/*"
    ))
    .ok();
}

#[test]
fn every_name_has_a_page_that_every_system_can_hold() {
    let desk = Desk::new();
    let names = ["Ana", "ana", "con", "NUL", "com1", "dot."];
    league(
        &desk,
        &format!("cup {} --games 1 --rule max_rounds=1", names.map(|it| format!("{it}=greedy")).join(" ")),
    );
    let pages = files_in(desk.path("cup/site/bots"));
    let stems: Vec<_> = pages.iter().map(|page| page.file_stem().unwrap().to_str().unwrap()).collect();
    assert_eq!(
        stems.iter().map(|it| it.split_inclusive('~').next().unwrap()).collect::<Vec<_>>(),
        ["ana", "ana~", "com1~", "con~", "dot_~", "nul~"]
    );
    stems.iter().for_each(|stem| assert_has!(desk.read("cup/site/index.html"), format!("bots/{stem}.html")));
}
