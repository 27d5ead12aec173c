//! `dekabes tournament`.

use std::path::PathBuf;

use super::command_line::CommandLine;
use super::run_flags::{Contest, RunFlags};
use crate::arena::read_entrants;
use crate::players::BotSpec;
use crate::records::transcript::Pairing;
use crate::sys::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Each is [LABEL=]SPEC: a built-in, a file, or a command in quotes
    #[arg(value_name = "BOT", required_unless_present = "config")]
    bots: Vec<String>,
    /// Add the [[bot]] tables of a TOML file: name, command, folder, environment, options
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Seat the first bot at every table, instead of everyone meeting everyone
    #[arg(long)]
    gauntlet: bool,
    /// Play only N tables, chosen by the seed so that all bots play about equally often
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tables: Option<u32>,
    #[command(flatten)]
    absent: AbsenceFlags,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(clap::Args)]
struct AbsenceFlags {
    /// Play without the bots that cannot start
    #[arg(long)]
    skip_broken: bool,
    /// Play without the Nth bot, counting from 1 along the command line and then through --config
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    leave_out: Vec<u32>,
}

pub fn run(args: &Args, typed: CommandLine) -> Result<()> {
    let mut entrants: Vec<Result<BotSpec>> = args.bots.iter().map(|bot| BotSpec::parse(bot)).collect();
    if let Some(path) = &args.config {
        entrants.extend(read_entrants(path)?);
    }
    let left_out: Vec<usize> = args.absent.leave_out.iter().map(|&place| place as usize - 1).collect();
    if let Some(index) = left_out.iter().find(|&&index| index >= entrants.len()) {
        return Err(Error::Input(format!(
            "--leave-out {}: the last bot is number {}",
            index + 1,
            entrants.len()
        )));
    }
    let pairing = if args.gauntlet { Pairing::Gauntlet } else { Pairing::RoundRobin };
    args.run.run(
        Contest {
            entrants,
            pairing,
            tables: args.tables,
            left_out,
            skips_broken: args.absent.skip_broken,
            sprt: None,
            config: args.config.clone(),
        },
        typed.without::<AbsenceFlags>(),
    )
}
