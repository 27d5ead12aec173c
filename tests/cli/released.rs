//! What was written against a release keeps working. `fixtures/released/interface-1` records the first one.

use std::collections::BTreeSet;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Desk, MODES, PATIENT};

const RELEASE: &str = "fixtures/released/interface-1";

/// The flags in a command's help. `=` after one means that it needs a value, and `?` that it may have one.
fn flags_in(help: &str) -> BTreeSet<String> {
    let flag = |line: &str| {
        let mut words = line.split_whitespace().skip_while(|word| word.len() == 3 && word.ends_with(','));
        let name = words.next().filter(|word| word.starts_with("--"))?;
        Some(match words.next().unwrap_or_default() {
            value if value.starts_with('<') => format!("{name}="),
            value if value.starts_with("[<") => format!("{name}?"),
            _ => name.to_owned(),
        })
    };
    help.lines().filter(|line| !line.starts_with("       ")).filter_map(flag).collect()
}

#[test]
fn every_released_command_has_its_flags() {
    let desk = Desk::new();
    let listing = desk.read(&format!("{RELEASE}/flags.txt"));
    assert_eq!(listing.lines().count(), 17);
    for (command, released) in listing.lines().map(|line| line.split_once(": ").unwrap()) {
        if cfg!(feature = "online") || !["serve", "join", "ladder"].contains(&command) {
            let flags = flags_in(&desk.run(&format!("{command} --help")).ok());
            let lost: Vec<&str> = released.split(' ').filter(|&flag| !flags.contains(flag)).collect();
            assert!(lost.is_empty(), "`{command}` has lost {lost:?}");
        }
    }
}

/// The path and type of every value, like `.entrants[].wins: number`.
fn fields_in(value: &Value, path: &str) -> BTreeSet<String> {
    let leaf = |kind: &str| BTreeSet::from([format!("{path}: {kind}")]);
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, value)| fields_in(value, &format!("{path}.{name}"))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| fields_in(item, &format!("{path}[]"))).collect(),
        Value::String(_) => leaf("string"),
        Value::Number(_) => leaf("number"),
        Value::Bool(_) => leaf("boolean"),
        Value::Null => leaf("null"),
    }
}

#[track_caller]
fn assert_has_released_fields(desk: &Desk, sample: &str, output: &str) {
    let released = desk.read(&format!("{RELEASE}/json/{sample}.json"));
    let [released, now] = [&*released, output].map(|it| fields_in(&serde_json::from_str(it).unwrap(), ""));
    let lost: Vec<&String> = released.difference(&now).collect();
    assert!(released.len() > 2 && lost.is_empty(), "{sample} has lost {lost:?}");
}

#[test]
fn every_released_json_field_and_exit_code_is_still_there() {
    let desk = Desk::new();
    let listing = desk.read(&format!("{RELEASE}/commands.txt"));
    assert_eq!(listing.lines().count(), 8);
    for line in listing.lines() {
        let [sample, code, command] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let ran = desk.run(&command.replace("sh fixtures/bots/illegal.sh", "fixtures/bots/illegal.bot"));
        assert_eq!(ran.code.to_string(), code, "{ran:?}");
        assert_has_released_fields(&desk, sample, &ran.stdout);
    }
}

#[test]
#[cfg(feature = "online")]
fn every_released_field_of_the_ladder_is_still_there() {
    let desk = Desk::new();
    desk.copy("fixtures/released/server-1.sqlite", "db/dekabes.sqlite");
    let server = crate::network::Server::start(&desk, "");
    assert_has_released_fields(&desk, "ladder", &desk.run(&format!("ladder {} --json", server.address)).ok());
}

/// Plays `bot` in every mode, and compares the games with those that the release played with `file`.
#[track_caller]
fn assert_plays_as_released(desk: &Desk, file: &str, bot: &str) {
    let mut hasher = Sha256::new();
    for mode in MODES {
        let flags = format!("--mode {mode} --games 2 --seed 1804 --rule max_rounds=2 {PATIENT} --log -");
        let transcript = desk.run(&format!("match 'bot={bot}' random {flags}")).ok();
        // The `run` line may gain fields.
        hasher.update(transcript.split_once('\n').unwrap().1);
    }
    let hash: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    let released = desk.read(&format!("{RELEASE}/games.txt"));
    assert!(released.lines().any(|line| line == format!("{file} {hash}")), "{file} plays other games");
}

#[test]
fn released_scripts_play_the_same_games() {
    let desk = Desk::new();
    for file in ["bot.rhai", "blocker.rhai", "greedy.rhai", "montecarlo.rhai", "partner.rhai"] {
        assert_plays_as_released(&desk, file, &format!("{RELEASE}/bots/{file}"));
    }
}

#[test]
#[ignore = "needs python3 and node"]
fn released_python_and_javascript_starters_play_the_same_games() {
    let desk = Desk::new();
    for file in ["bot.py", "bot.js"] {
        assert_plays_as_released(&desk, file, &format!("{RELEASE}/bots/{file}"));
    }
}

#[test]
#[ignore = "needs a crate registry"]
fn released_rust_bots_build_and_play_the_same_games() {
    let desk = Desk::new();
    let project = crate::support::PROJECT;
    let manifest = format!(
        r#"package = {{ name = "released", edition = "2021" }}
bin = [{{ name = "bot", path = "{RELEASE}/bots/bot.rs" }}, {{ name = "library-bot", path = "{RELEASE}/bots/library-bot.rs" }}]
[dependencies]
dekabes = {{ path = "{project}", default-features = false }}
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"
[workspace]
"#
    );
    desk.write("Cargo.toml", manifest);
    desk.run_shell(&format!("cp '{project}/Cargo.lock' . && cargo build --target-dir target")).ok();
    for name in ["bot", "library-bot"] {
        assert_plays_as_released(&desk, &format!("{name}.rs"), &format!("target/debug/{name}"));
    }
}
