//! What `match` and `tournament` share: from flags to a finished run.

use std::path::PathBuf;

use clap::value_parser;

use super::flags::{HostFlags, LogFlags, TableFlags};
use super::progress::Progress;
use super::results::ResultFlags;
use super::{output, rerun};
use crate::arena;
use crate::arena::{MAX_GAMES, Run, Schedule, Scoreboard};
use crate::game::{FORMAT, Seed};
use crate::players::{BotSpec, Hosting, RefereeOptions};
use crate::records::fresh_seed;
use crate::records::stats::Sprt;
use crate::records::transcript::{GivenDeals, Pairing, ResumableLog, RunHeader, Shard};
use crate::sys::{Error, Result};
use crate::text::count;

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct RunFlags {
    /// How many games to play at each table [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Play only game N of a seeded run
    #[arg(long, value_name = "N", requires = "seed")]
    #[arg(conflicts_with = "shard", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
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
    /// Keep each worker and its bots on one core (Linux): faster for quick bots, if the cores are free
    #[arg(long)]
    pin: bool,
    /// Play share I of N of a seeded run, for `merge` to join
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Go on from the last whole game in the log
    #[arg(long, requires = "log", conflicts_with = "force")]
    resume: bool,
    /// Hide the players' names from the bots
    #[arg(long)]
    anonymous: bool,
    #[command(flatten)]
    pub table: TableFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    log: LogFlags,
    #[command(flatten)]
    results: ResultFlags,
}

/// What a command adds to the flags.
pub struct Plan {
    /// A bot that could not even be named is a failure like any other.
    pub entrants: Vec<Result<BotSpec>>,
    pub pairing: Pairing,
    pub tables: Option<u32>,
    pub skips_broken: bool,
    pub sprt: Option<Sprt>,
    /// The file that named the entrants.
    pub config: Option<PathBuf>,
}

impl RunFlags {
    pub fn run(&self, plan: Plan) -> Result<()> {
        let (mode, rules) = (self.table.mode(), self.table.rules()?);
        let deals = self.deals.as_deref().map(|path| GivenDeals::read(path, mode)).transpose()?;
        let bot_files = plan.entrants.iter().flatten().flat_map(BotSpec::files);
        let inputs: Vec<PathBuf> = bot_files.chain(self.deals.clone()).chain(plan.config.clone()).collect();
        let mut log = self.log.claim_to_resume(&inputs, self.resume)?;
        let mut earlier =
            self.log.log.as_deref().filter(|_| self.resume).map(ResumableLog::open).transpose()?.flatten();
        let results = self.results.claim(
            &[&inputs, self.log.log.as_slice()].concat(),
            self.log.force,
            self.log.is_stdout(),
        )?;
        let hosting = self
            .host
            .prepare(&[self.log.log.as_slice(), self.deals.as_slice(), plan.config.as_slice()].concat())?;
        self.warn_of_crowding();

        let is_tournament = plan.pairing != Pairing::Match;
        let (entrants, names) = roll_call(plan.entrants, &hosting, plan.skips_broken, plan.pairing)?;
        let games = self.games.unwrap_or(if plan.sprt.is_some() { 1_000_000 } else { 100 });
        let header = RunHeader {
            format: FORMAT,
            mode,
            rules,
            seed: self
                .seed
                .or(earlier.as_ref().map(|earlier| earlier.header.seed))
                .map_or_else(fresh_seed, Ok)?,
            names,
            schedule: plan.pairing,
            duplicate: !self.no_duplicate,
            deals: deals.as_ref().map(|given| given.hash.clone()),
            games_per_table: is_tournament.then_some(games),
            tables: plan.tables,
            only_game: self.game,
            shard: self.shard,
            games: self.shard.map(|_| games),
        };
        let mut schedule = Schedule::of(&header, games).map_err(Error::Input)?;
        introduce(&header, &schedule);
        let (mut scoreboard, total) = (Scoreboard::new(&header, plan.sprt), schedule.game_count());
        if let Some((earlier, log)) = earlier.as_mut().zip(log.as_mut()) {
            schedule = scoreboard.recall(earlier, schedule, log)?;
        }
        let options = RefereeOptions { time: hosting.time, anonymous: self.anonymous };
        let (concurrency, wants_text, pins) = (self.concurrency.into(), log.is_some(), self.pin);
        let header = header.clone();
        let run = Run { header, entrants, schedule, deals, hosting, options, concurrency, pins, wants_text };

        let progress = Progress::new(&scoreboard, total, !run.hosting.trace);
        let mut ending = if scoreboard.is_decided() {
            Ok(())
        } else {
            arena::play(&run, |batch| {
                let booked = scoreboard.book(&batch, log.as_mut(), |record, forfeit| {
                    Some(rerun::evidence(&run, record, forfeit))
                });
                progress.show(&scoreboard);
                booked
            })
        };
        drop(progress);
        // A shard with no set of its own must still say so to `merge`.
        ending = ending.and_then(|()| log.as_mut().map_or(Ok(()), |log| log.append_games(&run.header, &[])));
        let mut summary = scoreboard.finish();
        summary.interrupted = matches!(ending, Err(Error::Interrupted));
        if ending.is_ok() || summary.interrupted {
            results.publish(&summary)?;
        }
        ending
    }

