//! A fingerprint covers all the code and data that a bot uses, and nothing else.

use crate::assert_has;
use crate::identity::acting_in_game_3;
use crate::support::{Desk, PATIENT, parse_lines};
use crate::system::write_command;

/// Puts a bot on the desk's `PATH` under an interpreter's name, so that no source has to work and none has to be
/// installed.
pub fn stand_in_for(desk: &Desk, interpreter: &str) {
    write_command(desk, interpreter, "greet(); play_on()");
}

fn fingerprint(desk: &Desk, bot: &str) -> String {
    ["python3", "node", "java", "lua", "sh"].iter().for_each(|name| stand_in_for(desk, name));
    let log = desk
        .run(&format!("match {bot} greedy --games 1 --mode draw --rule max_rounds=1 {PATIENT} --log -"))
        .ok();
    parse_lines(&log)[0]["bots"][0].as_str().unwrap().to_owned()
}

/// Writes the `files`, and checks that an edit to each changes the bot's version unless its name says "unused".
#[track_caller]
fn assert_covers(bot: &str, files: &[(&str, &str)]) {
    let desk = Desk::new();
    files.iter().for_each(|(name, text)| desk.write(name, text));
    let mut before = fingerprint(&desk, bot);
    for (name, text) in files {
        desk.write(name, format!("{text}\n\n"));
        let after = fingerprint(&desk, bot);
        assert_eq!(after == before, name.contains("unused"), "{name}");
        before = after;
    }
}

#[test]
fn a_python_bots_version_covers_its_imports_and_what_it_reads() {
    let bot = r#"import json, sys, helper as h
from search.tree import Node
# import unused
sys.path.insert(0, "vendor")
WEIGHTS = os.path.join(HERE, "data", "weights.json")
CHECKPOINT = "unused.pt"
def choose():
    import late; import vendored
    table = json.load(open(WEIGHTS))
    torch.save(table, CHECKPOINT)
    open("unused.txt", "a").write("unused.json")
"#;
    assert_covers(
        "own/bot.py",
        &[
            ("own/bot.py", bot),
            ("own/helper.py", "from deeper import x"),
            ("own/deeper.py", "import helper"),
            ("own/search/tree.py", "from . import leaf"),
            ("own/search/leaf.py", ""),
            ("own/late.py", ""),
            ("vendor/vendored.py", ""),
            ("own/data/weights.json", ""),
            ("own/unused.py", ""),
            ("unused.pt", ""),
            ("unused.txt", ""),
            ("unused.json", ""),
        ],
    );
    assert_covers("'python3 -m mine'", &[("mine/__main__.py", ""), ("mine/other.py", ""), ("unused.py", "")]);
}

#[test]
fn other_languages_versions_cover_their_modules() {
    let bot =
        "const a = require('./a'); const fs = require('unused');\nimport {\n  b,\n} from \"./lib/b.mjs\";";
    assert_covers("bot.js", &[("bot.js", bot), ("a.js", ""), ("lib/b.mjs", ""), ("unused.js", "")]);
    assert_covers("'lua bot.lua'", &[("bot.lua", "require 'lib.a'"), ("lib/a.lua", ""), ("unused.lua", "")]);
    assert_covers("'java Bot'", &[("Bot.class", ""), ("ai/Search.class", ""), ("unused.py", "")]);
    assert_covers("'java -cp out Bot'", &[("out/Bot.class", ""), ("unused.class", "")]);
    let wrapper = ". \"${0%/*}/lib.sh\"; echo >unused; exec python3 $(dirname \"$0\")/real.py";
    assert_covers(
        "'sh own/run.sh'",
        &[
            ("own/run.sh", wrapper),
            ("own/lib.sh", ""),
            ("own/real.py", "import a"),
            ("own/a.py", ""),
            ("unused", ""),
        ],
    );
}

#[test]
fn a_folders_version_covers_its_hidden_files_and_the_code_that_it_names() {
    assert_covers(
        "ana",
        &[
            ("ana/dekabes.toml", "command = 'python3 ../common/run.py --book=../book'"),
            ("ana/.style", ""),
            ("ana/.config/depth", ""),
            ("common/run.py", "import engine"),
            ("common/engine.py", ""),
            ("book", ""),
            ("common/unused.py", ""),
            ("ana/.git/unused", ""),
            ("ana/unused.log", ""),
        ],
    );
}

/// These are the fingerprints that the release gave.
#[test]
fn a_bot_that_uses_nothing_more_keeps_its_fingerprint() {
    let desk = Desk::new();
    desk.write("ana/bot.py", desk.read("fixtures/released/interface-1/bots/bot.py"));
    for name in ["ana/other.py", "ana/.gitignore", "ana/.DS_Store", "ana/debug.log"] {
        desk.write(name, "");
    }
    assert_eq!(
        [fingerprint(&desk, "ana/bot.py"), fingerprint(&desk, "ana")],
        ["ad7046c663a2c862", "6045d3970d2dac9c"]
    );
}

#[test]
fn a_run_stops_when_a_module_changes_and_does_not_resume_with_it() {
    let desk = Desk::new();
    desk.write("module.sh", "");
    // To the referee, the first line is a shell's way to use a module.
    let edits = acting_in_game_3(r#"append("modul" + "e.sh", "\n")"#);
    desk.write_program("bot", &format!("/*\n. ./module.sh\n*/ {edits}"));
    let run = format!("match ./bot greedy --games 8 --seed 1 {PATIENT} --log g --resume");
    assert_has!(desk.run(&run).stderr, "module.sh, the program of bot, changed");
    assert_has!(desk.run(&run).refused(), "another version of bot");
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_stops_when_somebody_else_changes_a_bots_data() {
    let desk = Desk::new();
    desk.write("weights", "1");
    desk.write_program("bot", &acting_in_game_3(r#"touch("asked"); wait_for("go")"#));
    let run = format!("match './bot weights' greedy --mode draw --games 100 {PATIENT}");
    let referee = desk.start(&run);
    crate::support::wait_for(|| desk.path("asked").exists());
    desk.write("weights", "22");
    desk.write("go", "");
    let ran = crate::support::Ran::from(referee.wait_with_output().unwrap());
    assert_eq!(ran.code, 1);
    assert_has!(ran.stderr, "weights, a file of bot, changed during the run");
}

#[test]
#[cfg(target_os = "linux")]
fn a_version_covers_the_files_that_a_program_reads_as_it_starts() {
    let desk = Desk::new();
    desk.write_executable(
        "own/bot",
        crate::confinement::shell_bot(&desk, "for file in own/*.pt; do read -r _ <$file; done"),
    );
    desk.write("own/first.pt", "1");
    let mut seen = vec![fingerprint(&desk, "own/bot")];
    for (name, is_new) in [("own/first.pt", true), ("own/unread.txt", false), ("own/second.pt", true)] {
        desk.write(name, name);
        let now = fingerprint(&desk, "own/bot");
        assert_eq!(!seen.contains(&now), is_new, "{name}");
        seen.push(now);
    }
}

/// The test also runs on Windows, which has no execute bit and other separators.
#[test]
fn a_folder_has_one_fingerprint_on_every_system() {
    let desk = Desk::new();
    desk.write("ana/bot.py", "#!/usr/bin/env python3\nimport lib.a");
    desk.write("ana/lib/a.py", "open('../book')");
    desk.write("ana/data/l'été.txt", "1\r\n");
    desk.write("book", "");
    desk.write_executable("ana/helper", "#!/bin/sh");
    insta::assert_snapshot!([fingerprint(&desk, "ana"), fingerprint(&desk, "ana/bot.py")].join("\n"));
}
