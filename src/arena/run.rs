//! A match or a tournament, from its list of bots to its summary.

use super::bracket::Bracket;
use super::entrants::{
    BrokenEntrant, ReadyEntrant, configure, exposure_of, names_of, start_each, with_versions,
};
use super::knockout::{play_bracket, seed_by};
use super::names::distinct_names;
use super::seed::fresh_seed;
use super::stats::{GameRecord, Sprt};
use super::summary::{Evidence, Summary};
use super::warning::{Warning, public_reason};
use super::workers::play_chunks;
use super::{Chunk, Run, Schedule, Scoreboard};
use crate::arena::referee::Terms;
use crate::bots::{Batching, BotSpec, Conditions, ForfeitReport, Hosting, Setting};
use crate::game::{Mode, Rules, Seed};
use crate::sys::{Error, Result, core_count};
use crate::transcript::{GivenDeals, Log, Pairing, ResumableLog, RunHeader, Shard};

/// What is to be played.
pub struct RunPlan {
    pub mode: Mode,
    pub rules: Rules,
    /// An entrant that could not be parsed is reported along with those that cannot start.
    pub entrants: Vec<Result<BotSpec>>,
    pub settings: Vec<Setting>,
    /// The places in that list, from 0, of the entrants that are not to play.
    pub left_out: Vec<usize>,
    pub skips_broken: bool,
    /// Whether to resume a log that was played by other versions of the bots, or under other conditions.
    pub allows_changed: bool,
    pub pairing: Pairing,
    /// At each table.
    pub games: u64,
    pub tables: Option<u32>,
    pub knockout: Option<Knockout>,
    pub only_game: Option<u64>,
    pub shard: Option<Shard>,
    /// Without one, a resumed run takes its log's, and a new one draws its own.
    pub seed: Option<Seed>,
    pub deals: Option<GivenDeals>,
    pub duplicate: bool,
    pub sprt: Option<Sprt>,
    pub anonymous: bool,
    /// For the log to record.
    pub conditions: Option<Conditions>,
    pub concurrency: usize,
    pub pins: bool,
}

pub struct Knockout {
    pub first_to: u32,
    /// Names, best first. Without them, the entrants are seeded as they were listed.
    pub seeding: Option<Vec<String>>,
}

/// Something that the user should know before the games begin.
pub enum RunNotice {
    MoreWorkersThanCores {
        workers: usize,
        cores: usize,
    },
    /// An entrant cannot start, for this reason, and the others play without it.
    LeftOut(String),
    TournamentSize {
        bots: usize,
        tables: usize,
        games: u64,
    },
    /// The tables leave groups that never meet. `enough` tables could link them.
    Unlinked {
        groups: usize,
        enough: usize,
    },
    /// Several sets start from the same given deals.
    RepeatedDeals,
    /// The bot asked for batches, but gets single turns against these rivals, which must play one game at a time.
    NoBatches {
        bot: String,
        rivals: Vec<String>,
    },
}

/// Whoever shows a run to the user.
pub trait RunObserver {
    fn notice(&mut self, notice: RunNotice);

    /// Called before the first game and after each chunk of games. `total` includes those of a resumed log.
    fn progress(&mut self, scoreboard: &Scoreboard, total: u64);

    /// How to reproduce a forfeit.
    fn evidence(&self, run: &Run, record: &GameRecord, forfeit: &ForfeitReport) -> Option<Evidence>;
}

pub struct RunEnd {
    pub summary: Summary,
    /// Why the run stopped early, if it did. The summary has the games before that.
    pub stopped_by: Option<Error>,
}

/// Plays the plan, going on from `earlier` if that is given.
pub fn play_run(
    mut plan: RunPlan,
    hosting: Hosting,
    mut log: Option<Log>,
    earlier: Option<ResumableLog>,
    observer: &mut impl RunObserver,
) -> Result<RunEnd> {
    if plan.concurrency > core_count() {
        observer.notice(RunNotice::MoreWorkersThanCores { workers: plan.concurrency, cores: core_count() });
    }
    let listed = std::mem::take(&mut plan.entrants).into_iter().enumerate();
    let (mut started, broken) =
        start_each(listed.filter(|(index, _)| !plan.left_out.contains(index)).collect(), &hosting)?;
    plan.left_out.extend(broken.iter().map(|entrant| entrant.index));
    let left_out: Vec<Warning> =
        broken.iter().map(|entrant| Warning::LeftOut(public_reason(&entrant.problem))).collect();
    plan.leave_out(broken, observer)?;
    let seed =
        plan.seed.or(earlier.as_ref().map(|earlier| earlier.header.seed)).map_or_else(fresh_seed, Ok)?;
    let names = names_in_log(&started, earlier.as_ref().map(|earlier| &earlier.header));
    configure(&mut started, names, &plan.settings)?;
    if let Some(ranking) = plan.knockout.as_ref().and_then(|knockout| knockout.seeding.as_ref()) {
        seed_by(&mut started, ranking)?;
    }
    let header = plan.header(seed, &started);
    let mut schedule = Schedule::of(&header, plan.games).map_err(Error::Input)?;
    announce(&header, &schedule, observer);
    let (mut scoreboard, total) = (Scoreboard::new(&header, plan.sprt), schedule.game_count());
    if let Some((mut earlier, log)) = earlier.zip(log.as_mut()) {
        schedule = scoreboard.resume(&mut earlier, schedule, log, plan.allows_changed)?;
    }
    let mut run = Run {
        deals: plan.deals,
        options: Terms { time: hosting.time, anonymous: plan.anonymous },
        concurrency: plan.concurrency,
        pins: plan.pins,
        wants_text: log.is_some(),
        left_out: plan.left_out,
        ..Run::new(header.clone(), schedule, started, hosting)
    };

    announce_single_turns(&run, observer);
    observer.progress(&scoreboard, total);
    let (is_decided, resumed_bracket) = (scoreboard.is_decided(), scoreboard.bracket.clone());
    let mut deliver = |run: &Run, chunk: &Chunk| {
        let evidence = |record: &_, forfeit: &_| observer.evidence(run, record, forfeit);
        let flow = scoreboard.add_chunk(chunk, log.as_mut(), evidence);
        observer.progress(&scoreboard, total);
        flow
    };
    let played = match header.first_to {
        Some(first_to) => {
            let bracket = resumed_bracket.unwrap_or_else(|| Bracket::new(header.names.len(), first_to));
            play_bracket(&mut run, bracket, deliver)
        }
        None if is_decided => Ok(()),
        None => play_chunks(&run, |chunk| deliver(&run, &chunk)),
    };
    // A shard with no set of its own still writes its `run` line, for `merge`.
    let stopped_by =
        match played.and_then(|()| log.as_mut().map_or(Ok(()), |log| log.append_games(&header, &[]))) {
            Ok(()) => None,
            Err(error @ (Error::Interrupted | Error::Stopped(_))) => Some(error),
            Err(error) => return Err(error),
        };
    scoreboard.warnings.extend(left_out.into_iter().chain(run.warnings()));
    Ok(RunEnd { summary: Summary { interrupted: stopped_by.is_some(), ..scoreboard.finish() }, stopped_by })
}

