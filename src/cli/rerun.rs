//! Shell commands that reproduce a forfeit.

use std::path::Path;

use super::command_line::CommandLine;
use crate::arena::{Evidence, PlayedGame, ReadyEntrant, Run};
use crate::bots::{BotSpec, Confinement, ForfeitReport};
use crate::protocol::{BotOptions, HELLO, OptionsMessage, overlaid};
use crate::sys::{confine, shell};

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
    let can_run_bare = !is_zip && (bot.is_builtin_or_script() || !confinement.is_sandboxed(bot));
    let turn_command =
        (can_run_bare.then(|| one_turn(typed.program(), bot, declared, &forfeit.turn)).flatten())
            .unwrap_or_else(|| ask(typed.program(), bot, confinement, &forfeit.position));
    Evidence {
        stderr: forfeit.stderr.clone(),
        turn: forfeit.turn.clone(),
        replay_command: same_field.with("--seed", game.plan.seed).with("--game", game.plan.number).text(),
        turn_command,
        advice: forfeit.advice(bot),
    }
}

/// Handed-in code must not be run bare, even to debug it.
fn ask(dekabes: &str, bot: &BotSpec, confinement: &Confinement, position: &str) -> String {
    let mut words = vec![dekabes.to_owned(), "ask".to_owned()];
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default().to_string_lossy().into_owned();
    let own_folder = Some(&bot.folder).filter(|_| bot.owns_folder && bot.source.is_none());
    if confine::obstacle().is_none() {
        words.push("--sandbox".to_owned());
        for path in confinement.allowed().iter().chain(own_folder) {
            words.extend(["--allow-read".to_owned(), absolute(path)]);
        }
    }
    words.extend(bot.options.iter().flat_map(|(key, value)| ["--set".to_owned(), format!("{key}={value}")]));
    match &bot.source {
        Some(source) => {
            shell::line(&[words, vec![absolute(&source.folder.given), position.to_owned()]].concat())
        }
        None => {
            let variables =
                bot.environment.iter().map(|(name, value)| format!("{name}={} ", shell::join([&**value])));
            let command = shell::join(command_words(dekabes, bot).iter().map(String::as_str));
            let spec = format!("bot={}{command}", String::from_iter(variables));
            in_its_folder(bot, &[words, vec![spec, position.to_owned()]].concat())
        }
    }
}

/// Its program and its arguments.
fn command_words(dekabes: &str, bot: &BotSpec) -> Vec<String> {
    let (program, arguments) = bot.command(dekabes.as_ref());
    [vec![program.to_string_lossy().into_owned()], arguments].concat()
}

fn in_its_folder(bot: &BotSpec, words: &[String]) -> String {
    match bot.folder.to_string_lossy() {
        here if here.is_empty() => shell::line(words),
        folder => shell::in_folder(&folder, &shell::line(words)),
    }
}

/// A pipeline that greets the bot and sends it one turn, if this system's shell has a way to write one.
fn one_turn(dekabes: &str, bot: &BotSpec, declared: &BotOptions, turn: &str) -> Option<String> {
    let mut words = Vec::from_iter((!bot.environment.is_empty()).then(|| "env".to_owned()));
    words.extend(bot.environment.iter().map(|(name, value)| format!("{name}={value}")));
    words.extend(command_words(dekabes, bot));
    let hello = String::from_utf8_lossy(HELLO.trim_ascii());
    let options = super::output::json_line(&OptionsMessage { options: overlaid(declared, &bot.options) });
    let input: &[&str] =
        if bot.options.is_empty() { &[&hello, turn] } else { &[&hello, options.trim_end(), turn] };
    shell::fed_with(input, &in_its_folder(bot, &words))
}
