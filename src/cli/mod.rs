//! The command line. Each command has a file that parses, calls and prints.

mod ask;
mod bench;
mod bot;
mod check;
mod check_positions;
mod command_line;
mod flags;
mod help;
#[cfg(feature = "online")]
mod join;
#[cfg(feature = "online")]
mod ladder;
mod league;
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
mod run_display;
mod run_flags;
mod schema;
#[cfg(feature = "online")]
mod serve;
#[cfg(feature = "online")]
mod server_flags;
mod tournament;
mod tune;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::command_line::CommandLine;
use self::output::Status;
use crate::language::tr;
use crate::sys::{Error, Result};

/// A referee for Haitian double-six dominoes.
#[derive(Parser)]
#[command(name = "dekabes", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play games between bots and say who is stronger
    Match(matches::Args),
    /// Play many bots in a round robin, a gauntlet or a knockout
    Tournament(tournament::Args),
    /// Keep a competition up to date as its bots change, with a site
    League(league::Args),
    /// Play at the terminal or in a browser, against bots or a friend
    Play(play::Args),
    /// Test bots against the protocol or a file of positions
    Check(check::Args),
    /// Show what bots play in one position, and the expert's ranking
    Ask(ask::Args),
    /// Find the best values for a bot's options
    Tune(tune::Args),
    /// Write a starter bot
    New(new::Args),
    /// Run a built-in or a Rhai script as a bot program, on stdin and stdout
    Bot(bot::Args),
    /// Check that every move in transcripts was legal
    Verify(verify::Args),
    /// Show a game in words, or as an animated page
    Replay(replay::Args),
    /// Grade a seat's moves in a game, or find where a bot loses
    Review(review::Args),
    /// Compute standings from transcripts
    Report(report::Args),
    /// Join the logs of a run that was split with --shard
    Merge(merge::Args),
    /// Host online tables and a ladder, for terminals, bots and browsers
    #[cfg(feature = "online")]
    Serve(serve::Args),
    /// Play online, yourself or with a bot
    #[cfg(feature = "online")]
    Join(join::Args),
    /// Show a server's ratings, or fetch your games from it
    #[cfg(feature = "online")]
    Ladder(ladder::Args),
    /// Measure the referee's speed
    Bench(bench::Args),
    /// Print the JSON Schema of messages and transcripts
    Schema(schema::Args),
    /// Print tab completions for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, typed: CommandLine) -> Result<Status> {
        match self {
            Self::Verify(args) => return verify::run(&args),
            Self::Check(args) => return check::run(&args, typed),
            Self::Ask(args) => return ask::run(&args),
            Self::Review(args) => review::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Tournament(args) => tournament::run(&args, typed),
            Self::League(args) => league::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Merge(args) => merge::run(&args),
            #[cfg(feature = "online")]
            Self::Serve(args) => serve::run(&args),
            #[cfg(feature = "online")]
            Self::Join(args) => join::run(&args),
            #[cfg(feature = "online")]
            Self::Ladder(args) => ladder::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::Tune(args) => tune::run(&args),
            Self::New(args) => new::run(&args, typed.program()),
            Self::Schema(args) => schema::run(&args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "dekabes", &mut script);
                output::print(script)
            }
            Self::Match(args) => return matches::run(&args, typed),
            Self::Bot(args) => bot::run(&args),
        }?;
        Ok(Status::Success)
    }
}

/// The `dekabes` binary.
pub fn main() -> ExitCode {
    crate::sys::run_as_command(run).into()
}

/// Runs a command line, which starts with the program's name, and returns its exit code.
pub fn run(mut words: Vec<OsString>) -> u8 {
    // The help would vanish with the window.
    if words.len() == 1 && crate::sys::was_double_clicked() {
        words.extend(["play".into(), "--web".into()]);
    }
    let program = words.first().map(|word| word.to_string_lossy().into_owned()).unwrap_or_default();
    let wants_brief_help = words.len() == 1 || words.iter().any(|word| word == "-h");
    let mut parser =
        if wants_brief_help { help::in_brief(Cli::command()) } else { help::in_full(Cli::command()) };
    let matches = parser.try_get_matches_from_mut(words).unwrap_or_else(|error| error.exit());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (name, arguments) = matches.subcommand().expect("a command is required");
    let typed =
        CommandLine::new(program, parser.find_subcommand(name).expect("it was just parsed"), arguments);
    match cli.command.run(typed) {
        Ok(Status::Success) => 0,
        Ok(Status::Fault) => 1,
        Err(error) => {
            if !matches!(error, Error::ClosedPipe | Error::Interrupted) {
                output::note(tr!("error", error));
            }
            error.exit_code()
        }
    }
}
