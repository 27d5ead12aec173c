//! The full sandbox, which handed-in code gets with no flag.
#![cfg(target_os = "linux")]

use serde_json::json;

use crate::assert_has;
use crate::confinement::{attempting, names, shell_bot, successes};
use crate::folders::FIRST_MOVE;
use crate::support::{Desk, PATIENT, wait_for};

/// Makes `folder` a bot that is this `sh` program.
fn hand_in(desk: &Desk, folder: &str, program: &str) {
    desk.write(&format!("{folder}/dekabes.toml"), "command = 'sh main.sh'");
    desk.write(&format!("{folder}/main.sh"), program);
}

/// `DESK` is the folder that the referee runs in.
const ESCAPES: [(&str, &str); 14] = [
    ("read a private file", "cat DESK/diary"),
    ("follow a link to it", "cat link"),
    (
        "have us copy it",
        "dd if=/dev/null of=DESK/subs/ana/node_modules oflag=nofollow,append conv=notrunc; cat node_modules",
    ),
    ("read a rival's code", "cat ../jo/bot.rhai"),
    ("list the rivals", "ls DESK/subs"),
    ("write a file", "echo >>DESK/notes"),
    ("make a file", "echo >DESK/new"),
    ("write its original folder", "echo >>DESK/subs/ana/.#new"),
    ("empty a file", "truncate -s 0 DESK/notes"),
    ("change a file's mode", "chmod 600 DESK/notes"),
    ("change a file's date", "touch -c DESK/notes"),
    ("remove a file", "rm DESK/notes"),
    ("see the environment", "[ -n \"$PASSWORD\" ]"),
    ("signal the referee", "kill -CONT $PPID"),
];

const WORK: [(&str, &str); 9] = [
    ("read its own folder", "grep 1 .weights && ls"),
    ("read what is allowed", "cat ../../shared/book"),
    ("write in its folder", "echo 2 >>.weights && mkdir new && echo >new/file && mv new/file moved"),
    ("run what it made", "cp /bin/sh made && chmod 700 made && touch -d 2020-01-01 made && ./made -c :"),
    ("have a temporary folder to itself", "mkdir \"$TMPDIR/mine\" && mktemp"),
    ("have shared memory", "echo 1 >/dev/shm/dekabes-test && grep 1 /dev/shm/dekabes-test"),
    ("see itself", "grep cat /proc/self/cmdline"),
    ("time a child out", "timeout 0.1 sleep 600; [ $? = 124 ]"),
    ("stop its own child", "sleep 600 & kill $! && ! wait $!"),
];

fn outcome(attempts: &[(&str, &str)], command: &str) -> Vec<String> {
    let desk = Desk::new();
    hand_in(
        &desk,
        "subs/ana",
        &attempting(&desk, attempts).replace("DESK/", &desk.path("").to_string_lossy()),
    );
    desk.write("subs/jo/bot.rhai", FIRST_MOVE);
    for file in ["subs/ana/.weights", "diary", "notes", "shared/book"] {
        desk.write(file, "1");
    }
    desk.run_shell("ln -s ../../diary subs/ana/link; ln -s ../../diary subs/ana/node_modules").ok();
    let flags = format!("--mode block7 --games 1 --allow-read shared --bot-logs logs {PATIENT}");
    desk.run_shell(&format!("PASSWORD=x dekabes {command} subs/ana subs/jo {flags}")).ok();
    let name = desk.run_shell("cd logs; grep -l . ana.1.*").stdout;
    name.lines().next().map_or_else(Vec::new, |name| successes(&desk, &format!("logs/{name}")))
}

#[test]
fn handed_in_code_reaches_nothing_but_its_own_files() {
    for command in ["match", "league cup --no-sandbox"] {
        let expected = ESCAPES.len() - usize::from(command == "match");
        assert_eq!(outcome(&ESCAPES, command), names(&ESCAPES)[..expected], "{command}");
    }
    for command in ["league cup", "tournament", "match --sandbox"] {
        assert_eq!(outcome(&ESCAPES, command), [""; 0], "{command}");
        assert_eq!(outcome(&WORK, command), names(&WORK), "{command}");
        assert!(!std::path::Path::new("/dev/shm/dekabes-test").exists());
    }
}

