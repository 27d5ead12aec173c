//! The ways of naming a bot, and what is said of one that cannot run.

use crate::assert_has;
use crate::support::{Desk, PATIENT, Ran};
use crate::system::{HOME_VARIABLE, write_command};

/// A bot that calls itself after its variables `A` and `B` and its arguments.
const BOT: &str = r#"
let name = `${variable("A")},${variable("B")},${ARGS.reduce(|all, it| `${all} ${it}`, "").sub_string(1)}`;
name.replace(variable("OWN_HOME"), "HOME");
name.replace("unset", "");
name.replace("\\", "/");
greet(`,"name":"${name}"`);
while read() { say(`{"type":"resign"}`) }
"#;

fn desk_with_bots() -> Desk {
    let desk = Desk::new();
    for file in ["bot", "home/bot", "home/my bots/bot"] {
        desk.write_program(file, BOT);
    }
    desk.write("weights", "1 2 3");
    desk
}

/// Another process writes it, since a binary that any of our threads has open for writing cannot be run.
#[cfg(target_os = "linux")]
fn write_binary(desk: &Desk, name: &str, contents: impl AsRef<[u8]>) {
    desk.write(&format!("{name}.draft"), contents);
    desk.run_shell(&format!("cp '{name}.draft' '{name}' && chmod +x '{name}'")).ok();
}

