//! The help: `--help` lists everything, and `-h` fits on one screen.

use std::fmt::Write;

use clap::{Arg, Command};

const GROUPS: [(&str, &[&str]); 5] = [
    ("Play", &["play", "join", "ladder", "serve"]),
    ("Write a bot", &["new", "check", "ask", "tune", "bot", "schema"]),
    ("Compare bots", &["match", "tournament", "league", "report", "merge"]),
    ("Study games", &["replay", "review", "verify"]),
    ("Other", &["bench", "completions"]),
];
const USUAL_COMMANDS: [&str; 10] =
    ["play", "join", "new", "check", "ask", "match", "tournament", "league", "replay", "review"];
/// The flags that `-h` shows, in order, for the commands that have more than will fit.
const USUAL_FLAGS: [(&str, &[&str]); 12] = [
    ("play", &["web", "resume", "mode", "stats", "lang"]),
    ("join", &["name", "private", "table", "watch", "fill", "mode", "bot"]),
    ("ladder", &["mode", "json", "name", "log", "lang"]),
    ("serve", &["listen", "web", "data", "tls-cert", "tls-key", "fill-after"]),
    ("check", &["positions", "move-time", "set", "trace", "json"]),
    ("ask", &["from", "game", "round", "turn", "seat", "json"]),
    ("tune", &["param", "against", "games", "mode", "resume", "html"]),
    ("match", &["games", "mode", "seed", "move-time", "sprt", "log", "json"]),
    ("tournament", &["games", "mode", "move-time", "gauntlet", "log", "html", "json"]),
    ("league", &["games", "tables", "mode", "move-time", "allow-read"]),
    ("replay", &["game", "bot", "round", "seat", "html", "lang"]),
    ("review", &["game", "seat", "round", "bot", "versus", "save-mistakes", "json"]),
];

const SUGGESTIONS: &str = "Try:
  dekabes play                  Sit down with three bots
  dekabes match smart greedy    Find out which of two bots is stronger
  dekabes help COMMAND          See a command's options";

/// Clap has only one heading for all commands, so the groups are written here.
pub fn in_full(parser: Command) -> Command {
    let groups: String = GROUPS.iter().map(|(title, names)| command_list(&parser, title, names)).collect();
    let heading = parser.get_styles().get_header();
    let template = template(&format!("{groups}{heading}Options:{heading:#}\n{{options}}{{after-help}}"));
    parser.help_template(template).after_help(SUGGESTIONS)
}

/// The same parser, with the help that `-h` prints.
pub fn in_brief(parser: Command) -> Command {
    let commands = command_list(&parser, "Usual commands", &USUAL_COMMANDS);
    let template =
        template(&format!("{commands}{SUGGESTIONS}\n  dekabes --help                See every command"));
    parser.help_template(template).max_term_width(80).mut_subcommands(with_usual_flags)
}

fn template(body: &str) -> String {
    format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{body}")
}

fn command_list(parser: &Command, title: &str, names: &[&str]) -> String {
    let heading = parser.get_styles().get_header();
    let literal = parser.get_styles().get_literal();
    let mut list = format!("{heading}{title}:{heading:#}\n");
    // A build without the `online` feature lacks some.
    for command in names.iter().filter_map(|name| parser.find_subcommand(name)) {
        let about = command.get_about().unwrap_or_default();
        let _ = writeln!(list, "  {literal}{:<13}{literal:#}{about}", command.get_name());
    }
    list + "\n"
}

fn with_usual_flags(command: Command) -> Command {
    let command = command.mut_args(|flag| flag.help_heading(None));
    let Some((name, usual)) = USUAL_FLAGS.iter().find(|(name, _)| *name == command.get_name()) else {
        return command;
    };
    let hide_unusual = |flag: Arg| match usual.iter().position(|&long| flag.get_long() == Some(long)) {
        Some(place) => flag.display_order(place),
        None if flag.is_positional() => flag,
        None => flag.hide(true),
    };
    command.mut_args(hide_unusual).after_help(format!("`dekabes {name} --help` lists every option."))
}
