//! Shell commands that reproduce a forfeit.

use std::path::Path;

use super::command_line::CommandLine;
use crate::arena::{Evidence, PlayedGame, ReadyEntrant, Run};
use crate::bots::{BotSpec, Confinement, ForfeitReport};
use crate::protocol::{BotOptions, HELLO, OptionsMessage, overlaid};
use crate::sys::shell_line;

pub fn evidence(
    typed: &CommandLine,
    run: &Run,
    left_out: &[usize],
    game: &PlayedGame,
    forfeit: &ForfeitReport,
) -> Evidence {
    let ReadyEntrant { spec: bot, declared, .. } = &run.entrants[game.plan.seating[forfeit.seat.index()]];
    // A bot that was skipped must stay out once it is fixed, or the game's number would mean another table.
    let mut same_field = typed.clone();
    for index in left_out {
        same_field = same_field.with("--leave-out", index + 1);
    }
    let confinement = &run.setup.hosting.confinement;
    // A zip's files are gone once the run ends.
    let is_zip = bot.source.as_ref().is_some_and(|source| source.folder.is_unpacked());
    let turn_command = if is_zip || (confinement.is_sandboxed(bot) && !bot.is_builtin_or_script()) {
        ask_in_sandbox(typed.program(), bot, confinement, &forfeit.position)
    } else {
        one_turn(typed.program(), bot, declared, &forfeit.turn)
    };
    Evidence {
        stderr: forfeit.stderr.clone(),
        turn: forfeit.turn.clone(),
        replay_command: same_field.with("--seed", game.plan.seed).with("--game", game.plan.number).text(),
        turn_command,
        advice: forfeit.advice(bot),
    }
}

/// Handed-in code must not be run bare, even to debug it.
fn ask_in_sandbox(dekabes: &str, bot: &BotSpec, confinement: &Confinement, position: &str) -> String {
    let mut words = Vec::from([dekabes, "ask", "--sandbox"].map(str::to_owned));
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default().to_string_lossy().into_owned();
    let own_folder = Some(&bot.folder).filter(|_| bot.owns_folder && bot.source.is_none());
    for path in confinement.allowed().iter().chain(own_folder) {
        words.extend(["--allow-read".to_owned(), absolute(path)]);
    }
    words.extend(bot.options.iter().flat_map(|(key, value)| ["--set".to_owned(), format!("{key}={value}")]));
    match &bot.source {
        Some(source) => {
            shell_line(&[words, vec![absolute(&source.folder.given), position.to_owned()]].concat())
        }
        None => {
            let spec = format!("bot={}", shell_line(&command_words(dekabes, bot)));
            in_its_folder(bot, &[words, vec![spec, position.to_owned()]].concat())
        }
    }
}

/// Its variables, its program and its arguments.
fn command_words(dekabes: &str, bot: &BotSpec) -> Vec<String> {
    let (program, arguments) = bot.command(dekabes.as_ref());
    let mut words = Vec::new();
    if !bot.environment.is_empty() {
        words.push("env".to_owned());
        words.extend(bot.environment.iter().map(|(name, value)| format!("{name}={value}")));
    }
    words.push(program.to_string_lossy().into_owned());
    words.extend(arguments);
    words
}

fn in_its_folder(bot: &BotSpec, words: &[String]) -> String {
    match bot.folder.to_string_lossy() {
        here if here.is_empty() => shell_line(words),
        folder => format!("(cd {} && {})", shell_line(&[folder.into_owned()]), shell_line(words)),
    }
}

/// A pipeline that greets the bot and sends it one turn.
fn one_turn(dekabes: &str, bot: &BotSpec, declared: &BotOptions, turn: &str) -> String {
    let command = in_its_folder(bot, &command_words(dekabes, bot));
    let message = super::output::json_line(&OptionsMessage { options: overlaid(declared, &bot.options) });
    let options = if bot.options.is_empty() {
        String::new()
    } else {
        format!(" {}", shell_line(&[message.trim_end().to_owned()]))
    };
    // Neither `hello` nor the turn can hold a single quote.
    format!("printf '%s\\n' '{}'{options} '{turn}' | {command}", String::from_utf8_lossy(HELLO.trim_ascii()))
}
