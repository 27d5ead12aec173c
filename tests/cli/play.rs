//! `play`, with its input piped.

use std::path::MAIN_SEPARATOR;

use crate::assert_has;
#[cfg(unix)]
use crate::support::files_in;
use crate::support::{Desk, MODES, PATIENT, Ran, lines_of_type, parse_lines};
use crate::system::{CONFIG, HOME_VARIABLE};

const KNOWN: &str = "play greedy --mode block7 --deals fixtures/deals/known.jsonl --seed 1";

fn play(desk: &Desk, arguments: &str, typed: &str) -> String {
    desk.feed(arguments, typed)
        .ok()
        .replace(&*desk.path("").to_string_lossy(), "~/")
        .replace(MAIN_SEPARATOR, "/")
}

/// The transcript of a match in which `greedy` has the person's seat, and that seat's moves as typed.
pub fn greedy_game(desk: &Desk, mode: &str, flags: &str) -> (String, Vec<String>) {
    let others =
        [("three", 2), ("teams", 3), ("cutthroat", 3)].iter().find(|it| it.0 == mode).map_or(1, |it| it.1);
    let log = desk.transcript(&format!(
        "human=greedy {} --mode {mode} --games 1 --no-duplicate {flags}",
        "smart ".repeat(others)
    ));
    let own = lines_of_type(&log, "play").into_iter().filter(|play| play["seat"] == 0);
    let moves = own
        .map(|play| format!("{}{} {}\n", play["tile"][0], play["tile"][1], play["end"].as_str().unwrap()))
        .collect();
    (log.split_once('\n').unwrap().1.to_owned(), moves)
}

#[test]
fn every_command_and_many_mistakes() {
    let typed = "help\nrules\nundo\nreview\n1-0\n0-0\nhnit\npass\n7-1\n66\nhand\nscore\nunseen\n4-4 right\n4-4 on 5\n6-5 up\n\
                 PLAY 5|6\nhistory\nundo\nboard\n44 goch\nsave\nsave copy.json\nsave fixtures\nsave nowhere/x\nresign\nhint\nno\n";
    insta::assert_snapshot!(play(&Desk::new(), KNOWN, typed));
}

#[test]
fn it_asks_which_end_only_when_that_matters() {
    let desk = Desk::new();
    desk.write(
        "deal.jsonl",
        r#"{"hands":[["66","64","53","44","22","21","10"],["65","54","41","33","32","20","00"]]}"#,
    );
    let screen = play(&desk, "play greedy --mode block7 --deals deal.jsonl --seed 1", "66\n64\n");
    assert!(!screen.contains("On the left ("), "{screen}");
    desk.write(
        "deal.jsonl",
        r#"{"hands":[["66","53","63","44","22","21","10"],["65","54","11","41","42","20","00"]]}"#,
    );
    let screen = play(&desk, "play greedy --mode block7 --deals deal.jsonl --seed 1", "66\n53\n63\n6\n");
    assert_has!(screen, "On the left (3) or the right (6)? 6\nYou play 6-3 on the right, leaving 3 and 3.");
}

#[test]
fn play_writes_the_transcript_of_a_match_and_fits_80_columns() {
    for mode in MODES {
        let desk = Desk::new();
        let (log, moves) = greedy_game(&desk, mode, "--seed 12");
        let screen =
            play(&desk, &format!("play --mode {mode} --seed 12 --ascii --log own.jsonl"), &moves.concat());
        assert!(desk.read("own.jsonl") == log && desk.read("data/dekabes/games/1.jsonl") == log, "{mode}");
        assert!(
            screen.lines().all(|line| line.len() <= 80 && line.is_ascii() && !line.contains('\x1b')),
            "{screen}"
        );
        assert_has!(desk.run("replay").ok(), "the game after");
        assert_has!(desk.run("review --round 1 --effort 10").ok(), "seat 0 (human)");
        desk.run("play --resume").refused();
    }
}

#[test]
fn a_whole_game_with_a_hint_a_review_and_a_second_game() {
    let desk = Desk::new();
    let (_, mut moves) = greedy_game(&desk, "teams", "--seed 5 --rule target=1");
    assert_has!(play(&Desk::new(), "play --seed 5 --rule target=1 --sound", &moves.concat()), "Dekabès!\x07");
    moves.insert(2, "hint\n".to_owned());
    insta::assert_snapshot!(play(
        &desk,
        "play --seed 5 --rule target=1",
        &format!("{}review\nyes\nquit\n", moves.concat())
    ));
}

