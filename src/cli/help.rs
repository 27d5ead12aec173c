//! `dekabes --help`, with the commands grouped by what people come to do.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Play", &["play", "join", "ladder", "serve"]),
    ("Write a bot", &["new", "check", "ask", "tune", "bot", "schema"]),
    ("Compare bots", &["match", "tournament", "league", "report", "merge"]),
    ("Study games", &["replay", "review", "verify"]),
    ("Other", &["bench", "completions"]),
];

const SUGGESTIONS: &str = "Try:
  dekabes play                  Sit down with three bots
  dekabes match smart greedy    Find out which of two bots is stronger
  dekabes help COMMAND          See a command's options";

/// Clap has only one heading for all commands, so the list is written here.
pub fn with_grouped_commands(parser: Command) -> Command {
    let (heading, literal) = (parser.get_styles().get_header(), parser.get_styles().get_literal());
    let mut listing = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(listing, "{heading}{title}:{heading:#}");
        // A build without the `online` feature lacks some.
        for command in names.iter().filter_map(|name| parser.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(listing, "  {literal}{name:<13}{literal:#}{about}");
        }
        listing.push('\n');
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    parser.help_template(template).after_help(SUGGESTIONS)
}
