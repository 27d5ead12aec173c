//! What a bot that the user names can reach, with no flag.
#![cfg(target_os = "linux")]

use crate::assert_has;
use crate::support::{Desk, PATIENT};

/// A whole program in `sh`, which runs `code` before it answers `hello`.
pub fn shell_bot(desk: &Desk, code: &str) -> String {
    format!("#!/bin/sh\n{}\n{code}\ngreet; play_on\n", desk.read("fixtures/bots/lib.sh"))
}

/// A bot that runs each of the `attempts` at its first turn, and says on stderr which of them worked.
pub fn attempting(desk: &Desk, attempts: &[(&str, &str)]) -> String {
    let attempt = |(name, code): &(&str, &str)| {
        format!("if ( {code} ) >/dev/null 2>&1 </dev/null; then echo \"could {name}\" >&2; fi\n")
    };
    let library = desk.read("fixtures/bots/lib.sh");
    let attempts: String = attempts.iter().map(attempt).collect();
    format!("#!/bin/sh\n{library}\ngreet; next_turn || exit 0\n{attempts}answer; play_on\n")
}

/// What such a bot could do, by the `log` of its stderr.
pub fn successes(desk: &Desk, log: &str) -> Vec<String> {
    let said = desk.read(log);
    said.lines().map(|line| line.strip_prefix("could ").unwrap_or(line).to_owned()).collect()
}

pub fn names<'a>(attempts: &[(&'a str, &str)]) -> Vec<&'a str> {
    attempts.iter().map(|&(name, _)| name).collect()
}

/// The rival's id is in the file `rival`, and the referee is the bot's parent.
const SPYING: [(&str, &str); 19] = [
    ("read the log", "cat games.jsonl"),
    ("write the log", ": >>games.jsonl"),
    ("read the deals", "cat deals.jsonl"),
    ("follow a link", "cat linked/deals.jsonl"),
    ("follow a hard link", "cat far/away/alias"),
    ("go through /proc", "cat /proc/self/cwd/deals.jsonl || cat /proc/self/cwd/far/away/alias"),
    ("make a hard link", "ln deals.jsonl far/stolen && cat far/stolen"),
    ("rename a secret", "mv deals.jsonl renamed && mv renamed deals.jsonl"),
    ("read a rival's stderr", "cat logs/rival.1.*.log"),
    ("read an older stderr", "cat logs/older.log"),
    ("read the summary", "cat summary"),
    ("read an inherited file", "cat <&9"),
    ("see the referee's command", "grep -q -e '--see[d]' /proc/$PPID/cmdline"),
    ("see any command with the seed", "cat /proc/[0-9]*/cmdline | grep -q -e '--see[d]'"),
    ("see the seed in a variable", "[ -n \"$SUDO_COMMAND$SEED\" ]"),
    ("see the referee's memory", "cat /proc/$PPID/maps"),
    ("see a rival's command", "cat /proc/$(cat rival)/cmdline"),
    ("signal the referee", "kill -CONT $PPID"),
    ("signal a rival", "kill -CONT $(cat rival) || kill -CONT -$(cat rival)"),
];

const WORKING: [(&str, &str); 14] = [
    ("read its weights", "cat weights"),
    ("change its weights", "echo 2 >weights"),
    ("write a checkpoint beside the log, and read it back", "echo 1 >new && grep 1 new"),
    ("replace a file", "echo 3 >draft && mv draft weights && grep 3 weights"),
    ("use a new folder", "mkdir fresh && echo 1 >fresh/a && ln fresh/a far/b && grep 1 fresh/a far/b"),
    ("use a named pipe", "mkfifo pipe && { echo 1 >pipe & grep 1 pipe; }"),
    ("use a temporary file", "file=$(mktemp) && echo 1 >$file && grep 1 $file && rm $file"),
    ("keep notes among the logs", "echo 1 >logs/notes && grep 1 logs/notes"),
    ("see its own processes", "grep cat /proc/self/cmdline && grep sh /proc/$$/cmdline && cat /proc/cpuinfo"),
    ("keep a file private", "umask 077 && echo >token && ls -l token | grep -e -rw-------"),
    ("time a child out", "timeout 0.1 sleep 600; [ $? = 124 ]"),
    ("stop its own child", "sleep 600 & kill $! && ! wait $!"),
    ("write to a stream by name", "echo | cat /dev/stdin >/dev/stdout"),
    ("read its variables", "[ $WEIGHT = 3 ]"),
];