#[test]
fn stopping_after_any_move_and_undoing_lose_nothing() {
    let desk = Desk::new();
    let (log, moves) = greedy_game(&desk, "draw", "--seed 3 --rule max_rounds=2");
    assert_has!(play(&desk, "play --mode draw --seed 3 --rule max_rounds=2", ""), "play --resume");
    for (index, typed) in moves.iter().enumerate() {
        let detour = if index > 0 { format!("undo\n{}", moves[index - 1]) } else { String::new() };
        play(&desk, "play --resume", &format!("{detour}{typed}quit\n"));
    }
    assert!(desk.read("data/dekabes/games/1.jsonl") == log);
}

#[test]
fn a_review_after_an_undo_and_a_resume_is_that_of_the_straight_game() {
    let (desk, table) = (Desk::new(), "play --seed 5 --rule target=1");
    let (_, moves) = greedy_game(&desk, "teams", "--seed 5 --rule target=1");
    let review = |screen: String| screen.split_once("real choice").unwrap().1.to_owned();
    let straight = review(play(&Desk::new(), table, &format!("{}review\n", moves.concat())));
    play(&desk, table, &format!("{}undo\n{}", moves[..3].concat(), moves[2]));
    assert_eq!(review(play(&desk, "play --resume", &format!("{}review\n", moves[3..].concat()))), straight);
}

#[test]
fn a_bot_that_cannot_start_for_the_next_game_leaves_no_save() {
    let desk = Desk::new();
    desk.write_program(
        "once",
        r#"if exists("started") { quit(1) } touch("started"); greet(); while read() {}"#,
    );
    let table = "--mode block7 --deals fixtures/deals/known.jsonl";
    let run = desk.feed(&format!("play ./once {table}"), "resign\nyes\n");
    assert_has!(run.stderr, "cannot start `./once`");
    assert_has!(desk.run("play --resume").refused(), "there is no game to resume");
}

#[test]
fn a_new_game_leaves_an_older_save_alone() {
    let desk = Desk::new();
    play(&desk, KNOWN, "66\n");
    let first = desk.read("data/dekabes/saves/1.json");
    play(&desk, "play", "");
    assert_eq!(desk.read("data/dekabes/saves/1.json"), first);
    assert_has!(play(&desk, "play --resume", ""), "before this one: --resume ~/data/dekabes/saves/1.json");
    assert_has!(play(&desk, "play --resume data/dekabes/saves/1.json", ""), "[4|6][6|6]");
}

#[test]
fn a_copy_of_the_folder_resumes_the_same_game() {
    let desk = Desk::new();
    play(&desk, "play --mode draw", "");
    play(&desk, KNOWN, "66\n");
    let newest = std::fs::File::open(desk.path("data/dekabes/saves/2.json")).unwrap();
    newest.set_modified(std::time::UNIX_EPOCH).unwrap();
    let screen = play(&desk, "play --resume", "");
    assert_has!(screen, "[4|6][6|6]");
    assert_has!(screen, "before this one: --resume ~/data/dekabes/saves/1.json");
}

#[test]
fn save_replaces_only_a_save_of_the_same_game() {
    let desk = Desk::new();
    let screen = play(&desk, KNOWN, "save g.json\n66\nsave g.json\n");
    assert_eq!(screen.matches("Saved to g.json").count(), 2);
    let first = desk.read("g.json");
    assert_has!(play(&desk, "play --seed 5", "save g.json\n"), "g.json exists already");
    assert_eq!(desk.read("g.json"), first);
}

#[test]
fn a_save_from_another_folder_does_not_overwrite_the_game_with_its_number() {
    let desk = Desk::new();
    play(&desk, "play --seed 5", "resign\n");
    let first = desk.read("data/dekabes/games/1.jsonl");
    desk.write("data/dekabes/saves/1.json", desk.read("fixtures/released/save-1.json"));
    assert_has!(play(&desk, "play --resume", "resign\n"), "games/1_2.jsonl");
    assert_eq!(desk.read("data/dekabes/games/1.jsonl"), first);
    assert_has!(desk.run("replay").ok(), "(block7)");
}

/// A bot that leaves the file `started` behind.
pub const TELLTALE: &str = r#"touch("started"); greet(); play_on()"#;