fn names(desk: &Desk, arguments: &str) -> Vec<String> {
    let mut command = desk.dekabes(&format!("{arguments} --mode draw --games 1 {PATIENT} --json"));
    let summary = Ran::of(command.envs([HOME_VARIABLE, "OWN_HOME"].map(|it| (it, desk.path("home"))))).json();
    summary["entrants"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

fn name_of(desk: &Desk, bot: &str) -> String {
    names(desk, &format!("match {} random", shlex::try_quote(bot).unwrap())).remove(0)
}

#[test]
fn a_tilde_is_the_home_folder_as_in_a_shell() {
    let desk = desk_with_bots();
    let list = if cfg!(windows) { ';' } else { ':' };
    for (bot, name) in [
        ("~/bot", ",,"),
        ("~/my bots/bot", ",,"),
        ("new=~/bot", "new"),
        ("puppet ~/bot ~/a '~/b' ~ ~/", ",,HOME/a ~/b HOME HOME/"),
        ("~/\"my bots\"/bot x", ",,x"),
        (&format!("A=~/a{list}~/b B='~/c' ~/bot"), &format!("HOME/a{list}HOME/b,~/c,")),
    ] {
        assert_eq!(name_of(&desk, bot), name, "{bot}");
    }
    desk.write(
        "field.toml",
        "[[bot]]\ncommand = 'B=2 puppet bot ~/x'\nfolder = '~/my bots'\nenvironment = { A = '~/a', B = 1 }",
    );
    assert_eq!(names(&desk, "tournament random --config field.toml")[1], "HOME/a,2,HOME/x");
}

#[test]
fn a_folder_named_tilde_keeps_its_meaning() {
    let desk = desk_with_bots();
    desk.write_program("~/bot", &BOT.replace(r#"${variable("A")}"#, "literal"));
    assert_eq!(name_of(&desk, "puppet ~/bot ~/new"), "literal,,~/new");
    assert_eq!(name_of(&desk, "~/my bots/bot"), ",,");
}

#[test]
fn a_variable_is_told_from_a_label() {
    let desk = desk_with_bots();
    for (bot, name) in [
        ("A=1 puppet bot", "1,,"),
        ("A=1 B='x y' bot -v", "1,x y,-v"),
        ("A=1 A=2 ./bot B=3", "2,,B=3"),
        ("A=fast puppet bot", "fast,,"),
        ("A=true puppet bot", "true,,"),
        ("A=greedy puppet bot", "greedy,,"),
        ("A=weights bot", "weights,,"),
        ("A=./home bot", "./home,,"),
        ("new=A=1 puppet bot", "new"),
        ("NEW=A=puppet puppet bot", "NEW"),
        ("A=greedy", "A"),
        ("A=puppet bot", "A"),
        ("A=puppet ./bot", "A"),
        ("A= puppet bot", "A"),
        ("A=./bot puppet", "A"),
        ("v1.2=bot 3", "v1.2"),
    ] {
        assert_eq!(name_of(&desk, bot), name, "{bot}");
    }
    // A missing interpreter must not turn into a variable, and leave the bot to run under another.
    for (bot, missing) in
        [("A=python9 ./bot", "python9"), ("A=nosuch bot", "nosuch"), ("A=1 nosuch bot", "nosuch")]
    {
        assert_has!(
            desk.run(&format!("match '{bot}' greedy")).refused(),
            format!("`{missing}` is not a built-in")
        );
    }
    assert_has!(desk.run("match 'a=fast puppet bot' greedy").refused(), r#""mybot=a=fast puppet bot""#);
}

#[test]
fn a_source_file_without_a_shebang_is_given_to_its_interpreter() {
    let desk = desk_with_bots();
    ["python3", "node"].iter().for_each(|name| write_command(&desk, name, BOT));
    for file in ["x.py", "x.js"] {
        desk.write_executable(file, "not for sh");
    }
    for (bot, name) in [("x.py", ",,./x.py"), ("x.js -d 3", ",,./x.js -d 3"), ("A=1 x.py", "1,,./x.py")] {
        assert_eq!(name_of(&desk, bot), name);
    }
}

#[test]
#[cfg(unix)]
fn an_executable_text_runs_by_its_own_first_line_or_else_in_the_shell() {
    let desk = desk_with_bots();
    desk.write_program("own.py", BOT);
    desk.write_executable("old-style", "exec ./bot old");
    assert_eq!([name_of(&desk, "own.py"), name_of(&desk, "old-style")], [",,", ",,old"]);
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_run_is_told_what_would() {
    let desk = Desk::new();
    for file in ["bot.c", "Bot.java", "bot.rs", "bot.rhai"] {
        desk.write(file, "// text");
    }
    desk.write_executable("marked.cpp", "// text");
    desk.write_executable("crlf.sh", "#!/bin/sh\r\n");
    desk.write_executable("lost.py", "#!/nowhere/python\n");
    let bots = [
        "bot.c",
        "marked.cpp -d 3",
        "Bot.java x",
        "bot.rs",
        "bot.rhai x",
        "N=1 bot.rhai",
        "crlf.sh",
        "lost.py",
        "./scripts x",
    ];
    let messages = bots.map(|bot| {
        let message = desk.run(&format!("match '{bot}' greedy")).refused();
        for command in [format!("check '{bot}'"), format!("tournament '{bot}' greedy")] {
            assert_has!(desk.run(&command).refused(), message.trim());
        }
        message
    });
    insta::assert_snapshot!(messages.concat());
    desk.write_executable("env.sh", "#!/usr/bin/env sh\r\n");
    assert_has!(desk.run(&format!("match env.sh greedy {PATIENT}")).refused(), "#! line ends in CRLF");
    desk.write_executable("bot.jar", b"PK\x03\x04\0");
    assert_has!(desk.run("match bot.jar greedy").refused(), "java -jar ./bot.jar");
}

#[cfg(target_os = "linux")]
fn binaries_for_other_systems_are_refused(flags: &str) {
    let desk = Desk::new();
    let shell = std::fs::read("/bin/sh").unwrap();
    let changed = |at: usize, byte: u8| [&shell[..at], &[byte], &shell[at + 1..]].concat();
    let loader = shell.windows(4).position(|bytes| bytes == b"/ld-").unwrap();
    let for_macos = b"\xcf\xfa\xed\xfe\x0c\0\necho fed to sh".to_vec();
    let for_windows = b"MZ\x90\0\necho fed to sh".to_vec();
    let for_another_processor = changed(18, 0xfe);
    for contents in [for_macos, for_windows, for_another_processor] {
        write_binary(&desk, "own/bot", &contents);
        let cause = "is not a program for this machine; build it here";
        assert_has!(desk.run(&format!("match own/bot greedy {flags}")).refused(), cause);
        assert_has!(desk.run(&format!("check own/bot.draft {flags}")).refused(), cause);
    }
    write_binary(&desk, "own/bot", changed(loader + 1, b'X'));
    assert_has!(desk.run(&format!("match own/bot greedy {flags}")).refused(), "the loader or interpreter");
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_for_another_system_is_never_given_to_a_shell() {
    binaries_for_other_systems_are_refused("");
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_for_another_system_is_refused_by_the_sandbox() {
    binaries_for_other_systems_are_refused("--sandbox");
}

#[test]
fn a_variable_can_be_set_to_nothing() {
    let desk = Desk::new();
    desk.write_program("bot", r#"warn(`set: <${variable("DEVICES")}>`); greet(); play_on()"#);
    let ran = desk.run(&format!("match 'DEVICES=\"\" ./bot' greedy --games 1 --trace {PATIENT}"));
    assert_has!(ran.stderr, "set: <>");
}

#[test]
#[ignore = "needs python3"]
fn a_python_bot_runs_from_the_path_and_as_a_module_whose_edits_are_noticed() {
    let desk = Desk::new();
    let source = desk.read("scripts/starters/bot.py").split_once('\n').unwrap().1.to_owned();
    desk.write("bin/mine.py", &source);
    desk.run_shell(&format!(
        "chmod +x bin/mine.py; PATH=$PWD/bin:$PATH dekabes match mine.py greedy --games 1 {PATIENT}"
    ))
    .ok();
    let run =
        |flags: &str| desk.run(&format!("match 'python3 -m bin.mine' greedy --log log {PATIENT} {flags}"));
    run("--games 2").ok();
    desk.write("bin/mine.py", source.replace("max(", "min("));
    assert_has!(run("--games 4 --resume").refused(), "another version");
}
