//! A match or a tournament, from its list of bots to its summary.

use super::entrants::{
    BrokenEntrant, ReadyEntrant, assign_times, configure, names_of, start_each, with_versions,
};
use super::knockout::{find_game, games_of, seed_by};
use super::names::distinct_names;
use super::setup::fresh_seed;
use super::stats::Sprt;
use super::summary::{Evidence, Summary};
use super::warning::{Warning, public_reason};
use super::{Keeps, PlayedGame, Run, Schedule, Scoreboard, Setup, play_in_order};
use crate::bots::{Batching, BotSpec, ForfeitReport, Setting};
use crate::game::Seed;
use crate::sys::{Error, Result, core_count};
use crate::transcript::{GivenDeals, Log, Pairing, ResumableLog, RunHeader, Shard};

/// What is to be played.
pub struct RunPlan {
    pub setup: Setup,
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
    /// Why a `--move-time NAME=TIME` has no effect. It may be for a bot that is left out.
    UnusedTime(String),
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
    /// One worker plays, since the user named no number and a bot may keep state.
    IdleCores(usize),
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

    /// Called before the first game and after every few games. `total` includes those of a resumed log.
    fn progress(&mut self, scoreboard: &Scoreboard, total: u64);

    /// How to reproduce a forfeit. `left_out` has the places in the list, from 0, of the bots that are not playing.
    fn evidence(
        &self,
        run: &Run,
        left_out: &[usize],
        game: &PlayedGame,
        forfeit: &ForfeitReport,
    ) -> Option<Evidence>;
}

pub struct RunEnd {
    pub summary: Summary,
    /// Why the run stopped early, if it did. The summary has the games before that.
    pub stopped_by: Option<Error>,
}

/// Plays the plan, going on from `earlier` if that is given.
pub fn play_run(
    mut plan: RunPlan,
    mut log: Option<Log>,
    earlier: Option<ResumableLog>,
    observer: &mut dyn RunObserver,
) -> Result<RunEnd> {
    if let Some(workers) = plan.setup.concurrency.filter(|&workers| workers > core_count()) {
        observer.notice(RunNotice::MoreWorkersThanCores { workers, cores: core_count() });
    }
    let earlier_header = earlier.as_ref().map(|earlier| &earlier.header);
    let (entrants, left_out) = plan.start_entrants(earlier_header, observer)?;
    let seed = plan.seed.or(earlier_header.map(|header| header.seed)).map_or_else(fresh_seed, Ok)?;
    let header = plan.header(seed, &entrants);
    let mut schedule = Schedule::of(&header, plan.games).map_err(Error::Input)?;
    announce(&header, &schedule, observer);
    let total = schedule.game_count();
    let mut scoreboard = Scoreboard::new(&header, plan.sprt);
    if let Some((mut earlier, log)) = earlier.zip(log.as_mut()) {
        schedule = scoreboard.resume(&mut earlier, schedule, log, plan.allows_changed)?;
    }
    let run = Run {
        deals: plan.deals,
        keeps: Keeps { text: log.is_some(), ..Keeps::default() },
        earlier_shards: plan.shard.map_or(0, |shard| shard.index as usize - 1),
        ..Run::new(plan.setup, entrants)
    };
    announce_slow_play(&run, header.schedule, observer);
    observer.progress(&scoreboard, total);

    let mut contest =
        Contest { run: &run, header: &header, left_out: &plan.left_out, total, scoreboard, log, observer };
    let stopped_by = match contest.play_all(schedule) {
        Ok(()) => None,
        Err(error @ (Error::Interrupted | Error::Stopped(_))) => Some(error),
        Err(error) => return Err(error),
    };
    let mut scoreboard = contest.scoreboard;
    let warnings = [left_out, run.data_warnings(), run.exit_warnings(), run.batch_warnings()];
    scoreboard.warnings.extend(warnings.into_iter().flatten());
    Ok(RunEnd { summary: Summary { interrupted: stopped_by.is_some(), ..scoreboard.finish() }, stopped_by })
}

/// A match or a tournament that is being played.
struct Contest<'a> {
    run: &'a Run,
    header: &'a RunHeader,
    left_out: &'a [usize],
    total: u64,
    scoreboard: Scoreboard<'a>,
    log: Option<Log>,
    observer: &'a mut dyn RunObserver,
}

