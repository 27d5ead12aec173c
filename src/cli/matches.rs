//! `dekabes match`.

use std::path::PathBuf;

use clap::value_parser;

use super::flags::{HostFlags, LogFlags, TableFlags};
use super::output;
use super::scoreboard::Scoreboard;
use crate::arena::{self, Run, Schedule};
use crate::chance::fresh_seed;
use crate::error::{Error, Result};
use crate::event::{FORMAT, Seed};
use crate::players::BotSpec;
use crate::referee::Conduct;
use crate::transcript::{GivenDeals, Pairing, RunHeader};

const MAX_GAMES: u64 = 1_000_000_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Two bots, or one per seat. Each is [LABEL=]SPEC: a built-in, a file, or a command in quotes
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Play only game N of a seeded run
    #[arg(long, value_name = "N", requires = "seed", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    game: Option<u64>,
    /// What the deals come from [default: drawn from the OS, and reported]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// Start every game with these deals: JSON lines with `hands`, or a transcript
    #[arg(long, value_name = "FILE")]
    deals: Option<PathBuf>,
    /// Deal every game afresh, instead of replaying deals with the bots rotated
    #[arg(long)]
    no_duplicate: bool,
    /// How many games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: u16,
    /// Hide the players' names from the bots
    #[arg(long)]
    anonymous: bool,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    log: LogFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (mode, rules) = (args.table.mode(), args.table.rules()?);
    let entrants = args.bots.iter().map(|bot| BotSpec::parse(bot)).collect::<Result<Vec<_>>>()?;
    let lineup = arena::match_lineup(mode, entrants.len()).map_err(Error::Input)?;
    let schedule = match args.game {
        Some(game) => Schedule::new(mode, vec![lineup], game).only(game),
        None => Schedule::new(mode, vec![lineup], args.games),
    };
    let deals = args.deals.as_deref().map(|path| GivenDeals::read(path, mode)).transpose()?;
    let inputs: Vec<PathBuf> = entrants.iter().flat_map(BotSpec::files).chain(args.deals.clone()).collect();
    let log = args.log.claim(&inputs)?;
    let hosting = args.host.prepare(&[args.log.log.as_slice(), args.deals.as_slice()].concat())?;
    let cores = crate::os::core_count();
    if usize::from(args.concurrency) > cores {
        output::warn(format_args!(
            "--concurrency {} is more than this machine's {cores} cores, so bots will wait for one on their own clocks",
            args.concurrency
        ));
    }

    let (mut names, mut failures) = (Vec::new(), Vec::new());
    for (spec, answer) in entrants.iter().zip(arena::call_roll(&entrants, &hosting)?) {
        match answer.map_err(|refusal| refusal.into_error(spec)) {
            Ok(name) => names.push(name),
            Err(Error::Input(failure)) => failures.push(failure),
            Err(error) => return Err(error),
        }
    }
    if !failures.is_empty() {
        failures.dedup();
        return Err(Error::Input(failures.join("\nerror: ")));
    }
    let header = RunHeader {
        format: FORMAT,
        mode,
        rules,
        seed: args.seed.map_or_else(fresh_seed, Ok)?,
        names: arena::distinct_names(names),
        schedule: Pairing::Match,
        duplicate: !args.no_duplicate,
        deals: deals.as_ref().map(|given| given.hash.clone()),
        only_game: args.game,
    };
    let conduct = Conduct { time: hosting.time, anonymous: args.anonymous };
    let (concurrency, wants_text) = (args.concurrency.into(), log.is_some());
    let run = Run { header, entrants, schedule, deals, hosting, conduct, concurrency, wants_text };

    let mut scoreboard = Scoreboard::new(&run, log);
    let ending = arena::play(&run, |batch| scoreboard.book(batch));
    let mut summary = scoreboard.finish();
    summary.interrupted = matches!(ending, Err(Error::Interrupted));
    if ending.is_ok() || summary.interrupted {
        let text = if args.json { output::json_line(&summary) } else { summary.text() };
        if args.log.is_stdout() { output::note(text.trim_end()) } else { output::print(text)? }
    }
    ending
}