    fn warn_of_crowding(&self) {
        let (workers, cores) = (usize::from(self.concurrency), crate::sys::core_count());
        if workers > cores {
            output::warn(format_args!(
                "--concurrency {workers} is more than this machine's {cores} cores, so bots will wait for one on their own clocks"
            ));
        }
    }
}

/// Says what is about to be played, and what its figures will not show.
fn introduce(header: &RunHeader, schedule: &Schedule) {
    let (bots, sides) = (header.names.len(), header.mode.side_count());
    if header.schedule != Pairing::Match {
        let (tables, total) = (count(schedule.table_count(), "table"), count(schedule.game_count(), "game"));
        output::note(format_args!("{}, {tables}, {total} to play", count(bots, "bot")));
    }
    if let groups @ 2.. = schedule.group_count(bots) {
        let enough = (bots - 1).div_ceil(sides - 1);
        output::warn(format_args!(
            "these tables leave {groups} groups that never meet; --tables {enough} or more can rate all on one scale"
        ));
    }
    if header.deals.is_some() && schedule.set_count() > schedule.table_count() as u64 {
        output::warn(
            "with --deals every game starts from the same deals, so the intervals hold for those alone",
        );
    }
}

/// The entrants that can start, and their names. Every failure is reported at once.
fn roll_call(
    listed: Vec<Result<BotSpec>>,
    hosting: &Hosting,
    skips_broken: bool,
    pairing: Pairing,
) -> Result<(Vec<BotSpec>, Vec<String>)> {
    let specs: Vec<BotSpec> = listed.iter().flatten().cloned().collect();
    let mut answers = arena::call_roll(&specs, hosting)?.into_iter();
    let (mut entrants, mut names, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_runner_broken = false;
    for (index, spec) in listed.into_iter().enumerate() {
        let named = spec.and_then(|spec| {
            Ok((answers.next().expect("each was called").map_err(|it| it.into_error(&spec))?, spec))
        });
        match named {
            Ok((name, spec)) => {
                names.push(name);
                entrants.push(spec);
            }
            Err(Error::Input(failure)) => {
                is_runner_broken |= index == 0 && pairing == Pairing::Gauntlet;
                failures.push(failure);
            }
            Err(error) => return Err(error),
        }
    }
    failures.dedup();
    if !skips_broken || is_runner_broken {
        let advice = !skips_broken && pairing != Pairing::Match;
        failures
            .last_mut()
            .filter(|_| advice)
            .into_iter()
            .for_each(|last| *last += "\n--skip-broken plays without them");
        Error::all(std::mem::take(&mut failures))?;
    }
    failures.iter().for_each(|failure| output::warn(format_args!("left out: {failure}")));
    Ok((entrants, arena::distinct_names(names)))
}
