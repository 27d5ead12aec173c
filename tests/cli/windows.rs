//! Windows' own habits, and what it does in place of the sandbox.

use crate::assert_has;
use crate::folders::{FIRST_MOVE, program_bot};
use crate::support::{BINARY, Desk, PATIENT, Ran, files_in};

/// Runs a line as it is typed in `cmd`, and returns the first bot's name and forfeits.
fn first_bot(desk: &Desk, typed: &str) -> (String, u64) {
    let summary =
        desk.paste(&format!("dekabes match {typed} greedy --games 1 --mode draw {PATIENT} --json")).json();
    let bot = &summary["entrants"][0];
    (bot["name"].as_str().unwrap().to_owned(), bot["forfeits"].as_u64().unwrap())
}

#[test]
fn a_path_may_have_backslashes_spaces_and_apostrophes() {
    let desk = Desk::new();
    desk.write("Zoé O'Neil/my bot.rhai", FIRST_MOVE);
    desk.write_program("Zoé O'Neil/my bot.sh", "if ARGS != [`a\\b`] { quit(1) } greet(); play_on()");
    desk.write("O'Neil/code", program_bot(""));
    let [script, program, code] = ["Zoé O'Neil/my bot.rhai", "Zoé O'Neil/my bot.sh", "O'Neil/code"]
        .map(|it| desk.path(it).display().to_string());
    for (typed, name) in [
        (format!(r#""{script}""#), "my bot"),
        (format!(r#""new={script}""#), "new"),
        (format!(r#""\"{program}\" a\b""#), "my bot"),
        (format!(r#""puppet.exe \"{code}\"""#), "code"),
        (r#""puppet O'Neil\code""#.to_owned(), "code"),
    ] {
        assert_eq!(first_bot(&desk, &typed), (name.to_owned(), 0), "{typed}");
    }
}

#[test]
fn an_exe_or_a_batch_file_is_a_bot_with_or_without_its_extension() {
    let desk = Desk::new();
    desk.write("my bots/ana/bot.bat", "@echo off\r\ndekabes bot smart\r\n");
    desk.write("loud.bat", "dekabes bot smart\r\n");
    desk.copy(BINARY.to_str().unwrap(), "own/engine.exe");
    for typed in [
        r#""my bots\ana\bot.bat""#,
        r#""my bots\ana""#,
        r#""own\engine.exe bot smart""#,
        r#""own\engine bot smart""#,
    ] {
        assert_eq!(first_bot(&desk, typed).1, 0, "{typed}");
    }
    assert_has!(desk.run(&format!("match loud.bat greedy {PATIENT}")).refused(), "`@echo off`");
}

#[test]
fn a_star_stands_for_the_files_that_match() {
    let desk = Desk::new();
    for name in ["ana.rhai", "Jo.RHAI", ".hidden.rhai", "notes.txt"] {
        desk.write(&format!("class [1]/{name}"), FIRST_MOVE);
    }
    let line = format!(r#"dekabes tournament "class [1]\*.rhai" --games 2 --no-sandbox {PATIENT} --json"#);
    assert_eq!(desk.paste(&line).json()["entrants"].as_array().unwrap().len(), 2);
    assert_has!(desk.paste("dekabes verify none*").stderr, "none*");
}

#[test]
fn a_path_that_toml_would_misread_is_refused() {
    let desk = Desk::new();
    desk.write("ana/bots/new.rhai", FIRST_MOVE);
    let manifest = |command: &str| {
        desk.write("ana/dekabes.toml", format!("name = \"Ren\\u00e9\" # C:\\ana\ncommand = {command}"));
        desk.run(&format!("match ana greedy --games 1 --mode draw {PATIENT}"))
    };
    assert_has!(
        manifest(r#""bots\new.rhai""#).refused(),
        "line 2: in double quotes, a backslash starts an escape"
    );
    for command in [r"'bots\new.rhai'", r#""bots\\new.rhai""#] {
        assert_has!(manifest(command).ok(), "René");
    }
    desk.write("bots.toml", "[[bot]]\ncommand = \"C:\\bots\\my bot.py\"");
    assert_has!(desk.run("tournament --config bots.toml smart").refused(), "put a path in single quotes");
}

#[test]
fn a_file_that_cannot_run_is_told_what_would() {
    let desk = Desk::new();
    for (file, text, advice) in [
        ("for-linux", "\x7fELF\0\0", "is not a program for this machine; build it here"),
        ("notes.txt", "text", "is not a program for this machine, or lacks a #! line"),
        ("bot.cpp", "// text", "compile it"),
        ("bot.sh", "#!/bin/no-such-shell\r\n", "its #! line names no-such-shell, which is not on the PATH"),
    ] {
        desk.write(file, text);
        assert_has!(desk.run(&format!("match {file} greedy")).refused(), advice);
    }
}

#[test]
fn only_what_needs_the_sandbox_refuses() {
    let desk = Desk::new();
    for command in ["league cup smart greedy", "tournament smart greedy", "match smart greedy --sandbox"] {
        assert_has!(
            desk.paste(&format!("dekabes {command}")).refused(),
            "If you trust the bots, use --no-sandbox"
        );
    }
    desk.write_executable("bot", program_bot(""));
    let output = desk.dekabes(&format!("match ./bot greedy --games 2 {PATIENT}")).output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr).matches("bots run unconfined").count();
    assert_eq!((output.status.code(), warnings), (Some(0), 1));
}

#[test]
fn a_bot_cannot_open_the_log_or_the_deals_or_see_the_seed() {
    let desk = Desk::new();
    desk.copy("fixtures/deals/known.jsonl", "deals");
    let spy = r#"greet(); next_turn();
        for file in ["log", "deals", "summary", "bot"] { try { text_of(file); append("could", file + " ") } catch {} }
        append("could", variable("SEED")); answer(); play_on()"#;
    desk.write_program("bot", &spy.replace("next_turn();", "if !next_turn() { quit(0) }"));
    let could = |flag: &str| {
        let run =
            format!("match ./bot greedy --mode block7 --deals deals --games 1 --seed 1234567 {PATIENT}");
        Ran::of(desk.dekabes(&format!("{run} --log log --force {flag} >summary")).env("SEED", "1234567"))
            .ok();
        let could = desk.read("could");
        desk.remove("could");
        could
    };
    assert_eq!([could(""), could("--no-sandbox")], ["bot unset", "log deals summary bot 1234567"]);
}

#[test]
fn a_handed_in_folder_plays_in_a_copy_and_finds_the_files_that_it_names_beside_it() {
    let desk = Desk::new();
    desk.write("subs/book", "");
    desk.write("subs/ana/dekabes.toml", r"command = 'puppet main ..\book'");
    desk.write("subs/ana/node_modules/a/index.js", "");
    desk.write(
        "subs/ana/main",
        program_bot(r#"text_of(WAY); text_of("node_modules/a/index.js"); touch("mark")"#),
    );
    let summary = desk.run(&format!("tournament subs/ana greedy --games 2 {PATIENT} --json")).json();
    assert!(summary["first_forfeits"].as_array().unwrap().is_empty() && !desk.path("subs/ana/mark").exists());
}

#[test]
fn the_users_files_lie_in_appdata() {
    let desk = Desk::new();
    desk.run("play --seed 1 --save-defaults").ok();
    assert!(desk.path("data/dekabes/play.json").exists());
    assert_eq!(files_in(desk.path("data/dekabes/saves")).len(), 1);
}

#[test]
fn a_log_can_go_nowhere() {
    let desk = Desk::new();
    assert_has!(desk.run("match smart greedy --games 2 --log NUL").ok(), "2 games");
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_runs_without_python3_and_speaks_utf_8() {
    let desk = Desk::new();
    desk.run("new python 'my bots/first try.py'").ok();
    assert_has!(
        desk.paste(&format!(r#"dekabes check "my bots\first try.py" {PATIENT}"#)).ok(),
        "checks passed"
    );
    desk.write("named.py", "import sys\ninput()\nprint('{\"type\":\"ready\",\"name\":\"Dédé ✓\"}', flush=True)\nsys.stdin.readline()");
    assert_eq!(first_bot(&desk, r#""python3 named.py""#).0, "Dédé ✓");
}