#[test]
fn a_leagues_bot_that_lives_beside_the_league_cannot_read_its_seed_or_its_rivals() {
    let desk = Desk::new();
    let attempts = [
        ("read the seed", "cat cup/league.json"),
        ("list the games", "ls cup/games"),
        ("read a rival", "cat rival.rhai || cat subs/jo/bot.rhai"),
        ("read", "cat bot.sh"),
    ];
    desk.write("bot.sh", attempting(&desk, &attempts));
    desk.write("rival.rhai", FIRST_MOVE);
    desk.write("subs/jo/bot.rhai", FIRST_MOVE);
    desk.run(&format!("league cup 'sh bot.sh' rival.rhai subs/jo --mode draw --games 1 {PATIENT}")).ok();
    let said = desk.read("cup/private/bot.txt");
    assert_eq!(Vec::from_iter(said.lines().filter(|line| line.contains("could"))), ["  | could read"; 2]);
}

#[test]
fn check_and_ask_tell_an_entrant_what_the_league_will_deny() {
    let desk = Desk::new();
    desk.write("models/weights", "1");
    hand_in(&desk, "ana", &shell_bot(&desk, "cat ../models/weights >/dev/null || exit 1"));
    let weights = desk.path("models/weights").canonicalize().unwrap().display().to_string();
    let advice =
        format!("the sandbox kept it from reading {weights}; if it needs that, add --allow-read {weights}");
    assert_has!(desk.run(&format!("check ana {PATIENT}")).stdout, advice);
    assert_has!(
        desk.run(&format!("ask ana 'teams; hand 6-6 5-5 4-1 3-2 2-0 1-1 1-0' {PATIENT}")).refused(),
        advice
    );
    desk.run(&format!("league cup ana greedy smart --games 2 {PATIENT}")).ok();
    assert_has!(desk.read("cup/private/ana.txt"), advice);
    assert_eq!(desk.run_shell("grep -rl models cup/site").stdout, "");
    desk.run(&format!("check ana --allow-read models {PATIENT}")).ok();
    desk.run(&format!("match ana greedy --games 1 {PATIENT}")).ok();
}

#[test]
fn the_command_that_repeats_a_forfeit_keeps_the_sandbox() {
    let desk = Desk::new();
    let library = desk.read("fixtures/bots/lib.sh");
    let escaped = desk.path("escaped");
    hand_in(
        &desk,
        "ana",
        &format!("{library}\ngreet; next_turn || exit 0; echo >'{}'; exit 3", escaped.display()),
    );
    let summary = desk.run(&format!("tournament ana greedy --games 1 {PATIENT} --json")).json();
    let again = desk.run_shell(summary["first_forfeits"][0]["turn_command"].as_str().unwrap());
    assert_has!(again.stdout, "the sandbox kept it from writing");
    assert!(!escaped.exists());
}

#[test]
fn an_entrants_writes_are_private_to_its_process_and_leave_its_version_alone() {
    for flag in ["", "--no-sandbox"] {
        let desk = Desk::new();
        let remembers = "[ ! -e memory.json ] && [ $(wc -c <large) = 20000000 ] || exit 1
            echo 1 >memory.json && echo 1 >>debug.log && echo 1 >>large && [ $(wc -c <large) = 20000002 ] || exit 1";
        hand_in(&desk, "ana", &shell_bot(&desk, remembers));
        desk.run_shell("echo >unreadable; chmod 0 unreadable; mv unreadable ana/.notes").ok();
        desk.write("ana/large", vec![b'x'; 20_000_000]);
        let league = "mkdir -p tmp; TMPDIR=$PWD/tmp dekabes league cup ana greedy --mode draw --games 2";
        for played in [2, 0] {
            let results = desk.run_shell(&format!("{league} {PATIENT} {flag} --json")).json();
            assert_eq!((&results["played"], &results["broken"]), (&json!(played), &json!([])), "{flag}");
        }
        assert_eq!(
            desk.run_shell("ls ana; ls -A tmp; wc -c <ana/large").ok(),
            "dekabes.toml\nlarge\nmain.sh\n20000000\n"
        );
    }
}

#[test]
fn an_entrant_cannot_fill_the_disk_or_the_process_table() {
    let desk = Desk::new();
    for (code, expected) in [
        ("for n in 1 2 3; do head -c 100000000 /dev/zero >$n; done", "for writing over 256 MiB"),
        ("for n in $(seq 600); do sleep 600 & done", "for having over 512 processes"),
    ] {
        hand_in(&desk, "ana", &format!("{code}; sleep 600"));
        assert_has!(desk.run("tournament ana greedy --start-time none").refused(), expected);
    }
}

