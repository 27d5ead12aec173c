//! The command line: one file per command.

mod bot;
mod flags;
mod matches;
mod output;
mod rerun;
mod scoreboard;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Error, Result};

/// A referee for Haitian double-six dominoes.
#[derive(Parser)]
#[command(name = "dekabes", version, max_term_width = 100, after_help = "Try: dekabes match greedy random")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play games between bots and say who is stronger
    Match(matches::Args),
    /// Serve a built-in or a Rhai script over the protocol on stdin and stdout
    Bot(bot::Args),
    /// Re-referee transcripts
    Verify(verify::Args),
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    AllWell,
    Fault,
}

impl Command {
    fn run(self) -> Result<Finding> {
        match self {
            Self::Verify(args) => return verify::run(&args),
            Self::Match(args) => matches::run(&args),
            Self::Bot(args) => bot::run(&args),
        }?;
        Ok(Finding::AllWell)
    }
}

/// The `dekabes` binary.
pub fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(Finding::AllWell) => ExitCode::SUCCESS,
        Ok(Finding::Fault) => ExitCode::FAILURE,
        Err(error) => {
            if !matches!(error, Error::ClosedPipe | Error::Interrupted) {
                output::note(format_args!("error: {error}"));
            }
            error.exit_code().into()
        }
    }
}
