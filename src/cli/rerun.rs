//! Shell commands that bring a forfeit back.

use crate::arena::Run;
use crate::game::Seed;
use crate::players::{BotSpec, ForfeitReport};
use crate::protocol::HELLO;
use crate::records::Evidence;
use crate::records::stats::GameRecord;

/// Flags that choose which games are played or where results go.
const DROPPED_FLAGS: [&str; 10] = [
    "--seed",
    "--game",
    "--concurrency",
    "--log",
    "--sprt",
    "--alpha",
    "--beta",
    "--shard",
    "--csv",
    "--html",
];

pub fn evidence(run: &Run, record: &GameRecord, forfeit: &ForfeitReport) -> Evidence {
    let bot = &run.entrants[record.entrants[forfeit.seat.index()]];
    Evidence {
        stderr: forfeit.stderr.clone(),
        turn: forfeit.turn.clone(),
        replay_command: one_game(run.header.seed, record.game),
        turn_command: one_turn(bot, &forfeit.turn),
        advice: bot.advice_on(&forfeit.fault),
        sandboxed: run.hosting.sandbox.is_some(),
    }
}

/// This process's own command line, narrowed to one game.
fn one_game(seed: Seed, game: u64) -> String {
    let mut given = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).peekable();
    let mut words = Vec::new();
    while let Some(word) = given.next() {
        match word.as_str() {
            "--force" | "--json" | "--resume" => {}
            flag if DROPPED_FLAGS.contains(&flag) => drop(given.next_if(|value| !value.starts_with("--"))),
            _ if word.split_once('=').is_some_and(|(flag, _)| DROPPED_FLAGS.contains(&flag)) => {}
            _ => words.push(word),
        }
    }
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(
        end_of_flags..end_of_flags,
        ["--seed".into(), seed.to_string(), "--game".into(), game.to_string()],
    );
    shell_line(&words)
}

/// A pipeline that greets the bot and sends it one turn.
fn one_turn(bot: &BotSpec, turn: &str) -> String {
    let own_name = std::env::args_os().next().unwrap_or_default();
    let (program, arguments) = bot.command(own_name.as_ref());
    let assignments = bot.environment.iter().map(|(name, value)| format!("{name}={value}"));
    let mut words: Vec<String> =
        assignments.chain([program.to_string_lossy().into_owned()]).chain(arguments).collect();
    if !bot.environment.is_empty() {
        words.insert(0, "env".to_owned());
    }
    let command = match bot.folder.to_string_lossy() {
        here if here.is_empty() => shell_line(&words),
        folder => format!("(cd {} && {})", shell_line(&[folder.into_owned()]), shell_line(&words)),
    };
    // Neither message can hold a single quote.
    format!("printf '%s\\n' '{}' '{turn}' | {command}", String::from_utf8_lossy(HELLO.trim_ascii()))
}

pub fn shell_line(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
