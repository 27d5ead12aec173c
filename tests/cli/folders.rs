//! A folder as a bot, and its `build` step.

use serde_json::{Value, json};

use crate::assert_has;
use crate::desk::program;
use crate::support::{Desk, PATIENT, Ran, files_in, parse_lines};

pub const FIRST_MOVE: &str = "fn choose(turn) { turn.legal[0] }";

/// A whole program, which runs `code` before it answers `hello`.
pub fn program_bot(code: &str) -> String {
    program(&format!("{code};\ngreet(); play_on()"))
}

/// A folder whose `build` makes its program, after running `code`.
pub fn write_built_bot(desk: &Desk, folder: &str, code: &str) {
    desk.write_executable(&format!("{folder}/source"), program_bot(""));
    desk.write(&format!("{folder}/steps"), format!(r#"{code}; copy("source", "bot")"#));
    desk.write(&format!("{folder}/dekabes.toml"), "command = './bot'\nbuild = 'puppet steps'");
}

fn run_line(desk: &Desk, arguments: &str) -> Value {
    let log =
        desk.run(&format!("match {arguments} greedy --games 1 --rule max_rounds=1 {PATIENT} --log -")).ok();
    assert!(!log.contains(r#""type":"forfeit""#), "{log}");
    parse_lines(&log).remove(0)
}

#[test]
fn a_folder_is_a_bot_in_every_command_and_is_named_for_itself() {
    let desk = Desk::new();
    desk.write("subs/ana/bot.rhai", "const N = 0;\nfn choose(turn) { turn.legal[N % turn.legal.len()] }");
    desk.write_executable("subs/Jo's bot/bot", program_bot(""));
    desk.write("subs/max/dekabes.toml", "name = 'Max'\ncommand = 'puppet main'");
    desk.write("subs/max/main", program_bot(""));
    write_built_bot(&desk, "subs/zoe", "");
    let played =
        desk.run(&format!("tournament subs/* --games 2 --rule max_rounds=1 {PATIENT} --json")).json();
    let mut names: Vec<_> =
        played["entrants"].as_array().unwrap().iter().map(|it| it["name"].as_str()).collect();
    names.sort();
    assert_eq!(
        (json!(names), &played["first_forfeits"]),
        (json!(["Jo's bot", "Max", "ana", "zoe"]), &json!([]))
    );
    assert_has!(desk.run(&format!("check subs/zoe/ {PATIENT}")).ok(), "checks passed");
    assert_has!(
        desk.run(&format!("ask subs/zoe 'teams; hand 6-6 5-5 4-1 3-2 2-0 1-1 1-0' {PATIENT}")).ok(),
        "zoe"
    );
    assert_has!(desk.feed(&format!("play subs/zoe --mode draw --seed 1 {PATIENT}"), "").ok(), "zoe");
    assert_has!(desk.run(&format!("tune subs/ana --param N=0..9 --games 10 {PATIENT}")).ok(), "ana, tuned");
    assert_has!(desk.feed("bot subs/ana", "{\"type\":\"hello\",\"protocol\":1}\n").ok(), r#""name":"ana""#);
    assert_has!(
        Ran::of(desk.dekabes("match . greedy --games 1").current_dir(desk.path("subs/ana"))).ok(),
        "ana"
    );
}

#[test]
fn a_folder_that_is_no_bot_says_why() {
    let desk = Desk::new();
    for (files, expected) in [
        (&[("notes.txt", "")][..], "has no entry file: it needs a bot.rhai, bot.py"),
        (&[("bot.py.txt", ""), (".DS_Store", "")], "It has bot.py.txt\n"),
        (&[("bot", "")], "its `bot` is not executable"),
        (&[("bot.py", ""), ("bot.js", "")], "more than one entry file, bot.js and bot.py: keep one"),
        (&[("dekabes.toml", "name = 'x'")], "missing field `command`"),
        (&[("dekabes.toml", "command = 'x'\nbiuld = 'make'")], "line 2: unknown field `biuld`"),
        (&[("dekabes.toml", "command = '.'")], "is not a file"),
        (&[("dekabes.toml", "command = 'expert:9999'")], "not a built-in"),
    ] {
        desk.remove("ana");
        files.iter().for_each(|(name, text)| desk.write(&format!("ana/{name}"), text));
        assert_has!(desk.run("match ana greedy").refused(), expected);
    }
}

#[test]
fn a_folders_fingerprint_covers_its_files_but_not_its_place_or_leftovers() {
    let desk = Desk::new();
    desk.write("ana/dekabes.toml", "command = 'puppet main'");
    desk.write("ana/main", program_bot(""));
    let first = run_line(&desk, "ana")["bots"][0].clone();
    for name in [".git/HEAD", "__pycache__/a.pyc", "debug.log", "Thumbs.db", "target/CACHEDIR.TAG"] {
        desk.write(&format!("ana/{name}"), "x");
    }
    desk.rename("ana", "jo");
    desk.run("league jo/cup smart greedy --games 1").ok();
    desk.run("match smart greedy --log jo/g.jsonl.gz").ok();
    assert_eq!(run_line(&desk, "jo")["bots"][0], first);
    desk.write("jo/data/weights.txt", "1");
    assert_ne!(run_line(&desk, "jo")["bots"][0], first);
}

#[test]
#[cfg(unix)]
fn a_folders_fingerprint_covers_what_its_links_lead_to() {
    let desk = Desk::new();
    desk.write_executable("jo/bot", program_bot(""));
    desk.write("jo/data/weights.txt", "1");
    let before = run_line(&desk, "jo")["bots"][0].clone();
    desk.run_shell("mv jo/data shared; ln -s ../shared jo/data; ln -s nowhere jo/broken; ln -s . jo/loop")
        .ok();
    assert_eq!(run_line(&desk, "jo")["bots"][0], before);
    desk.write("shared/weights.txt", "2");
    assert_ne!(run_line(&desk, "jo")["bots"][0], before);
}

#[test]
fn a_build_runs_once_for_each_change_and_leaves_the_folder_alone() {
    let desk = Desk::new();
    write_built_bot(&desk, "ana", &format!(r#"append("{}", "x")"#, desk.address("builds")));
    let builds_after_a_run = || {
        run_line(&desk, "ana --concurrency 2");
        desk.read("builds").len()
    };
    assert_eq!([builds_after_a_run(), builds_after_a_run()], [1, 1]);
    desk.write("ana/more.txt", "");
    assert_eq!([builds_after_a_run(), builds_after_a_run()], [2, 2]);
    assert!(!desk.path("ana/bot").exists());
    let [home] = &files_in(desk.path("cache/dekabes/builds"))[..] else { panic!("one folder has builds") };
    assert_eq!(files_in(home).iter().filter(|version| version.is_dir()).count(), 1);
}

#[test]
fn a_build_that_fails_or_overruns_shows_its_output() {
    let desk = Desk::new();
    write_built_bot(
        &desk,
        "ana",
        &format!(
            r#"append("{}", "x"); for n in 1..=100 {{ print(n) }} warn("oops"); quit(3)"#,
            desk.address("builds")
        ),
    );
    for _ in 0..2 {
        let error = desk.run("match ana greedy").refused();
        assert_has!(error, "its build failed: exit status 3\n  | 1\n");
        assert_has!(error, "| 100\n  | oops\n");
    }
    assert_eq!(desk.read("builds").len(), 1);
    write_built_bot(&desk, "jo", &format!(r#"while !exists("{}") {{ say("y") }}"#, desk.address("go")));
    assert_has!(desk.run("match jo greedy --build-time 100ms").refused(), "its build took over 100ms");
    desk.write("go", "");
    run_line(&desk, "jo --build-time none");
}

#[test]
fn a_build_gets_its_files_dates_and_its_hidden_files() {
    let desk = Desk::new();
    write_built_bot(
        &desk,
        "ana",
        r#"if date_of("source") <= date_of("z-product") || !exists(".cargo/config.toml") || exists(".git") { quit(1) }"#,
    );
    for file in ["z-product", ".cargo/config.toml", ".git/HEAD"] {
        desk.write(&format!("ana/{file}"), "");
    }
    let product = std::fs::File::options().write(true).open(desk.path("ana/z-product"));
    product.unwrap().set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    run_line(&desk, "ana");
}

#[test]
fn a_build_that_the_host_may_have_failed_is_tried_again() {
    let desk = Desk::new();
    let failure = r#"say("ld: No space left on device"); quit(1)"#;
    write_built_bot(&desk, "jo", &format!(r#"if !exists("{}") {{ {failure} }}"#, desk.address("room")));
    assert_has!(desk.run("match jo greedy").refused(), "its build failed");
    desk.write("room", "");
    run_line(&desk, "jo");
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_that_was_limited_or_killed_is_tried_again() {
    use crate::sandbox::write_shell_build;
    let desk = Desk::new();
    write_shell_build(&desk, "ana", "head -c 2000000 /dev/zero >object || exit 1");
    desk.run_shell("ulimit -f 1000; dekabes match ana greedy").refused();
    run_line(&desk, "ana");

    write_shell_build(&desk, "max", &format!("[ -e {} ] || kill -KILL $$", desk.address("room")));
    assert_has!(desk.run("match max greedy").refused(), "its build failed");
    desk.write("room", "");
    run_line(&desk, "max");
}

#[test]
#[cfg(target_os = "linux")]
fn our_own_output_in_a_bots_folder_is_no_part_of_its_version() {
    let desk = Desk::new();
    desk.write("ana/dekabes.toml", "command = 'puppet main'");
    desk.write("ana/main", program_bot(""));
    let once_open = "until [ -e ana/out ]; do sleep 0.01; done";
    let run = format!("dekabes match ana greedy --games 1 --rule max_rounds=1 {PATIENT} --log -");
    let version = run_line(&desk, "ana")["bots"].clone();
    for output in [">ana/out 2>ana/err", "2>ana/err | cat >ana/out"] {
        desk.run_shell(&format!("rm -f ana/out; {{ {once_open}; {run}; }} {output}")).ok();
        assert_eq!(parse_lines(&desk.read("ana/out"))[0]["bots"], version, "{output}");
        assert_has!(desk.read("ana/err"), "1 game");
    }
}
