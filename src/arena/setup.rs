//! The one description of a run, which a match, a tournament, a league and a tuning each fill in.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock};

use super::entrants::{ReadyEntrant, exposure_of};
use super::seating::Seating;
use super::warning::Warning;
use crate::bots::{
    Batching, Conditions, FileChange, FileRole, Hosting, KilledAtExit, StartError, TimeControl,
};
use crate::game::{Fault, Mode, Rules, Seed};
use crate::sys::{Error, Result, core_count, lock, random_bytes, shown_path};
use crate::transcript::GivenDeals;

/// How games are to be played, as the user asked.
#[derive(Clone)]
pub struct Setup {
    pub mode: Mode,
    pub rules: Rules,
    pub hosting: Hosting,
    /// Those of the hosting, and whether names are hidden, in the form that a log records.
    pub conditions: Conditions,
    /// How many workers play. Without it, every core does if that can change no result, and otherwise one.
    pub concurrency: Option<usize>,
    /// Whether each worker keeps to one core.
    pub pins: bool,
}

impl Setup {
    /// The conditions that could affect games among these entrants; `None` if there are none.
    pub fn conditions_for<'a>(
        &self,
        entrants: impl Iterator<Item = &'a ReadyEntrant> + Clone,
    ) -> Option<Conditions> {
        let with_own_time = entrants.clone().filter(|it| it.spec.move_time.is_some());
        let clocks = with_own_time.map(|it| (it.name.as_str(), self.hosting.time_of(&it.spec)));
        self.conditions.with_clocks(clocks).felt_by(exposure_of(entrants))
    }
}

/// For a run that was given none.
pub fn fresh_seed() -> Result<Seed> {
    random_bytes().map(|bytes| Seed(u64::from_le_bytes(bytes)))
}

/// What comes back with each game, besides its record.
#[derive(Clone, Copy, Default)]
pub struct Keeps {
    pub text: bool,
    pub rounds: bool,
    pub stderr: bool,
}

/// A run whose entrants are ready.
pub struct Run {
    pub setup: Setup,
    pub entrants: Vec<ReadyEntrant>,
    pub keeps: Keeps,
    pub deals: Option<GivenDeals>,
    /// Whether a change to a bot's data stops it even if the bot may have written that itself.
    pub stops_for_any_file: bool,
    /// How many runs before this one share the machine, each with as many workers to pin.
    pub earlier_shards: usize,
    pub troubles: Troubles,
    /// The turns that have been played in batches. Those games end in bursts, so only this gives a steady speed.
    pub batched_turns: AtomicU64,
}

/// What has gone wrong with the bots, apart from forfeits.
pub struct Troubles {
    by_entrant: Vec<EntrantTroubles>,
    killed_at_exit: Mutex<BTreeSet<KilledAtExit>>,
}

#[derive(Default)]
struct EntrantTroubles {
    /// The cause and the stderr. It is then tried no more.
    failed_start: OnceLock<(String, String)>,
    /// It stays, even if the file changes back.
    changed_file: OnceLock<(FileChange, FileRole)>,
    /// The first failure of a batch that no single turn explains, and how many there were.
    failed_batches: Mutex<Option<(Fault, u64)>>,
}

impl Troubles {
    pub fn note_failed_start(&self, entrant: usize, cause: String, stderr: String) {
        _ = self.by_entrant[entrant].failed_start.set((cause, stderr));
    }

    pub fn note_failed_batch(&self, entrant: usize, fault: Fault) {
        lock(&self.by_entrant[entrant].failed_batches).get_or_insert((fault, 0)).1 += 1;
    }

    pub fn note_killed(&self, killed: BTreeSet<KilledAtExit>) {
        lock(&self.killed_at_exit).extend(killed);
    }

    pub fn failed_start(&self, entrant: usize) -> Option<StartError> {
        let (cause, stderr) = self.by_entrant[entrant].failed_start.get()?.clone();
        Some(StartError::Bot { cause, stderr })
    }

    pub fn changed_file(&self, entrant: usize) -> Option<&(FileChange, FileRole)> {
        self.by_entrant[entrant].changed_file.get()
    }

    /// Whether the entrant can begin no more games.
    pub fn has_dropped_out(&self, entrant: usize) -> bool {
        let EntrantTroubles { failed_start, changed_file, .. } = &self.by_entrant[entrant];
        failed_start.get().is_some() || changed_file.get().is_some()
    }
}

