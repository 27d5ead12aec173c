//! Shell commands that reproduce a forfeit.

use super::command_line::{CommandLine, shell_line};
use crate::arena::Run;
use crate::players::{BotSpec, ForfeitReport};
use crate::protocol::HELLO;
use crate::records::Evidence;
use crate::records::stats::GameRecord;

pub fn evidence(typed: &CommandLine, run: &Run, record: &GameRecord, forfeit: &ForfeitReport) -> Evidence {
    let bot = &run.entrants[record.entrants[forfeit.seat.index()]];
    // A bot that was skipped must stay out once it is fixed, or the game's number would mean another table.
    let same_field =
        run.left_out.iter().fold(typed.clone(), |line, index| line.with("--leave-out", index + 1));
    Evidence {
        stderr: forfeit.stderr.clone(),
        turn: forfeit.turn.clone(),
        replay_command: same_field.with("--seed", run.header.seed).with("--game", record.game).text(),
        turn_command: one_turn(typed.program(), bot, &forfeit.turn),
        advice: forfeit.advice(bot),
        sandboxed: run.hosting.sandbox.is_some(),
    }
}

/// A pipeline that greets the bot and sends it one turn.
fn one_turn(dekabes: &str, bot: &BotSpec, turn: &str) -> String {
    let (program, arguments) = bot.command(dekabes.as_ref());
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