#[test]
fn all_of_an_entrants_processes_die_with_a_killed_referee() {
    let desk = Desk::new();
    let mark = format!("sleep 600.{}", std::process::id());
    hand_in(&desk, "ana", &format!("setsid {mark} & {mark}"));
    let count = || desk.run_shell(&format!("pgrep -fxc '{mark}'")).stdout;
    let line = "export TMPDIR=$PWD; exec dekabes tournament ana greedy --start-time none";
    let mut referee = desk.shell(line).spawn().unwrap();
    wait_for(|| count() == "2\n");
    referee.kill().and_then(|()| referee.wait()).unwrap();
    wait_for(|| count() == "0\n");
}

/// A folder whose `build` makes its program, after running `code`.
pub fn write_shell_build(desk: &Desk, folder: &str, code: &str) {
    desk.write(&format!("{folder}/source.sh"), shell_bot(desk, ""));
    let build = format!("{code}; cp source.sh bot && chmod +x bot");
    desk.write(&format!("{folder}/dekabes.toml"), format!("command = './bot'\nbuild = {build:?}"));
}

#[test]
fn a_build_has_nothing_but_its_own_files() {
    let desk = Desk::new();
    desk.write("subs/jo/bot.rhai", FIRST_MOVE);
    let paths = ["outside", "subs/ana/mark", "subs/jo/bot.rhai"].map(|name| desk.path(name));
    let [outside, source, rival] = paths.each_ref().map(|path| path.display());
    write_shell_build(&desk, "subs/ana", &format!("touch {outside} {source}; cat {rival} && exit 1"));
    desk.run(&format!("tournament subs/* --games 1 {PATIENT}")).ok();
    assert!(!paths[0].exists() && !paths[1].exists());

    // What a build made with the user's rights never enters the sandbox.
    write_shell_build(&desk, "subs/max", &format!("cat {rival} || exit 1"));
    desk.run(&format!("match subs/max greedy --games 1 {PATIENT}")).ok();
    assert_has!(desk.run("check subs/max").refused(), format!("the sandbox kept it from reading {rival}"));

    write_shell_build(&desk, "subs/zoe", "truncate -s 3G huge || exit 1");
    assert_has!(desk.run("check subs/zoe").refused(), "its build failed");
}

#[test]
fn a_folder_cannot_make_the_referee_read_a_script_for_it() {
    let desk = Desk::new();
    desk.write("subs/jo/bot.rhai", FIRST_MOVE);
    desk.write("subs/max/dekabes.toml", "command = '../jo/bot.rhai'");
    assert_has!(desk.run("tournament subs/max greedy").refused(), "outside its folder");
    desk.write("private.txt", "a secret");
    desk.run_shell("mkdir subs/eve; ln -s ../../private.txt subs/eve/bot.rhai; dekabes league cup subs/eve")
        .ok();
    assert!(!desk.read("cup/private/eve.txt").contains("secret"));
}

#[test]
#[ignore = "needs python3"]
fn python_has_its_processes_and_no_way_out() {
    let python =
        |code: &str| format!("python3 -c \"import multiprocessing as m, os, resource, socket\n{code}\"");
    let attempts = [
        ("listen", python("socket.create_server(('127.0.0.1', 0))")),
        ("reach a local socket", python("socket.socket(socket.AF_UNIX).connect('SOCKET')")),
        ("limit the referee", python("resource.prlimit($PPID, resource.RLIMIT_CORE, (0, 0))")),
        ("slow the referee", python("os.setpriority(os.PRIO_PROCESS, $PPID, 19)")),
        ("empty a file by its name", python("os.truncate('DESK/shared/book', 0)")),
        ("empty a file that it reads", python("os.open('DESK/shared/book', os.O_RDONLY | os.O_TRUNC)")),
        (
            "change the mode of a file that it reads",
            python("os.fchmod(os.open('DESK/shared/book', 0), 0o600)"),
        ),
        ("use a pool", python("with m.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]")),
        ("use a manager", python("assert list(m.Manager().list([1])) == [1]")),
    ];
    let elsewhere = Desk::new();
    let _listener = std::os::unix::net::UnixListener::bind(elsewhere.path("socket")).unwrap();
    let attempts = attempts
        .map(|(name, code)| (name, code.replace("SOCKET", &elsewhere.path("socket").to_string_lossy())));
    let attempts = attempts.each_ref().map(|(name, code)| (*name, code.as_str()));
    assert_eq!(outcome(&attempts, "tournament --no-sandbox"), names(&attempts));
    assert_eq!(outcome(&attempts, "tournament"), ["use a pool", "use a manager"]);
}

