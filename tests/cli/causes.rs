//! What `check` and a league's site tell an entrant whose bot fails.

use crate::assert_has;
use crate::folders::write_built_bot;
use crate::league::{all_text, league};
use crate::support::{Desk, PATIENT};

/// Checks that each entrant's page and `check` give its cause, and that the site has nothing else of its own.
fn assert_causes(desk: &Desk, causes: &[(&str, &str)]) {
    let run = || league(desk, "cup \"$PWD\"/our*/* greedy --games 2 --rule max_rounds=1 --seed 1");
    run();
    for (name, cause) in causes {
        assert_has!(desk.read(&format!("cup/site/bots/{name}.html")), cause);
        let ran = desk.run(&format!("check our*/{name} {PATIENT}"));
        let report = [ran.stdout, ran.stderr].concat();
        assert_has!(
            report.lines().find(|line| line.starts_with("FAIL") || line.starts_with("error")).unwrap(),
            cause
        );
        assert!(!report.contains("flush stdout"), "{report}");
    }
    let site = all_text(desk, "cup/site");
    for secret in ["SECRET", "class/", "dekabes-run", desk.path("").to_str().unwrap()] {
        assert!(!site.contains(secret), "the site has {secret}");
    }
    // The causes outlast the cache, and the same failures are no news.
    desk.remove("cup/cache");
    run();
    assert!(all_text(desk, "cup/site") == site);
}

#[test]
fn the_cause_is_published_without_the_code_the_hosts_paths_or_a_seed() {
    let desk = Desk::new();
    let traceback = |error: &str| {
        format!(
            r#"warn(`  File "${{here()}}/bot.py", line 7, in f`); warn("    SECRET = 1"); warn(`{error}`); quit(1)"#
        )
    };
    let missing = traceback("ModuleNotFoundError: No module named 'numpy'");
    let crash = format!("greet(); next_turn(); {}", traceback("KeyError: 4208326499 in ${here()}/w.json"));
    for (name, code) in [("missing", missing), ("crash", crash)] {
        desk.write_program(&format!("our class/{name}/bot"), &code);
    }
    let errors = r#"for n in 0..30 { print(n) } print(`${here()}/bot.cpp:3:9: error: expected a semicolon`);
        print("SECRET"); for n in 0..30 { print(n) } quit(1)"#;
    write_built_bot(&desk, "our class/unbuilt", errors);
    desk.write("our class/typo/bot.rhai", "\nfn choose(turn) { let SECRET = turn.legal[0 }");
    desk.write("our class/top/bot.rhai", "let SECRET = [][1];\nfn choose(turn) { turn.legal[0] }");
    assert_causes(
        &desk,
        &[
            ("missing", "bot.py:7: ModuleNotFoundError: No module named 'numpy'"),
            ("crash", "exit status 1: bot.py:7: KeyError: # in w.json"),
            ("unbuilt", "its build failed: exit status 1: bot.cpp:3: expected a semicolon"),
            ("typo", "bot.rhai:2:45: Syntax error"),
            ("top", "bot.rhai:1:17: Array index 1 out of bounds"),
        ],
    );
    assert_has!(desk.run(&format!("check our*/missing {PATIENT}")).stdout, "put it in the bot's folder");
}

#[test]
fn an_error_that_a_bot_only_logged_is_not_blamed() {
    let desk = Desk::new();
    desk.write_program(
        "bot",
        r#"warn(`  File "bot.py", line 7`); warn("KeyError: 3"); greet(); next_turn()"#,
    );
    let summary = desk.run(&format!("match ./bot greedy --games 1 {PATIENT} --json")).json();
    assert_eq!(summary["first_forfeits"][0]["detail"], "exit status 0");
}

#[test]
#[ignore = "needs python3, node, a JDK and c++"]
fn real_runtimes_give_their_causes() {
    let desk = Desk::new();
    let ready = r#"{"type":"ready"}"#;
    for (file, text) in [
        ("py-module/main.py", "import json\nimport numpyy # SECRET".to_owned()),
        ("py-syntax/main.py", "import helper".to_owned()),
        ("py-syntax/helper.py", "\n\ndef SECRET(x)\n".to_owned()),
        ("py-crash/main.py", format!("input()\nprint('{ready}', flush=True)\ninput()\nSECRET = [][0]")),
        ("js-module/bot.js", "const SECRET = require('lodashh');".to_owned()),
        ("js-syntax/bot.js", "\nlet SECRET = (;".to_owned()),
        ("java/Bot.java", "class Bot {\n  int SECRET = 1 }".to_owned()),
        (
            "cpp/bot.cpp",
            "#include <stdexcept>\nint main() { throw std::range_error(\"no move\"); }".to_owned(),
        ),
    ] {
        desk.write(&format!("our class/{file}"), text);
    }
    assert_causes(
        &desk,
        &[
            ("py-module", "main.py:2: ModuleNotFoundError: No module named 'numpyy'"),
            ("py-syntax", "helper.py:3: SyntaxError"),
            ("py-crash", "main.py:4: IndexError: list index out of range"),
            ("js-module", "bot.js:1: Error: Cannot find module 'lodashh'"),
            ("js-syntax", "bot.js:2: SyntaxError"),
            ("java", "Bot.java:2: ';' expected"),
            ("cpp", "std::range_error: no move"),
        ],
    );
}
