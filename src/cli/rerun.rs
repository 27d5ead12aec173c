//! Shell commands that reproduce a forfeit.

use super::command_line::CommandLine;
use crate::arena::Run;
use crate::players::{BotSpec, ForfeitReport};
use crate::protocol::{BotOptions, HELLO, OptionsMessage, overlaid};
use crate::records::Evidence;
use crate::records::stats::GameRecord;
use crate::ui::shell_line;

pub fn evidence(typed: &CommandLine, run: &Run, record: &GameRecord, forfeit: &ForfeitReport) -> Evidence {
    let entrant = record.entrants[forfeit.seat.index()];
    let bot = &run.entrants[entrant];
    // A bot that was skipped must stay out once it is fixed, or the game's number would mean another table.
    let same_field =
        run.left_out.iter().fold(typed.clone(), |line, index| line.with("--leave-out", index + 1));
    Evidence {
        stderr: forfeit.stderr.clone(),
        turn: forfeit.turn.clone(),
        replay_command: same_field.with("--seed", run.header.seed).with("--game", record.game).text(),
        turn_command: one_turn(typed.program(), bot, &run.declared[entrant], &forfeit.turn),
        advice: forfeit.advice(bot),
        sandboxed: run.hosting.sandbox.is_some(),
    }
}

/// A pipeline that greets the bot and sends it one turn.
fn one_turn(dekabes: &str, bot: &BotSpec, declared: &BotOptions, turn: &str) -> String {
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
    let message = super::output::json_line(&OptionsMessage { options: overlaid(declared, &bot.options) });
    let options = if bot.options.is_empty() {
        String::new()
    } else {
        format!(" {}", shell_line(&[message.trim_end().to_owned()]))
    };
    // Neither `hello` nor the turn can hold a single quote.
    format!("printf '%s\\n' '{}'{options} '{turn}' | {command}", String::from_utf8_lossy(HELLO.trim_ascii()))
}