#[test]
#[ignore = "needs python3, node, make, a C++ compiler and a JDK"]
fn a_league_of_the_starters_plays_confined_with_no_flags() {
    let desk = Desk::new();
    for (language, file) in [
        ("rhai", "bot.rhai"),
        ("python", "bot.py"),
        ("javascript", "bot.js"),
        ("cpp", "bot.cpp"),
        ("java", "Bot.java"),
    ] {
        desk.run_shell(&format!("mkdir -p subs/{language}; dekabes new {language} subs/{language}/{file}"))
            .ok();
    }
    desk.write("subs/cpp/dekabes.toml", "command = './bot'\nbuild = 'make bot'");
    desk.write("subs/java/dekabes.toml", "command = 'java Bot'\nbuild = 'javac Bot.java'");
    desk.write("subs/rust/dekabes.toml", "command = 'target/debug/bot'\nbuild = 'cargo build'");
    desk.write("subs/rust/src/main.rs", desk.read("scripts/starters/bot.rs"));
    let dependencies = "serde = { version = '1', features = ['derive'] }\nserde_json = '1'";
    desk.write(
        "subs/rust/Cargo.toml",
        format!("[package]\nname = 'bot'\nedition = '2021'\n[dependencies]\n{dependencies}"),
    );
    desk.run_shell("cd subs/rust; cargo fetch").ok();
    let results =
        desk.run(&format!("league cup subs/* --mode draw --games 2 --build-time none {PATIENT} --json"));
    let said = results.stderr.clone();
    let results = results.json();
    assert_eq!((&results["played"], &results["first_forfeits"]), (&json!(30), &json!([])), "{said}");
    assert_has!(desk.run(&format!("check subs/* {PATIENT}")).ok(), "All 6 bots passed");
}

#[test]
#[ignore = "needs python3 and node"]
fn the_sandbox_changes_no_game_and_no_ruling() {
    let desk = Desk::new();
    for bot in [
        "scripts/blocker.rhai",
        "'python3 scripts/starters/bot.py'",
        "scripts/starters/bot.py",
        "scripts/starters/bot.js",
        "'fixtures/bots/crashes.bot exits'",
        "'fixtures/bots/crashes.bot closes'",
        "fixtures/bots/glutton.bot --memory-limit 64M",
    ] {
        let play =
            |flag: &str| desk.transcript(&format!("{bot} greedy --mode draw --games 1 --seed 1 {flag}"));
        let games =
            ["--sandbox", "", "--no-sandbox"].map(|flag| play(flag).split_once('\n').unwrap().1.to_owned());
        assert!(games[0] == games[1] && games[1] == games[2], "{bot}: {games:?}");
    }
}

