//! `dekabes match`.

use super::command_line::CommandLine;
use super::output::{self, Status};
use super::run_flags::{Contest, RunFlags};
use crate::arena::stats::{Sprt, SprtVerdict};
use crate::arena::{Summary, match_lineup};
use crate::bots::BotSpec;
use crate::sys::{Error, Result};
use crate::text::{count, printable};
use crate::transcript::Pairing;

#[derive(clap::Args)]
pub struct Args {
    /// Two bots, or one per seat. Each is [LABEL=]SPEC: a built-in, a file, a folder, or a command in quotes
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    #[command(flatten)]
    test: SprtFlags,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(clap::Args)]
struct SprtFlags {
    /// Stop once the first bot's Elo gain is known to be nearer to one of these two [--games default: 1000000]
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    #[arg(value_parser = parse_bounds, conflicts_with_all = ["shard", "game"])]
    sprt: Option<[f64; 2]>,
    /// The SPRT's chance of accepting ELO1 when ELO0 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt", value_parser = parse_error_rate)]
    alpha: f64,
    /// The SPRT's chance of accepting ELO0 when ELO1 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt", value_parser = parse_error_rate)]
    beta: f64,
    /// Exit 1 unless the SPRT accepts ELO1 and the first bot never forfeits
    #[arg(long, requires = "sprt")]
    gate: bool,
}

pub fn run(args: &Args, typed: CommandLine) -> Result<Status> {
    let mode = args.run.table.mode();
    match_lineup(mode, args.bots.len()).map_err(Error::Input)?;
    if args.test.sprt.is_some() && mode.side_count() > 2 {
        return Err(Error::Input(format!("--sprt needs two sides, and {mode} has {}", mode.side_count())));
    }
    let summary = args.run.run(
        Contest {
            entrants: args.bots.iter().map(|bot| BotSpec::parse(bot)).collect(),
            pairing: Pairing::Match,
            tables: None,
            left_out: Vec::new(),
            skips_broken: false,
            sprt: args.test.sprt.map(|bounds| Sprt::new(bounds, args.test.alpha, args.test.beta)),
            knockout: None,
            bars_expert: false,
            files: Vec::new(),
        },
        typed.without::<SprtFlags>(),
    )?;
    if !args.test.gate {
        return Ok(Status::Success);
    }
    let obstacle = gate_obstacle(&summary);
    output::note(
        obstacle.as_ref().map_or("The gate is passed.".to_owned(), |it| format!("The gate is failed: {it}.")),
    );
    Ok(if obstacle.is_some() { Status::Fault } else { Status::Success })
}

fn gate_obstacle(summary: &Summary) -> Option<String> {
    let new = &summary.entrants[0];
    if new.forfeits > 0 {
        return Some(format!("{} forfeited {}", printable(&new.name), count(new.forfeits, "game")));
    }
    match summary.sprt.map(|sprt| sprt.verdict) {
        Some(SprtVerdict::H1) => None,
        Some(SprtVerdict::H0) => Some("the SPRT accepted H0".to_owned()),
        _ => Some("the games ran out before the SPRT could decide".to_owned()),
    }
}

fn parse_bounds(text: &str) -> Result<[f64; 2], String> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo| (-1000.0..=1000.0).contains(elo));
    match text.split_once(',').map(|(low, high)| (elo(low), elo(high))) {
        Some((Some(low), Some(high))) if low < high => Ok([low, high]),
        _ => Err("give two Elo differences from -1000 to 1000, the smaller first, like 0,10".to_owned()),
    }
}

fn parse_error_rate(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|rate| (1e-12..0.5).contains(rate))
        .ok_or_else(|| "an error rate is above 0 and below 0.5".to_owned())
}
