//! What the workers of a run share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock};

use super::Schedule;
use super::entrants::ReadyEntrant;
use super::schedule::Set;
use super::seating::Seating;
use super::warning::Warning;
use crate::arena::referee::Terms;
use crate::bots::{Batching, BotSpec, FileChange, FileRole, Hosting, Identity, KilledAtExit, StartError};
use crate::game::{Fault, GameRng, GameStart};
use crate::protocol::BotOptions;
use crate::sys::{CoreClaim, Error, Result, lock, pin_to_free_core, shown_path};
use crate::transcript::{GivenDeals, RunHeader};

/// A run that is ready to be played.
pub struct Run {
    pub header: RunHeader,
    /// In the order of the header's names.
    pub entrants: Vec<BotSpec>,
    pub identities: Vec<Identity>,
    /// Each entrant's options, with their defaults.
    pub declared: Vec<BotOptions>,
    pub batching: Vec<Batching>,
    pub schedule: Schedule,
    pub deals: Option<GivenDeals>,
    pub hosting: Hosting,
    pub options: Terms,
    pub concurrency: usize,
    /// Whether each worker keeps to one core.
    pub pins: bool,
    /// Whether the workers must write transcripts.
    pub wants_text: bool,
    /// Whether each game comes with what its bots wrote to stderr.
    pub keeps_stderr: bool,
    /// Whether a copy that cannot start for the first set is refused as bad input. Later, it stops the run.
    pub refuses_failed_starts: bool,
    /// By entrant: why it could not be started in mid-run. It is then tried no more.
    pub failed_starts: Vec<OnceLock<FailedStart>>,
    /// Whether a change to a bot's other files stops the run, as one to its program does.
    pub stops_for_any_file: bool,
    /// The places in the list of the bots that were listed but are not playing, from 0.
    pub left_out: Vec<usize>,
    pub killed_at_exit: Mutex<BTreeSet<KilledAtExit>>,
    /// By entrant: the first failure of a batch that no single turn explains, and how many there were.
    pub failed_batches: Mutex<BTreeMap<usize, (Fault, u64)>>,
    /// The turns that games in flight have played. Those games end in bursts, so only this gives a steady speed.
    pub turns_in_flight: AtomicU64,
}

pub struct FailedStart {
    pub cause: String,
    pub stderr: String,
}

impl From<&FailedStart> for StartError {
    fn from(failure: &FailedStart) -> Self {
        Self::Bot { cause: failure.cause.clone(), stderr: failure.stderr.clone() }
    }
}

impl Run {
    /// With one worker, and no log.
    pub fn new(header: RunHeader, schedule: Schedule, entrants: Vec<ReadyEntrant>, hosting: Hosting) -> Self {
        let declared = entrants.iter().map(|entrant| entrant.declared.clone()).collect();
        let batching = entrants.iter().map(|entrant| entrant.batching).collect();
        let failed_starts = entrants.iter().map(|_| OnceLock::new()).collect();
        let (entrants, identities) =
            entrants.into_iter().map(|entrant| (entrant.spec, entrant.identity)).unzip();
        Self {
            header,
            entrants,
            identities,
            declared,
            batching,
            schedule,
            deals: None,
            options: Terms { time: hosting.time, anonymous: false },
            hosting,
            concurrency: 1,
            pins: false,
            wants_text: false,
            keeps_stderr: false,
            refuses_failed_starts: true,
            failed_starts,
            stops_for_any_file: false,
            left_out: Vec::new(),
            killed_at_exit: Mutex::default(),
            failed_batches: Mutex::default(),
            turns_in_flight: AtomicU64::default(),
        }
    }

    /// With `--pin`, keeps the calling thread on a core of its own for as long as the claim is held.
    pub fn pin_worker(&self, number: usize) -> Option<CoreClaim> {
        let earlier_shards = self.header.shard.map_or(0, |shard| shard.index as usize - 1);
        self.pins.then(|| pin_to_free_core(earlier_shards * self.concurrency + number))
    }