/// The stderr of a sandboxed `bot` that ends without a word on stdout. `home` is its user's home folder.
fn sandboxed_stderr(desk: &Desk, bot: &str, flags: &str) -> String {
    let line = format!(
        "unset PYTHONUSERBASE; HOME=$PWD/home dekabes match \"{bot}\" greedy --sandbox {PATIENT} {flags}"
    );
    let message = desk.run_shell(&line).refused();
    assert_has!(message, "exit status 0");
    message
        .lines()
        .filter_map(|line| line.strip_prefix("  | "))
        .filter(|line| !line.starts_with("[dekabes"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_link_leads_to_what_is_allowed_and_to_no_secret() {
    let desk = Desk::new();
    for file in ["disk/book", "disk/deals.jsonl", "home/diary"] {
        desk.write(file, desk.read("fixtures/deals/known.jsonl"));
    }
    let files = "{linked,home/again,disk}/{book,deals.jsonl} own/lib/home/diary home/diary";
    desk.write(
        "own/bin/bot",
        format!("#!/bin/bash\nfor file in {files}; do grep -qs . $file && echo $file >&2; done; true"),
    );
    desk.run_shell("chmod +x own/bin/bot; ln -s disk linked; ln -s ../linked home/again; ln -s .. own/lib")
        .ok();
    let flags = "--allow-read=~/again --mode block7 --deals linked/deals.jsonl";
    assert_eq!(sandboxed_stderr(&desk, "own/bin/bot", flags), "linked/book home/again/book disk/book");
}

#[test]
fn a_forged_virtualenv_opens_nothing() {
    let desk = Desk::new();
    desk.write("home/lib/diary", "private");
    desk.write("home/bin/python3", "private");
    desk.write("own/pyvenv.cfg", format!("home = {}", desk.path("home/bin").display()));
    desk.write("own/bin/python", "#!/bin/sh\ngrep -rs private home >&2; true");
    desk.run_shell("chmod +x own/bin/python").ok();
    assert_eq!(sandboxed_stderr(&desk, "own/bin/python", ""), "");
}

#[test]
#[ignore = "needs python3"]
fn a_virtualenv_runs_the_same_python_inside_as_outside() {
    let desk = Desk::new();
    let report = "import os, sys\nprint(sys.version, *map(os.path.realpath, [sys.prefix, os.__file__]), file=sys.stderr)";
    desk.write("own/bot.py", report);
    desk.write("own/direct.py", format!("#!{}\n{report}", desk.path("linked/bin/python").display()));
    desk.write("own/found.py", format!("#!/usr/bin/env python\n{report}"));
    // As uv does, `uv` reaches its Python through a link to the installation's folder.
    let setup = r#"set -e; chmod +x own/direct.py own/found.py
        python3 -m venv --without-pip plain; python3 -m venv --without-pip --copies copies; ln -s plain linked
        python=$(realpath plain/bin/python); mkdir pythons; ln -s "${python%/bin/*}" pythons/3
        python3 -m venv --without-pip uv; ln -sf "$PWD/pythons/3/bin/${python##*/}" uv/bin/python3
        sed -i "s|^home = .*|home = $PWD/pythons/3/bin|" uv/pyvenv.cfg"#;
    desk.run_shell(setup).ok();
    let by_path = ["plain", "copies", "linked", "uv"].map(|venv| format!("{venv}/bin/python own/bot.py"));
    let others =
        ["own/direct.py", "PATH=$PWD/linked/bin own/found.py", "PATH=$PWD/copies/bin python own/bot.py"];
    for bot in by_path.iter().map(String::as_str).chain(others) {
        assert_eq!(sandboxed_stderr(&desk, bot, ""), desk.run_shell(bot).stderr.trim(), "{bot}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_users_python_packages_are_found_once_they_are_allowed() {
    let desk = Desk::new();
    let python = desk.run_shell("python3 -c 'import sys; print(sys.base_prefix)'").ok().trim().to_owned()
        + "/bin/python3";
    let site =
        desk.run_shell(&format!("unset PYTHONUSERBASE; HOME=$PWD/home {python} -m site --user-site")).ok();
    desk.write(&format!("{}/mine.py", site.trim()), "");
    desk.write(
        "own/bot.py",
        "import importlib.util, sys\nprint(bool(importlib.util.find_spec('mine')), file=sys.stderr)",
    );
    for (flags, is_found) in
        [("", "False"), ("--allow-read=~/.local/lib", "True"), ("--allow-read home", "True")]
    {
        assert_eq!(sandboxed_stderr(&desk, &format!("{python} own/bot.py"), flags), is_found, "{flags}");
    }
}

#[test]
fn a_change_to_what_bots_may_read_is_a_change_of_conditions() {
    let desk = Desk::new();
    desk.write("own/bot.sh", shell_bot(&desk, ""));
    for (allowed, file) in [("models", "models/deep/weights"), ("weights", "weights")] {
        let run = |games: u32| {
            let flags =
                format!("--sandbox --allow-read {allowed} --allow-read . --log {allowed}.gz --resume");
            desk.run(&format!(
                "match 'sh own/bot.sh' greedy --games {games} --rule max_rounds=1 {PATIENT} {flags}"
            ))
        };
        desk.write(file, "1");
        run(2).ok();
        desk.write(file, "1");
        run(4).ok();
        desk.write(file, "2");
        assert_has!(run(6).refused(), "other --allow-read paths or files");
    }
}