impl Contest<'_> {
    fn play_all(&mut self, schedule: Schedule) -> Result<()> {
        let header = self.header;
        match (header.first_to, header.only_game) {
            (Some(first_to), Some(game)) => {
                self.play(find_game(game, first_to, self.run, &schedule, header)?, true)?
            }
            (Some(_), None) => {
                let mut is_opening = true;
                while let Some(due) = self.scoreboard.bracket.as_ref().and_then(|bracket| bracket.due()) {
                    self.play(games_of(&due, &schedule, header), std::mem::take(&mut is_opening))?;
                }
            }
            (None, _) if self.scoreboard.is_decided() => {}
            (None, _) => self.play(schedule, true)?,
        }
        // A shard with no set of its own still writes its `run` line, for `merge`.
        self.log.as_mut().map_or(Ok(()), |log| log.append_games(header, &[]))
    }

    /// Plays the schedule, or as much of it as the scoreboard wants.
    fn play(&mut self, schedule: Schedule, is_opening: bool) -> Result<()> {
        let Self { run, header, left_out, total, scoreboard, log, observer } = self;
        let deliver = &mut |games: &[PlayedGame]| {
            let evidence = |game: &_, forfeit: &_| observer.evidence(run, left_out, game, forfeit);
            let flow = scoreboard.add_games(games, log.as_mut(), &evidence);
            observer.progress(scoreboard, *total);
            flow
        };
        let count = schedule.game_count();
        if is_opening {
            play_in_order(run, count, schedule.opening_games(header), deliver)
        } else {
            play_in_order(run, count, schedule.games(header), deliver)
        }
    }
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
    /// A whole match on duplicate deals.
    pub fn of_match(setup: Setup, entrants: Vec<Result<BotSpec>>, games: u64) -> Self {
        Self {
            setup,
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
        }
    }

    /// Starts, names and seeds the entrants. Also returns a warning for each that is left out because it is broken.
    fn start_entrants(
        &mut self,
        resumed: Option<&RunHeader>,
        observer: &mut dyn RunObserver,
    ) -> Result<(Vec<ReadyEntrant>, Vec<Warning>)> {
        let listed = std::mem::take(&mut self.entrants).into_iter().enumerate();
        let wanted = listed.filter(|(index, _)| !self.left_out.contains(index)).collect();
        let (mut started, broken) = start_each(wanted, &self.setup.hosting)?;
        self.left_out.extend(broken.iter().map(|entrant| entrant.index));
        let warnings =
            broken.iter().map(|entrant| Warning::LeftOut(public_reason(&entrant.problem))).collect();
        self.leave_out(broken, observer)?;
        let names = names_in_log(&started, resumed);
        configure(&mut started, names, &self.settings)?;
        match assign_times(&mut started, &self.setup.hosting) {
            // A bot that has not started has not told us its name.
            Err(error) if !self.left_out.is_empty() => {
                observer.notice(RunNotice::UnusedTime(error.to_string()))
            }
            assigned => assigned?,
        }
        if let Some(ranking) = self.knockout.as_ref().and_then(|knockout| knockout.seeding.as_ref()) {
            seed_by(&mut started, ranking)?;
        }
        Ok((started, warnings))
    }

    /// Fails with every one of the `broken`, unless the run may go on without them.
    fn leave_out(&self, broken: Vec<BrokenEntrant>, observer: &mut dyn RunObserver) -> Result<()> {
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
            conditions: self.setup.conditions_for(entrants.iter()),
            schedule: self.pairing,
            duplicate: self.duplicate,
            deals: self.deals.as_ref().map(|given| given.hash.clone()),
            games_per_table: (self.pairing != Pairing::Match).then_some(self.games),
            first_to: self.knockout.as_ref().map(|knockout| knockout.first_to),
            tables: self.tables,
            only_game: self.only_game,
            shard: self.shard,
            games: self.shard.map(|_| self.games),
            ..with_versions(
                RunHeader::of_match(self.setup.mode, self.setup.rules, seed, names),
                entrants.iter(),
            )
        }
    }
}

fn announce(header: &RunHeader, schedule: &Schedule, observer: &mut dyn RunObserver) {
    let bots = header.names.len();
    let tables = schedule.table_count();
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

fn announce_slow_play(run: &Run, pairing: Pairing, observer: &mut dyn RunObserver) {
    if run.setup.concurrency.is_none() && run.workers() < core_count() {
        observer.notice(RunNotice::IdleCores(core_count() - run.workers()));
    }
    let asking = run.entrants.iter().find(|entrant| matches!(entrant.batching, Batching::Asked(2..)));
    let rivals = run.entrants.iter().filter(|entrant| entrant.batching == Batching::OneGameAtATime);
    let rivals: Vec<String> = rivals.map(|entrant| entrant.name.clone()).collect();
    if let Some(bot) = asking.filter(|_| !rivals.is_empty() && pairing == Pairing::Match) {
        observer.notice(RunNotice::NoBatches { bot: bot.name.clone(), rivals });
    }
}
