//! What happens around a running script is not the script's fault.
#![cfg(target_os = "linux")]

use crate::assert_has;
use crate::support::{BINARY, Desk, PATIENT, Ran, lines_of_type, signal, wait_for};

/// Plays a script that needs a new process for every game, and deletes its folder and our binary meanwhile.
fn play_while_deleting(flags: &str) {
    let desk = Desk::new();
    desk.write("own/bot.rhai", "fn choose(turn) { throw \"the first version\" }");
    desk.run_shell(&format!("cp '{}' referee", BINARY.display())).ok();
    let arguments = format!("own/bot.rhai greedy --mode draw --games 200 --concurrency 1 {PATIENT} {flags}");
    // The trace is far more than a pipe holds, and is not read yet, so the run waits until the files are gone.
    let line = format!("exec ./referee match {arguments} --bot-logs logs --trace --log -");
    let referee = desk.shell(&line).spawn().unwrap();
    wait_for(|| desk.run_shell("cat logs/*").stdout.contains("the first version"));
    desk.run_shell("rm -r referee own; echo 'not a program' >referee").ok();
    let forfeits = lines_of_type(&Ran::from(referee.wait_with_output().unwrap()).ok(), "forfeit");
    assert_eq!(forfeits.len(), 200);
    forfeits.iter().for_each(|forfeit| assert_has!(forfeit["detail"], "the first version"));
}

#[test]
fn a_run_keeps_the_script_and_the_binary_that_it_began_with() {
    play_while_deleting("");
}

#[test]
fn so_does_a_run_in_the_sandbox() {
    play_while_deleting("--sandbox");
}

/// Signals the referee and each of its children.
fn signal_all(desk: &Desk, referee: &std::process::Child, name: &str) {
    let children = format!("$(cat /proc/{}/task/*/children)", referee.id());
    desk.run_shell(&format!("kill -{name} {} {children}", referee.id()));
}

#[test]
fn time_spent_suspended_is_not_charged() {
    let script = r#"fn choose(turn) { print("thinking"); for n in 0..300000 {} turn.legal[0] }"#;
    std::thread::scope(|scope| {
        for (flags, is_whole_job) in [("", true), ("", false), ("--trust-scripts", true)] {
            scope.spawn(move || {
                let desk = Desk::new();
                desk.write("bot.rhai", script);
                let arguments =
                    "bot.rhai greedy --mode draw --games 2 --seed 1 --move-time 2s --bot-logs logs";
                let referee = desk.start(&format!("match {arguments} {flags} --log -"));
                let send = |name| {
                    if is_whole_job { signal_all(&desk, &referee, name) } else { signal(&referee, name) }
                };
                wait_for(|| desk.run_shell("cat logs/*").stdout.contains("thinking"));
                send("STOP");
                std::thread::sleep(std::time::Duration::from_secs(3));
                send("CONT");
                let log = Ran::from(referee.wait_with_output().unwrap()).ok();
                assert!(lines_of_type(&log, "forfeit").is_empty(), "{flags}: {log}");
            });
        }
    });
}