    /// Whether these entrants should play many games at once. With given deals, no copy may play a second game.
    pub fn plays_in_batches(&self, seating: Seating) -> bool {
        let each = || seating.iter().map(|&entrant| self.batching[entrant]);
        self.deals.is_none()
            && each().all(|batching| batching != Batching::OneGameAtATime)
            && each().any(|batching| batching.largest() > 1)
    }

    /// Which copies play one of the set's games: games that have the same deals must have different copies.
    pub fn rotation(&self, set: &Set, game: u64) -> usize {
        if self.header.duplicate && self.deals.is_none() { set.rotation(game) } else { 0 }
    }

    /// The first event of one of the set's games, and its deals.
    pub fn begin_game(&self, set: &Set, game: u64) -> (GameStart, GameRng) {
        let header = &self.header;
        let players = set.seating(game).iter().map(|&entrant| header.names[entrant].clone()).collect();
        let set = header.duplicate.then_some(set.number);
        let given = self.deals.as_ref().map(|given| given.deals.clone());
        (
            GameStart {
                set,
                seed: Some(header.seed),
                ..GameStart::new(game, header.mode, header.rules, players)
            },
            GameRng::new(header.seed.into(), set.unwrap_or(game), game, given),
        )
    }

    /// What went wrong with the bots, apart from forfeits.
    pub fn warnings(&self) -> Vec<Warning> {
        let changed = self.identities.iter().zip(&self.header.names).filter_map(|(identity, name)| {
            Some(Warning::DataFileChanged {
                name: name.clone(),
                change: identity.changed_file(FileRole::Data)?,
            })
        });
        let killed = Vec::from_iter(lock(&self.killed_at_exit).iter().cloned().map(Warning::KilledAtExit));
        changed.chain(killed).chain(self.batch_warnings()).collect()
    }

    pub fn batch_warnings(&self) -> Vec<Warning> {
        let warning = |(&entrant, (first, count)): (&usize, &(Fault, u64))| Warning::FailedBatches {
            name: self.header.names[entrant].clone(),
            count: *count,
            first: first.clone(),
        };
        lock(&self.failed_batches).iter().map(warning).collect()
    }

    /// Why the entrant cannot be started any more, if that is so.
    pub fn failed_start(&self, entrant: usize) -> Option<String> {
        let failure = self.failed_starts[entrant].get()?;
        Some(StartError::from(failure).into_error(&self.entrants[entrant]).to_string())
    }

    /// Fails if the entrant cannot be started any more. We cannot tell whether the bot or the host is to blame, so its
    /// games are neither lost nor skipped.
    pub fn check_startable(&self, entrant: usize) -> Result<()> {
        let Some(problem) = self.failed_start(entrant) else { return Ok(()) };
        Err(Error::Stopped(format!(
            "{problem}\nThe run stops before the first game that {} could not begin. Once it starts again, a logged run \
             can go on with --resume; or start a new run without it",
            self.header.names[entrant]
        )))
    }

    /// Fails if the entrant's files are no longer those that the run began with.
    pub fn check_unchanged(&self, entrant: usize) -> Result<()> {
        let identity = &self.identities[entrant];
        // A bot that saves what it learns is still the same bot.
        let is_foreign = |change: &FileChange| {
            self.stops_for_any_file || !self.hosting.confinement.may_have_written(&change.path)
        };
        let program = identity.changed_file(FileRole::Program).map(|change| (change, "the program"));
        let data =
            || identity.changed_files(FileRole::Data).find(is_foreign).map(|change| (change, "a file"));
        let Some((change, role)) = program.or_else(data) else { return Ok(()) };
        Err(Error::Stopped(format!(
            "{}, {role} of {}, {} during the run, which stops at the last whole game before that. A logged run can go \
             on with --resume once it is put back, or start a new run",
            shown_path(&change.path),
            self.header.names[entrant],
            if change.is_gone { "vanished" } else { "changed" }
        )))
    }
}