/// Writes `theirs.json`, a save against `bot` that this user did not make.
pub fn write_foreign_save(desk: &Desk, bot: &str) {
    let save = desk.read("fixtures/released/save-1.json");
    desk.write("theirs.json", save.replace(r#""bots":["greedy"]"#, &format!(r#""bots":["{bot}"]"#)));
}

#[test]
fn someone_elses_save_starts_no_program_and_no_build_without_a_terminal() {
    let desk = Desk::new();
    desk.write_program("bot", TELLTALE);
    desk.write("entry/dekabes.toml", "build = \"false\"\ncommand = \"bot.rhai\"\n");
    desk.write("entry/bot.rhai", desk.read("scripts/greedy.rhai"));
    let web = if cfg!(feature = "online") { "--web" } else { "" };
    for (bot, flags) in [("./bot", ""), ("./bot", web), ("entry", "")] {
        write_foreign_save(&desk, bot);
        let error = desk.feed(&format!("play --resume theirs.json {flags}"), "yes\n").refused();
        assert_has!(error, format!("\n  {bot}\nIf you trust them"));
        assert_has!(error, format!("move the save into {}", desk.path("data/dekabes/saves").display()));
    }
    assert!(!desk.path("started").exists());

    write_foreign_save(&desk, "scripts/greedy.rhai");
    assert_has!(play(&desk, &format!("play --resume theirs.json {PATIENT}"), ""), "[4|6][6|6]");
    write_foreign_save(&desk, "./bot");
    desk.write("data/dekabes/saves/moved.json", desk.read("theirs.json"));
    play(&desk, &format!("play --resume data/dekabes/saves/moved.json {PATIENT}"), "");
    assert!(desk.path("started").exists());
}

#[test]
fn a_copy_of_ones_own_save_goes_on_unless_its_programs_were_changed() {
    let desk = Desk::new();
    desk.write_program("bot", TELLTALE);
    play(&desk, &format!("play ./bot --mode draw --seed 1 {PATIENT}"), "save own.json\n");
    assert_has!(play(&desk, &format!("play --resume own.json {PATIENT}"), ""), "Saved.");
    for (own, changed) in [("./bot", "./bot more"), (r#""folder":""#, r#""folder":"/elsewhere/"#)] {
        desk.write("changed.json", desk.read("own.json").replace(own, changed));
        assert_has!(desk.run("play --resume changed.json").refused(), "may be someone else's save");
    }
}

#[test]
fn saves_and_transcripts_are_told_apart() {
    let desk = Desk::new();
    desk.write("home/.keep", "");
    let typed = "save ~/g.json\nsave -\n";
    assert_has!(
        Ran::fed(desk.dekabes(KNOWN).env(HOME_VARIABLE, desk.path("home")), typed).ok(),
        "so name a file"
    );
    assert_has!(desk.run("replay home/g.json").refused(), "for `dekabes play --resume`");
    assert_has!(
        desk.run("play --resume fixtures/cases/legal/two-ties.jsonl").refused(),
        "`dekabes replay` shows"
    );
}

#[test]
fn after_resigning_only_the_results_are_told() {
    let screen = play(&Desk::new(), "play --mode cutthroat --seed 1", "resign\n");
    let rest = screen.split_once("You resign.").unwrap().1;
    assert!(rest.contains("wins the game") && !rest.contains(", leaving "), "{rest}");
}

#[test]
fn a_released_save_still_opens() {
    assert_has!(play(&Desk::new(), "play --resume fixtures/released/save-1.json", ""), "[4|6][6|6]");
}

#[test]
fn released_defaults_still_open() {
    let desk = Desk::new();
    desk.write(&format!("{CONFIG}/play.json"), desk.read("fixtures/released/defaults-1.json"));
    assert_has!(play(&desk, "play", ""), "(draw, target=2): you against greedy");
}

#[test]
fn a_damaged_save_is_explained_and_left_as_it_is() {
    let desk = Desk::new();
    let save = desk.read("fixtures/released/save-1.json");
    for (text, message) in [
        (save[..save.len() / 2].to_owned(), "is damaged, or is not a save"),
        (save.replacen(r#""format":1"#, r#""format":3"#, 1), "is in format 3"),
        (save.replace(r#""tile":[6,4]"#, r#""tile":[5,5]"#), "event 4: seat 1: 5-5 matches neither end"),
        (save.replacen("block7", "draw", 1), "is damaged"),
        (save.replacen(r#""block7""#, "null", 1), r#"mode": invalid type: null"#),
        (save.replacen(r#""format":1"#, r#""other":1"#, 1), r#"it has no "format" number"#),
    ] {
        desk.write("bad.json", &text);
        assert_has!(desk.run("play --resume bad.json").refused(), message);
        assert_eq!(desk.read("bad.json"), text);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_saves_and_the_defaults_as_they_were() {
    let desk = Desk::new();
    play(&desk, "play --mode draw --save-defaults", "");
    let files = || {
        let paths = ["data/dekabes/saves", CONFIG].into_iter().flat_map(|it| files_in(desk.path(it)));
        paths.map(|path| (std::fs::read(&path).unwrap(), path)).collect::<Vec<_>>()
    };
    let before = files();
    for (flags, message) in
        [("", "is not being saved"), ("--resume", "is not being saved"), ("--save-defaults", "cannot write")]
    {
        assert_has!(desk.run_shell(&format!("ulimit -f 0; exec dekabes play {flags} 2>&1")).stdout, message);
        assert_eq!(files(), before);
    }
}

#[test]
fn empty_files_are_passed_over() {
    let desk = Desk::new();
    play(&desk, KNOWN, "resign\n");
    play(&desk, KNOWN, "66\n");
    for file in ["data/dekabes/saves/3.json", "data/dekabes/games/4.jsonl", &format!("{CONFIG}/play.json")] {
        desk.write(file, "");
    }
    let screen = play(&desk, "play --resume", "");
    assert!(screen.contains("[4|6][6|6]") && !screen.contains("before this one"), "{screen}");
    assert_has!(desk.run("replay").ok(), "resigns");
    assert_has!(play(&desk, "play", ""), "(teams)");
    assert_has!(desk.run("play --resume data/dekabes/saves/3.json").refused(), "it is empty");
}

#[test]
fn the_error_for_a_damaged_save_names_the_newest_good_one() {
    let desk = Desk::new();
    play(&desk, KNOWN, "66\n");
    ["2", "3"].iter().for_each(|slot| desk.write(&format!("data/dekabes/saves/{slot}.json"), "{"));
    let error = desk.run("play --resume").refused();
    assert_has!(error, "3.json is damaged");
    assert_has!(error, format!("--resume {}", desk.path("data/dekabes/saves/1.json").display()));
}

#[test]
fn a_game_that_cannot_be_kept_is_still_logged_and_saved() {
    let desk = Desk::new();
    desk.write("data/dekabes/games", "not a folder");
    assert_has!(desk.feed(&format!("{KNOWN} --log g.jsonl"), "resign\n").stderr, "cannot write");
    desk.run("verify g.jsonl").ok();
    std::fs::remove_file(desk.path("data/dekabes/games")).unwrap();
    play(&desk, "play --resume", "");
    assert_eq!(desk.read("data/dekabes/games/1.jsonl"), desk.read("g.jsonl"));
}

#[test]
fn defaults_are_remembered_and_flags_override_them() {
    let desk = Desk::new();
    play(
        &desk,
        "play scripts/blocker.rhai random --mode three --rule target=2 --save-defaults --move-time 60s",
        "",
    );
    let elsewhere = Ran::of(desk.dekabes("play --move-time 60s").current_dir(desk.path("data"))).ok();
    assert_has!(elsewhere, "(three, target=2): you against blocker against random");
    assert_has!(play(&desk, "play --mode draw", ""), "(draw, target=2): you against blocker.");
    assert_has!(desk.run("play smart smart --mode draw").refused(), "draw has 2 seats");
    assert_has!(desk.run("play smart smart smart").refused(), "the mode is your saved default");
}

#[test]
fn two_people_take_turns_at_the_keyboard() {
    let desk = Desk::new();
    let screen = play(
        &desk,
        "play ana=human jo=human --mode block7 --deals fixtures/deals/known.jsonl --log g.jsonl",
        "66\n64\nresign\n",
    );
    insta::assert_snapshot!(screen);
    assert_eq!(parse_lines(&desk.read("g.jsonl")).last().unwrap()["winner"], 1);
}

#[test]
fn a_level_is_a_built_in_unless_a_file_has_its_name() {
    let desk = Desk::new();
    assert_has!(
        play(&desk, "play easy mwayen x=HARD --mode cutthroat", ""),
        "greedy against smart against x."
    );
    desk.write("hard/bot.rhai", desk.read("scripts/greedy.rhai"));
    assert_has!(play(&desk, "play hard --mode draw --move-time 60s", ""), "you against hard.");
}

#[test]
fn copies_of_a_bot_are_named_for_their_places() {
    let screen = play(&Desk::new(), "play --seed 5", "");
    assert!(screen.contains("you and North against East and West") && !screen.contains('#'), "{screen}");
    assert_has!(screen, "North (smart, partner)");
}

#[test]
fn a_narrow_output_is_never_overrun() {
    let desk = Desk::new();
    let (_, moves) = greedy_game(&desk, "teams", "--seed 5 --rule target=1");
    desk.write("typed", format!("help\nrules\nunseen\nhint\n{}review\n", moves.concat()));
    for language in ["en", "ht", "fr"] {
        let screen: String = ["play --seed 5 --rule target=1 <typed", "replay", "play --stats"]
            .map(|it| Ran::of(desk.dekabes(&format!("{it} --lang {language}")).env("COLUMNS", "40")).ok())
            .concat();
        // A position and a path are copied whole, and the terminal itself shows what was typed.
        let is_exempt =
            |line: &str| line.contains("teams; ") || line.contains(".jsonl") || line.ends_with("review");
        let too_long = screen.lines().find(|line| line.trim_end().chars().count() > 40 && !is_exempt(line));
        assert_eq!(too_long, None);
    }
}