impl Run {
    pub fn new(setup: Setup, entrants: Vec<ReadyEntrant>) -> Self {
        let by_entrant = entrants.iter().map(|_| EntrantTroubles::default()).collect();
        Self {
            setup,
            entrants,
            keeps: Keeps::default(),
            deals: None,
            stops_for_any_file: false,
            earlier_shards: 0,
            troubles: Troubles { by_entrant, killed_at_exit: Mutex::default() },
            batched_turns: AtomicU64::default(),
        }
    }

    /// A program may keep state, which would make its games depend on the worker, or use several cores itself.
    pub fn workers(&self) -> usize {
        let is_safe = self.entrants.iter().all(|entrant| entrant.batching.is_stateless());
        // Several workers' traces would be shuffled together.
        self.setup.concurrency.unwrap_or(if is_safe && !self.setup.hosting.trace { core_count() } else { 1 })
    }

    pub fn time_of(&self, entrant: usize) -> TimeControl {
        self.setup.hosting.time_of(&self.entrants[entrant].spec)
    }

    /// Whether these entrants should play many games at once. With given deals, no process may play a second game.
    pub fn plays_in_batches(&self, seating: Seating) -> bool {
        let each = || seating.iter().map(|&entrant| self.entrants[entrant].batching);
        self.deals.is_none()
            && each().all(|batching| batching != Batching::OneGameAtATime)
            && each().any(|batching| batching.largest() > 1)
    }

    /// Why the entrant cannot be started any more, if that is so.
    pub fn failed_start(&self, entrant: usize) -> Option<String> {
        Some(self.troubles.failed_start(entrant)?.into_error(&self.entrants[entrant].spec).to_string())
    }

    /// Fails if the entrant has dropped out. We cannot tell whether the bot or the host is to blame for a failed start,
    /// so its games are neither lost nor skipped.
    pub fn check_can_begin(&self, entrant: usize) -> Result<()> {
        if !self.troubles.has_dropped_out(entrant) {
            return Ok(());
        }
        self.check_unchanged(entrant)?;
        Err(Error::Stopped(format!(
            "{}\nThe run stops before the first game that {} could not begin. Once it starts again, a logged run \
             can go on with --resume; or start a new run without it",
            self.failed_start(entrant).unwrap_or_default(),
            self.entrants[entrant].name
        )))
    }

    /// Fails if the entrant's files are no longer those that the run began with.
    pub fn check_unchanged(&self, entrant: usize) -> Result<()> {
        let seen = &self.troubles.by_entrant[entrant].changed_file;
        let found = || self.find_change(entrant).map(|found| seen.get_or_init(|| found));
        let Some((change, role)) = seen.get().or_else(found) else { return Ok(()) };
        Err(Error::Stopped(format!(
            "{}, {} of {}, {} during the run, which stops at the last whole game before that. A logged run can go \
             on with --resume once it is put back, or start a new run",
            shown_path(&change.path),
            if *role == FileRole::Program { "the program" } else { "a file" },
            self.entrants[entrant].name,
            if change.is_gone { "vanished" } else { "changed" }
        )))
    }

    fn find_change(&self, entrant: usize) -> Option<(FileChange, FileRole)> {
        let identity = &self.entrants[entrant].identity;
        if let Some(change) = identity.changed_file(FileRole::Program) {
            return Some((change, FileRole::Program));
        }
        // A bot that saves what it learns is still the same bot.
        let is_foreign = |change: &FileChange| {
            self.stops_for_any_file || !self.setup.hosting.confinement.may_have_written(&change.path)
        };
        Some((identity.changed_files(FileRole::Data).find(is_foreign)?, FileRole::Data))
    }

    pub fn data_warnings(&self) -> Vec<Warning> {
        let warning = |entrant: &ReadyEntrant| {
            let change = entrant.identity.changed_file(FileRole::Data)?;
            Some(Warning::DataFileChanged { name: entrant.name.clone(), change })
        };
        self.entrants.iter().filter_map(warning).collect()
    }

    pub fn exit_warnings(&self) -> Vec<Warning> {
        lock(&self.troubles.killed_at_exit).iter().cloned().map(Warning::KilledAtExit).collect()
    }

    pub fn batch_warnings(&self) -> Vec<Warning> {
        let warning = |(entrant, troubles): (&ReadyEntrant, &EntrantTroubles)| {
            let (first, count) = lock(&troubles.failed_batches).clone()?;
            Some(Warning::FailedBatches { name: entrant.name.clone(), count, first })
        };
        self.entrants.iter().zip(&self.troubles.by_entrant).filter_map(warning).collect()
    }
}
