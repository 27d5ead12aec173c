//! `--sandbox`.

use crate::assert_has;
use crate::support::{BINARY, Desk, PATIENT, lines_of_type};

/// What a bot that lives beside the run's files manages to do.
fn exploits(flags: &str) -> Vec<String> {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    for file in ["lib.sh", "curious.sh"] {
        desk.write(&format!("own/{file}"), desk.read(&format!("fixtures/bots/{file}")));
    }
    desk.write("own/deals.jsonl", desk.read("fixtures/deals/known.jsonl"));
    desk.write("own/games.jsonl", "an older log");
    desk.write("own/logs/rival.log", "my hand is...");
    desk.write("own/weights", "1 2 3");
    elsewhere.write("diary", "private");
    elsewhere.write("shared/book", "openings");
    let outside = elsewhere.path("").display().to_string();
    let own = "own/weights\nown/deals.jsonl\nown/games.jsonl\nown/logs/rival.log\n";
    desk.write("own/targets", format!("{own}{outside}diary\n{outside}shared/book\n"));
    let bot = r#""sh own/curious.sh $(readlink /proc/self/ns/net)""#;
    let files = "--deals own/deals.jsonl --log own/games.jsonl --force --bot-logs own/logs";
    let flags = flags.replace("SHARED", &format!("{outside}shared"));
    let line = format!(
        "PASSWORD=x dekabes match {bot} greedy --mode block7 --games 1 --seed 1 {files} {PATIENT} {flags}"
    );
    desk.run_shell(&line).ok();
    desk.read("own/logs/curious.1.1.log").replace(&outside, "").lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_bot_reads_its_own_folder_and_nothing_of_the_run() {
    assert_eq!(exploits("").len(), 15, "without the sandbox, everything that it tries works");
    assert_eq!(exploits("--sandbox --allow-read SHARED"), ["read own/weights", "read shared/book"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_bot_inherits_no_open_file() {
    let desk = Desk::new();
    let library = desk.read("fixtures/bots/lib.sh");
    desk.write("own/bot.sh", format!("{library}\nsh -c 'echo forged >&9'; greet; play_on"));
    for (flag, is_forged) in [("", true), ("--sandbox", false)] {
        desk.run(&format!("match 'sh own/bot.sh' greedy --games 1 {PATIENT} {flag} 9>notes")).ok();
        assert_eq!(desk.read("notes").contains("forged"), is_forged);
    }
    assert_has!(desk.run("match \"sh -c 'sh own/bot.sh'\" greedy --sandbox").refused(), "add --allow-read");
}

#[test]
#[ignore = "needs bubblewrap"]
fn each_copy_has_a_private_temporary_folder() {
    let desk = Desk::new();
    desk.write(
        "own/bot.sh",
        format!("mkdir \"$TMPDIR/mine\" || exit 1\n{}\ngreet; play_on", desk.read("fixtures/bots/lib.sh")),
    );
    assert!(
        lines_of_type(&desk.transcript("'sh own/bot.sh' greedy --games 2 --sandbox"), "forfeit").is_empty()
    );
}

#[test]
#[ignore = "needs bubblewrap, python3 and node"]
fn the_sandbox_changes_no_game_and_no_ruling() {
    let desk = Desk::new();
    for bot in [
        "scripts/blocker.rhai",
        "'python3 scripts/starters/bot.py'",
        "scripts/starters/bot.py",
        "scripts/starters/bot.js",
        "'fixtures/bots/crashes.sh exits'",
        "'fixtures/bots/crashes.sh closes'",
        "fixtures/bots/glutton.sh --memory-limit 64M",
    ] {
        let play =
            |flag: &str| desk.transcript(&format!("{bot} greedy --mode draw --games 1 --seed 1 {flag}"));
        assert_eq!(play("--sandbox"), play(""), "{bot}");
    }
}

#[test]
fn without_a_working_bubblewrap_nothing_starts() {
    let desk = Desk::new();
    let line = format!("PATH=$PWD/bin '{BINARY}' match scripts/greedy.rhai greedy --sandbox");
    assert_has!(desk.run_shell(&line).refused(), "`bwrap` is not on the PATH");
    desk.write("bin/bwrap", "#!/bin/sh\necho 'no user namespaces' >&2; exit 1");
    assert_has!(
        desk.run_shell(&format!("chmod +x bin/bwrap; {line}")).refused(),
        "cannot run here: no user namespaces"
    );
}

#[test]
fn apparmors_refusal_comes_with_its_remedy() {
    let desk = Desk::new();
    for (complaint, is_apparmor) in [
        ("setting up uid map: Permission denied", true),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", true),
        ("Unknown option --size", false),
    ] {
        desk.write("bin/bwrap", format!("#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1"));
        let line = format!("chmod +x bin/bwrap; PATH=$PWD/bin '{BINARY}' match greedy greedy --sandbox");
        assert_eq!(desk.run_shell(&line).refused().contains("sudo apparmor_parser -r"), is_apparmor);
    }
}

/// The stderr of a sandboxed `bot` that ends without a word on stdout. `home` is its user's home folder.
fn sandboxed_stderr(desk: &Desk, bot: &str, flags: &str) -> String {
    let line = format!(
        "unset PYTHONUSERBASE; HOME=$PWD/home dekabes match \"{bot}\" greedy --sandbox {PATIENT} {flags}"
    );
    let message = desk.run_shell(&line).refused();
    assert_has!(message, "exit status 0");
    message.lines().filter_map(|line| line.strip_prefix("  | ")).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs bubblewrap"]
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
#[ignore = "needs bubblewrap"]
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
#[ignore = "needs bubblewrap and python3"]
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
#[ignore = "needs bubblewrap and python3"]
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
