//! `dekabes tournament`.

use std::path::{Path, PathBuf};

use super::command_line::CommandLine;
use super::run_flags::{Contest, RunFlags};
use crate::arena::{Knockout, read_entrants, report};
use crate::bots::{BotSpec, without_leftovers};
use crate::game::{Mode, Rules};
use crate::league::{History, LeagueSettings};
use crate::sys::{Error, Result, shown_path};
use crate::transcript::Pairing;

#[derive(clap::Args)]
pub struct Args {
    /// Each is [LABEL=]SPEC: a built-in, a file, a folder, a zip, or a command in quotes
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
    /// Play a bracket, in which each match's loser is out (modes with two sides)
    #[arg(long, requires = "first_to", conflicts_with_all = ["gauntlet", "tables", "games", "shard", "no_duplicate", "deals"])]
    knockout: bool,
    /// How many games a bot must win to take a match of the knockout
    #[arg(long, value_name = "N", requires = "knockout", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    first_to: Option<u32>,
    /// Seed the knockout by the standings of this log or league [default: in the order given]
    #[arg(long, value_name = "LOG", requires = "knockout")]
    seeding: Option<PathBuf>,
    /// Let the entrants of the knockout call `choice_of("expert")`
    #[arg(long)]
    allow_expert: bool,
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
    args.run.host.require_sandbox("a tournament")?;
    let mut entrants: Vec<Result<BotSpec>> =
        without_leftovers(&args.bots).map(|bot| BotSpec::parse(bot)).collect();
    if let Some(path) = &args.config {
        entrants.extend(read_entrants(path)?.into_iter().map(|(_, spec)| spec));
    }
    let left_out: Vec<usize> = args.absent.leave_out.iter().map(|&place| place as usize - 1).collect();
    if let Some(index) = left_out.iter().find(|&&index| index >= entrants.len()) {
        return Err(Error::Input(format!(
            "--leave-out {}: the last bot is number {}",
            index + 1,
            entrants.len()
        )));
    }
    let mode = args.run.table.mode();
    if args.knockout && mode.side_count() > 2 {
        return Err(Error::Input(format!(
            "--knockout needs two sides, and {mode} has {}",
            mode.side_count()
        )));
    }
    let pairing = match (args.knockout, args.gauntlet) {
        (true, _) => Pairing::Knockout,
        (_, true) => Pairing::Gauntlet,
        _ => Pairing::RoundRobin,
    };
    let rules = args.run.table.rules()?;
    let seeding = args.seeding.as_deref().map(|path| ranking_in(path, mode, rules)).transpose()?;
    args.run.run(
        Contest {
            entrants,
            pairing,
            tables: args.tables,
            left_out,
            skips_broken: args.absent.skip_broken,
            sprt: None,
            knockout: args.first_to.map(|first_to| Knockout { first_to, seeding }),
            bars_expert: args.knockout && !args.allow_expert,
            files: args.config.iter().chain(&args.seeding).cloned().collect(),
        },
        typed.without::<AbsenceFlags>(),
    )?;
    Ok(())
}

/// The names in a log or a league's folder, best first. Its games must have the knockout's `mode` and `rules`.
fn ranking_in(path: &Path, mode: Mode, rules: Rules) -> Result<Vec<String>> {
    let shown = shown_path(path);
    let (its_mode, its_rules, ranking) = if path.is_dir() {
        let league = LeagueSettings::read(path)?.zip(History::read(path)?.ranking());
        let (settings, ranking) =
            league.ok_or_else(|| Error::Input(format!("{shown} is no league with results")))?;
        (settings.mode, settings.rules, ranking)
    } else {
        let summary = report(&[path.to_owned()])?;
        let mut entrants: Vec<_> = summary.ranked().into_iter().map(|(_, entrant)| entrant).collect();
        if summary.bracket.is_none() {
            entrants.sort_by(|a, b| (b.games > 0).cmp(&(a.games > 0)).then(b.elo.total_cmp(&a.elo)));
        }
        (summary.mode, summary.rules, entrants.iter().map(|entrant| entrant.name.clone()).collect())
    };
    if (its_mode, its_rules) == (mode, rules) {
        return Ok(ranking);
    }
    Err(Error::Input(format!(
        "--seeding {shown} ranks bots at {}, and this knockout plays {}. Give it the same --mode and --rule, or leave \
         out --seeding and list the bots best first",
        its_rules.describe(its_mode).join(" "),
        rules.describe(mode).join(" ")
    )))
}
