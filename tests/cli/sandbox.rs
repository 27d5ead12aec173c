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