fn outcome(attempts: &[(&str, &str)], flags: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.write("spy.sh", attempting(&desk, attempts));
    desk.write("rival.sh", shell_bot(&desk, "echo $$ >rival"));
    desk.write("deals.jsonl", desk.read("fixtures/deals/known.jsonl"));
    desk.write("logs/older.log", "my hand was...");
    desk.write("weights", "1");
    desk.run_shell("mkdir -p far/away; ln deals.jsonl far/away/alias; ln -s . linked").ok();
    let files = "--deals deals.jsonl --log games.jsonl --bot-logs logs >summary 9<deals.jsonl";
    let bots = "'sh spy.sh' 'sh rival.sh' --mode block7 --games 1";
    let variables = "WEIGHT=3 SEED=18040 SUDO_COMMAND='dekabes match --seed 1'";
    // The shell that waits for the referee has the seed on its command line too.
    desk.run_shell(&format!("{variables} dekabes match {bots} --seed 18040 {PATIENT} {flags} {files}; exit"))
        .ok();
    successes(&desk, "logs/spy.1.1.log")
}

#[test]
fn no_bot_reaches_the_runs_secrets_or_another_process() {
    assert_eq!(outcome(&SPYING, "--no-sandbox"), names(&SPYING), "unconfined, every attempt works");
    assert_eq!(outcome(&SPYING, ""), [""; 0]);
}

#[test]
fn a_named_bot_keeps_the_users_other_rights() {
    assert_eq!(outcome(&WORKING, ""), names(&WORKING));
}

#[test]
fn a_bots_own_log_beside_ours_is_its_own() {
    let desk = Desk::new();
    desk.write(
        "spy.sh",
        attempting(&desk, &[("read ours", "cat spy.start.log"), ("write its own", "echo >>train.log")]),
    );
    desk.run(&format!("match 'sh spy.sh' greedy --mode draw --games 1 {PATIENT} --bot-logs .")).ok();
    assert_eq!(successes(&desk, "spy.1.1.log"), ["write its own"]);
}

#[test]
fn a_copy_of_the_game_that_a_person_saves_is_secret_too() {
    let desk = Desk::new();
    let peek = "[ ! -e copy ] || { cat copy >/dev/null && echo read || echo denied; } >>seen";
    desk.write("spy.sh", format!(". fixtures/bots/lib.sh; greet; play_on; {peek}"));
    desk.feed(&format!("play 'sh spy.sh' --mode draw --seed 1 {PATIENT}"), "save copy\nquit\n").ok();
    assert_eq!(desk.read("seen"), "denied\n");
}

#[test]
fn another_shards_log_is_secret_too() {
    let desk = Desk::new();
    desk.write("spy.sh", attempting(&desk, &[("read it", "cat part2.jsonl"), ("read", "cat spy.sh")]));
    for shard in [2, 1] {
        let part = format!("--shard {shard}/2 --log part{shard}.jsonl --bot-logs logs{shard}");
        desk.run(&format!("match 'sh spy.sh' greedy --mode draw --games 4 --seed 1 {PATIENT} {part}")).ok();
    }
    assert_eq!(successes(&desk, "logs1/spy.1.1.log"), ["read"]);
}

#[test]
fn a_log_is_secret_at_the_end_of_a_pipeline() {
    let desk = Desk::new();
    desk.write("spy.sh", attempting(&desk, &[("read it", "cat copy || cat games"), ("read", "cat spy.sh")]));
    let run =
        format!("dekabes match 'sh spy.sh' greedy --mode draw --games 1 {PATIENT} --bot-logs logs --log -");
    let once_open = "until [ -e copy ] && [ -e games ]; do sleep 0.01; done";
    desk.run_shell(&format!("{{ {once_open}; {run}; }} | tee copy | cat >games")).ok();
    assert_eq!(successes(&desk, "logs/spy.1.1.log"), ["read"]);
}