/// A log without fingerprints only numbered its namesakes, so a run that resumes one keeps those names.
fn names_in_log(entrants: &[ReadyEntrant], resumed: Option<&RunHeader>) -> Vec<String> {
    let numbered = distinct_names(&entrants.iter().map(|entrant| &entrant.name).collect::<Vec<_>>());
    if resumed.is_some_and(|log| log.bots.is_none() && log.names == numbered) {
        numbered
    } else {
        names_of(entrants)
    }
}

impl RunPlan {
    /// A whole match on duplicate deals, with one worker.
    pub fn of_match(mode: Mode, rules: Rules, entrants: Vec<Result<BotSpec>>, games: u64) -> Self {
        Self {
            mode,
            rules,
            entrants,
            settings: Vec::new(),
            left_out: Vec::new(),
            skips_broken: false,
            allows_changed: false,
            pairing: Pairing::Match,
            games,
            tables: None,
            knockout: None,
            only_game: None,
            shard: None,
            seed: None,
            deals: None,
            duplicate: true,
            sprt: None,
            anonymous: false,
            conditions: None,
            concurrency: 1,
            pins: false,
        }
    }

    /// Fails with every one of the `broken`, unless the run may go on without them.
    fn leave_out(&self, broken: Vec<BrokenEntrant>, observer: &mut impl RunObserver) -> Result<()> {
        let is_needed = |entrant: &BrokenEntrant| entrant.index == 0 && self.pairing == Pairing::Gauntlet;
        let may_go_on = self.skips_broken && !broken.iter().any(is_needed);
        let mut problems: Vec<String> = broken.into_iter().map(|entrant| entrant.problem).collect();
        problems.dedup();
        if may_go_on {
            problems.into_iter().for_each(|problem| observer.notice(RunNotice::LeftOut(problem)));
            return Ok(());
        }
        if let Some(last) =
            problems.last_mut().filter(|_| !self.skips_broken && self.pairing != Pairing::Match)
        {
            *last += "\n--skip-broken plays without them";
        }
        Error::all(problems)
    }

    fn header(&self, seed: Seed, entrants: &[ReadyEntrant]) -> RunHeader {
        let names = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        RunHeader {
            conditions: self.conditions.as_ref().and_then(|all| all.felt_by(exposure_of(entrants.iter()))),
            schedule: self.pairing,
            duplicate: self.duplicate,
            deals: self.deals.as_ref().map(|given| given.hash.clone()),
            games_per_table: (self.pairing != Pairing::Match).then_some(self.games),
            first_to: self.knockout.as_ref().map(|knockout| knockout.first_to),
            tables: self.tables,
            only_game: self.only_game,
            shard: self.shard,
            games: self.shard.map(|_| self.games),
            ..with_versions(RunHeader::of_match(self.mode, self.rules, seed, names), entrants.iter())
        }
    }
}

fn announce(header: &RunHeader, schedule: &Schedule, observer: &mut impl RunObserver) {
    let (bots, tables) = (header.names.len(), schedule.table_count());
    if header.schedule == Pairing::Knockout {
        return;
    }
    if header.schedule != Pairing::Match {
        observer.notice(RunNotice::TournamentSize { bots, tables, games: schedule.game_count() });
    }
    if let groups @ 2.. = schedule.group_count(bots) {
        observer.notice(RunNotice::Unlinked {
            groups,
            enough: (bots - 1).div_ceil(header.mode.side_count() - 1),
        });
    }
    if header.deals.is_some() && schedule.set_count() > tables as u64 {
        observer.notice(RunNotice::RepeatedDeals);
    }
}

fn announce_single_turns(run: &Run, observer: &mut impl RunObserver) {
    let named = || run.header.names.iter().zip(&run.batching);
    let asking = named().find(|(_, batching)| matches!(batching, Batching::Asked(2..)));
    let rivals: Vec<String> =
        named().filter(|(_, it)| **it == Batching::OneGameAtATime).map(|(name, _)| name.clone()).collect();
    if let Some((bot, _)) = asking.filter(|_| !rivals.is_empty() && run.header.schedule == Pairing::Match) {
        observer.notice(RunNotice::NoBatches { bot: bot.clone(), rivals });
    }
}
