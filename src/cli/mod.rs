//! The command line: one file per command.

mod bench;
mod bot;
mod check;
mod flags;
#[cfg(feature = "online")]
mod join;
#[cfg(feature = "online")]
mod ladder;
mod matches;
mod merge;
mod new;
mod output;
mod play;
mod progress;
mod replay;
mod report;
mod rerun;
mod results;
mod review;
mod runner;
mod schema;
#[cfg(feature = "online")]
mod serve;
mod tournament;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::sys::{Error, Result};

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
    /// Rate many bots in a round robin or a gauntlet
    Tournament(tournament::Args),
    /// Play at the terminal, against bots or a friend
    Play(play::Args),
    /// Test a bot against the protocol and say what to mend
    Check(check::Args),
    /// Write a starter bot
    New(new::Args),
    /// Serve a built-in or a Rhai script over the protocol on stdin and stdout
    Bot(bot::Args),
    /// Re-referee transcripts
    Verify(verify::Args),
    /// Show a game as a story, or as a page
    Replay(replay::Args),
    /// Grade one seat's decisions in a game
    Review(review::Args),
    /// Give the standings of transcripts
    Report(report::Args),
    /// Join the shards of a run
    Merge(merge::Args),
    /// Host online tables and a ladder
    #[cfg(feature = "online")]
    Serve(serve::Args),
    /// Play online, yourself or with a bot
    #[cfg(feature = "online")]
    Join(join::Args),
    /// Show a server's ratings, or fetch your games from it
    #[cfg(feature = "online")]
    Ladder(ladder::Args),
    /// Measure the referee against the least that its work could cost
    Bench(bench::Args),
    /// Print the JSON Schema of messages and transcripts
    Schema(schema::Args),
    /// Print completions for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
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
            Self::Check(args) => return check::run(&args),
            Self::Review(args) => review::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Tournament(args) => tournament::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Merge(args) => merge::run(&args),
            #[cfg(feature = "online")]
            Self::Serve(args) => serve::run(&args),
            #[cfg(feature = "online")]
            Self::Join(args) => join::run(&args),
            #[cfg(feature = "online")]
            Self::Ladder(args) => ladder::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::New(args) => new::run(&args),
            Self::Schema(args) => schema::run(&args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "dekabes", &mut script);
                output::print(script)
            }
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