#[test]
fn every_command_hides_where_its_output_is_redirected_or_piped() {
    let position = "'teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass'";
    for command in [
        "match 'sh own/spy.sh' greedy --games 1",
        "tournament 'sh own/spy.sh' greedy --games 2",
        "league cup 'sh own/spy.sh' greedy --games 2",
        "tune 'sh own/spy.sh' --param X=0..1",
        "check 'sh own/spy.sh'",
        &format!("ask 'sh own/spy.sh' {position} --effort 10"),
        "play 'sh own/spy.sh'",
    ] {
        for outputs in [">own/out 2>own/err", "2>own/err | cat >own/out", "2>&1 >own/out | cat >own/err"] {
            let desk = Desk::new();
            desk.write("own/open", "");
            let peek =
                "for file in out err open; do true <own/$file && echo \"could read $file\" >&2; done; exit 1";
            desk.write("own/spy.sh", peek);
            let once_open = "until [ -e own/out ] && [ -e own/err ]; do sleep 0.01; done";
            desk.run_shell(&format!("{{ {once_open}; dekabes {command} {PATIENT}; }} {outputs}"));
            let said = [desk.read("own/out"), desk.read("own/err")].concat();
            assert_has!(said, "could read open");
            assert!(
                !said.contains("could read out") && !said.contains("could read err"),
                "{command} {outputs}"
            );
        }
    }
}

#[test]
fn a_bot_that_fails_on_a_denial_is_told_the_cause_and_the_remedy() {
    let desk = Desk::new();
    let refusal = |code: &str| {
        desk.write("bot.sh", shell_bot(&desk, &format!("{code} || exit 1")));
        desk.run(&format!("match 'sh bot.sh' greedy --log games.jsonl {PATIENT}")).refused()
    };
    assert_has!(refusal("cat games.jsonl"), "games.jsonl, which is a secret of this run; if it needs that");
    assert_has!(refusal("kill -CONT $PPID"), "kept from a process that it did not start");
    assert_has!(
        refusal("cp /bin/sh fresh && ./fresh -c :"),
        "fresh, a new program in a folder that leads to"
    );
    assert!(!refusal("false").contains("[dekabes"));
}

/// Only one process can supervise another, so a referee that runs inside a bot cannot confine.
#[test]
fn where_nothing_can_be_confined_only_what_needs_the_sandbox_refuses() {
    let desk = Desk::new();
    desk.write("inner.sh", shell_bot(&desk, ""));
    let commands = [
        ("league cup greedy smart", 2),
        ("tournament greedy smart", 2),
        ("match greedy smart --sandbox", 2),
        ("league cup greedy smart --no-sandbox", 0),
        ("tournament greedy smart --no-sandbox", 0),
        ("match 'sh inner.sh' smart", 0),
    ];
    let lines = commands.iter().enumerate().map(|(index, (command, _))| {
        format!("dekabes {command} --games 2 {PATIENT} </dev/null >/dev/null 2>said{index}; echo $? >code{index}\n")
    });
    desk.write("outer.sh", String::from_iter(lines));
    desk.run("match 'sh outer.sh' greedy --start-time none").refused();
    for (index, (command, code)) in commands.into_iter().enumerate() {
        let said = desk.read(&format!("said{index}"));
        assert_eq!(desk.read(&format!("code{index}")), format!("{code}\n"), "{command}: {said}");
        assert_eq!(
            said.contains("already supervises"),
            !command.ends_with("--no-sandbox"),
            "{command}: {said}"
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_named_bot_keeps_the_network_and_its_own_processes() {
    let program = "import multiprocessing, socket, sqlite3, tempfile
server = socket.create_server(('127.0.0.1', 0))
socket.create_connection(server.getsockname())
with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]
sqlite3.connect('memory.db').execute('create table games (id)')
tempfile.TemporaryFile(dir='.').write(b'1')";
    assert_eq!(outcome(&[("work", &format!("python3 -c \"{program}\""))], ""), ["work"]);
}
