//! Signals, leftover processes, and running out of disk space or file descriptors.

use std::fs::File;
use std::io::{BufRead, BufReader};

use crate::assert_has;
use crate::support::{Desk, PATIENT, Ran, files_in, lines_of_type, signal, wait_for};

fn desk_for_lingerers() -> Desk {
    let desk = Desk::new();
    desk.make_folder("alive");
    desk
}

/// How many of the processes of `lingers.bot` are running.
fn survivors(desk: &Desk) -> usize {
    files_in(desk.path("alive")).iter().filter(|file| File::open(file).unwrap().try_lock().is_err()).count()
}

const STUCK: &str = "match 'fixtures/bots/lingers.bot stuck' greedy --mode draw --move-time none";

#[test]
#[cfg(any(target_os = "linux", windows))]
fn nothing_outlives_the_referee() {
    let desk = desk_for_lingerers();
    desk.transcript("'fixtures/bots/lingers.bot children' greedy --mode draw --games 2");
    assert!(files_in(desk.path("alive")).len() >= 6);
    assert_eq!(survivors(&desk), 0);
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn bots_die_with_a_killed_referee() {
    let desk = desk_for_lingerers();
    let mut referee = desk.start(STUCK);
    wait_for(|| desk.path("stuck").exists());
    assert!(survivors(&desk) > 0);
    referee.kill().unwrap();
    referee.wait().unwrap();
    wait_for(|| survivors(&desk) == 0);
}

#[test]
fn an_interrupt_in_mid_move_gives_the_standings_and_whole_games() {
    for name in ["INT", "TERM"] {
        let desk = desk_for_lingerers();
        let referee = desk.start(&format!("{STUCK} --log games.jsonl"));
        wait_for(|| desk.path("stuck").exists());
        signal(&referee, name);
        let ran = Ran::from(referee.wait_with_output().unwrap());
        assert_eq!(ran.code, 130);
        assert_has!(ran.stdout, "draw, 2 games");
        assert_has!(desk.run("verify games.jsonl").ok(), "ok, 2 games");
        assert_eq!(survivors(&desk), 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_or_a_quit_is_an_interrupt_too() {
    for name in ["HUP", "QUIT"] {
        let desk = desk_for_lingerers();
        // Under `nohup`, or in a script's background, they stay ignored.
        if desk.run_shell(&format!("ulimit -c 0; kill -{name} $$")).code == 0 {
            continue;
        }
        let referee = desk.start(STUCK);
        wait_for(|| desk.path("stuck").exists());
        signal(&referee, name);
        assert_eq!(Ran::from(referee.wait_with_output().unwrap()).code, 130);
        assert_eq!(survivors(&desk), 0);
    }
}

#[test]
#[cfg(unix)]
fn a_signal_that_reaches_the_bot_first_is_no_crash() {
    let desk = Desk::new();
    // The helper passes the signal on to the referee only once the bot is dead.
    let relay = "{ cat gone; kill -TERM $PPID; } >/dev/null & exec 3>gone; kill -TERM $$";
    desk.write("bot.sh", format!(". fixtures/bots/lib.sh; greet; next_turn || exit; mkfifo gone; {relay}"));
    let ran =
        desk.run("match 'sh bot.sh' greedy --mode draw --games 1 --move-time none --no-sandbox --log -");
    assert_eq!((ran.code, &*ran.stdout), (130, ""));
}

#[test]
#[cfg(unix)]
fn a_stall_of_the_referee_is_not_charged_to_the_bot() {
    let desk = Desk::new();
    // The bot suspends the referee for longer than the move time, and answers just after resuming it.
    let suspend = "kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 0.1";
    desk.write(
        "bot.sh",
        format!(". fixtures/bots/lib.sh; greet; next_turn || exit; {suspend}; answer; play_on"),
    );
    let summary =
        desk.run("match 'sh bot.sh' greedy --mode draw --games 1 --move-time 2s --no-sandbox --json").json();
    assert_eq!(summary["entrants"][0]["forfeits"], 0);
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_the_hosts_fault_and_leaves_whole_games() {
    let desk = Desk::new();
    let ran = desk
        .run_shell("ulimit -f 400; exec dekabes match greedy random --games 1000 --seed 1 --concurrency 1 --log games.jsonl");
    assert_eq!((ran.code, &*ran.stderr), (1, "error: cannot write games.jsonl: File too large\n"));
    desk.run("verify games.jsonl").ok();
    if cfg!(target_os = "linux") {
        let ran = desk.run("match greedy random --concurrency 1 >/dev/full");
        assert_eq!((ran.code, &*ran.stderr), (1, "error: cannot write to stdout: No space left on device\n"));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_in_silence() {
    let desk = Desk::new();
    let mut referee = desk.start("match greedy random --games 1000000000 --concurrency 1 --log -");
    let second = BufReader::new(referee.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let ran = Ran::from(referee.wait_with_output().unwrap());
    assert_eq!((lines_of_type(&second, "game_start").len(), &*ran.stderr), (1, ""));
}

#[test]
#[cfg(unix)]
fn too_few_file_descriptors_are_charged_to_no_bot() {
    let bot = "scripts/greedy.rhai";
    let ran = Desk::new().run_shell(&format!(
        "ulimit -n 40; exec dekabes match {bot} {bot} --concurrency 999 {PATIENT} --log -"
    ));
    assert_eq!(ran.code, 1, "{}", ran.stderr);
    assert_has!(ran.stderr, "warning: --concurrency 999 is more than");
    assert_has!(ran.stderr, "too few file descriptors");
    assert!(lines_of_type(&ran.stdout, "forfeit").is_empty());
}

#[test]
fn a_bot_may_finish_saving_and_one_that_is_killed_is_named() {
    let desk = Desk::new();
    desk.write_program("saves", r#"greet(); play_on(); sleep(1); touch("saved")"#);
    let run = format!("match ./saves greedy --games 1 {PATIENT}");
    assert_has!(
        desk.run(&format!("{run} --exit-time 1ms")).ok(),
        "saves was still running 1ms after its input ended"
    );
    assert!(!desk.path("saved").exists());
    assert!(!desk.run(&run).ok().contains("Warning"));
    assert!(desk.path("saved").exists());
}

#[test]
fn a_bot_that_never_exits_holds_up_no_run() {
    let desk = Desk::new();
    desk.write_program("stays", "greet(); play_on(); sleep(600)");
    let summary = desk.run(&format!("tournament ./stays greedy smart --games 2 {PATIENT}")).ok();
    assert_eq!(summary.matches("stays was still running 10s after its input ended").count(), 1, "{summary}");
}

#[test]
fn an_interrupt_does_not_make_a_bot_begin_to_save() {
    let desk = Desk::new();
    desk.write_program("saves", r#"greet(); if next_turn() { touch("asked"); read(); touch("model") }"#);
    let referee = desk.start("match ./saves greedy --mode draw --move-time none");
    wait_for(|| desk.path("asked").exists());
    signal(&referee, "INT");
    assert_eq!(Ran::from(referee.wait_with_output().unwrap()).code, 130);
    assert!(!desk.path("model").exists());
}

const KEEPS_STATE: &str = "fn choose(turn) { this.last = turn.id; print(1); turn.legal[0] }";

#[test]
fn every_core_plays_unless_a_bot_may_keep_state() {
    let desk = Desk::new();
    desk.write("stateless.rhai", "fn choose(turn) { print(1); turn.legal[0] }");
    desk.write("stateful.rhai", KEEPS_STATE);
    // A process's log is named for its bot, its worker and its place.
    let has_second_worker = |command: &str, bot: &str| {
        let logs = format!("{command}-{bot}");
        let flags = format!("--games 400 --rule target=1 --bot-logs {logs} {PATIENT}");
        desk.run(&format!("{command} {bot}.rhai greedy {flags}")).ok();
        desk.path(&format!("{logs}/{bot}.2.1.log")).exists()
    };
    let has_cores = std::thread::available_parallelism().unwrap().get() > 1;
    for command in ["match", "tournament"] {
        assert_eq!(has_second_worker(command, "stateless"), has_cores);
        assert!(!has_second_worker(command, "stateful"));
    }
}

#[test]
fn a_long_run_on_one_of_several_cores_suggests_the_rest() {
    if std::thread::available_parallelism().unwrap().get() == 1 {
        return;
    }
    let desk = Desk::new();
    desk.write("bot.rhai", KEEPS_STATE);
    let mut running = desk.start(&format!("match bot.rhai smart --games 100000000 {PATIENT} 2>said"));
    wait_for(|| std::fs::read_to_string(desk.path("said")).is_ok_and(|said| said.ends_with('\n')));
    running.kill().and_then(|()| running.wait()).unwrap();
    assert!(desk.read("said").starts_with("tip: --concurrency auto"));
    assert!(desk.run("match smart greedy --concurrency 0").refused().contains("or `auto`"));
}
