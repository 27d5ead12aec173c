//! One worker's running processes. A built-in or a trusted script counts as one, though it runs on the worker's thread.
//!
//! A process belongs to one rotation and one of its entrant's seats. So it plays one game of a set, never sees a deal
//! twice, and never holds two seats. It goes on to another table only if it can remember nothing of the last, so a
//! table's results never depend on what was played before it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::arena::games::PlannedGame;
use crate::arena::referee::Players;
use crate::arena::setup::Run;
use crate::bots::{Player, StartError, end_players};
use crate::game::{PerSeat, Seat};
use crate::protocol::BotOptions;
use crate::sys::{Result, interrupt, open_file_limit};

/// How often a bot may fail to start in a row, in mid-run, so that a passing fault does not stop the run.
const START_TRIES: u32 = 3;
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(200);
/// With fewer, few tables are in play at once, and so batches are small. Each takes about 1.4 MB.
const MOST_KEPT: usize = 128;
/// More than twice what a process needs, which leaves room for the new table's own.
const FILES_PER_KEPT_PROCESS: usize = 16;

/// The most processes that a worker brings to a new table.
pub fn most_kept(run: &Run) -> usize {
    MOST_KEPT.min(open_file_limit() / FILES_PER_KEPT_PROCESS / run.workers())
}

/// Tells a worker's processes apart.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub entrant: usize,
    number: usize,
}

/// The slot of each seat.
fn slots_of(game: &PlannedGame, rotation: usize) -> PerSeat<Slot> {
    let seating = game.seating;
    let slot = |(seat, &entrant): (usize, &usize)| {
        let earlier_seats = seating[..seat].iter().filter(|&&other| other == entrant).count();
        Slot { entrant, number: rotation * seating.len() + earlier_seats }
    };
    seating.iter().enumerate().map(slot).collect()
}

#[derive(Default)]
struct Process {
    /// `None` after a failure, until it is needed again.
    player: Option<Box<dyn Player>>,
    /// Those that it has been given in place of its own. Any process that replaces it gets them too.
    options: Option<Arc<BotOptions>>,
    games_in_progress: usize,
    /// The worker's count of games when this was last seated.
    last_seated: u64,
}

pub struct Processes<'a> {
    run: &'a Run,
    worker: usize,
    most_kept: usize,
    /// That of the latest game.
    table: usize,
    games_seated: u64,
    running: BTreeMap<Slot, Process>,
}

impl<'a> Processes<'a> {
    pub fn new(run: &'a Run, worker: usize) -> Self {
        Self { run, worker, most_kept: most_kept(run), table: 0, games_seated: 0, running: BTreeMap::new() }
    }

    /// Whether `game` can begin only once some of those in progress have ended.
    pub fn must_wait_for(&self, game: &PlannedGame) -> bool {
        let busy = || self.running.iter().filter(|(_, process)| process.games_in_progress > 0);
        if game.table != self.table {
            return busy().count() > self.most_kept
                || busy().any(|(&slot, it)| !self.can_change_tables(slot, it));
        }
        let has_other_options = |slot: &Slot| {
            self.running.get(slot).is_some_and(|it| it.games_in_progress > 0 && it.options != game.options)
        };
        game.options.is_some()
            && slots_of(game, game.rotation).iter().filter(|it| it.entrant == 0).any(has_other_options)
    }

    /// Returns whether that is a new one. If so, it ends the processes that cannot go on to it, and while too many are
    /// left, those that have been idle longest.
    pub fn move_to_table_of(&mut self, game: &PlannedGame) -> bool {
        if std::mem::replace(&mut self.table, game.table) == game.table {
            return false;
        }
        let idle = self.running.iter().filter(|(_, process)| process.games_in_progress == 0);
        let (mut spare, mut ended): (Vec<_>, Vec<_>) =
            idle.partition(|&(&slot, it)| self.can_change_tables(slot, it));
        let excess = (self.running.len() - ended.len()).saturating_sub(self.most_kept);
        spare.retain(|(slot, _)| !game.seating.contains(&slot.entrant));
        spare.sort_by_key(|(_, process)| process.last_seated);
        ended.extend(spare.into_iter().take(excess));
        self.end(ended.into_iter().map(|(&slot, _)| slot).collect());
        true
    }

    /// Has a process ready for each seat of `game`. The inner error is that an entrant has dropped out.
    pub fn seat(&mut self, game: &PlannedGame) -> Result<Result<PerSeat<Slot>>> {
        for rotation in (game.rotation..).take(game.opening_rotations) {
            slots_of(game, rotation).into_iter().try_for_each(|slot| self.start_or_refuse(slot))?;
        }
        let slots = slots_of(game, game.rotation);
        for slot in slots {
            self.player(slot)?;
            if let Err(dropped_out) = self.run.check_can_begin(slot.entrant) {
                return Ok(Err(dropped_out));
            }
        }
        self.games_seated += 1;
        for slot in slots {
            let process = self.running.get_mut(&slot).expect("it has been started");
            process.games_in_progress += 1;
            process.last_seated = self.games_seated;
            if let Some(options) = game.options.as_ref().filter(|_| slot.entrant == 0) {
                process.set_options(options);
            }
        }
        Ok(Ok(slots))
    }

    /// Ends a game. Returns what its processes have written to stderr, by entrant, if the run keeps that.
    pub fn unseat(&mut self, slots: PerSeat<Slot>) -> Vec<(usize, String)> {
        let mut stderr = Vec::new();
        for slot in slots {
            let process = self.running.get_mut(&slot).expect("it was seated");
            process.games_in_progress -= 1;
            if let Some(player) = process.player.as_mut().filter(|_| self.run.keeps.stderr) {
                stderr
                    .extend(Some((slot.entrant, player.take_stderr())).filter(|(_, text)| !text.is_empty()));
            }
        }
        // Every game starts from the same given deal, which no process may see twice.
        if self.run.deals.is_some() {
            self.end_all();
        }
        stderr
    }

    /// The slot's player, which is started if it is not running.
    pub fn player(&mut self, slot: Slot) -> Result<&mut dyn Player> {
        let (run, worker) = (self.run, self.worker);
        let Process { player, options, .. } = self.running.entry(slot).or_default();
        if player.is_none() {
            let started = player.insert(start_in_mid_run(run, worker, slot)?);
            options.iter().for_each(|options| started.set_options(options));
        }
        Ok(player.as_deref_mut().expect("it has been started"))
    }

    /// Kills a process that has failed.
    pub fn stop(&mut self, slot: Slot) {
        self.running.entry(slot).or_default().player = None;
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.running.contains_key(&slot)
    }

    fn start_or_refuse(&mut self, slot: Slot) -> Result<()> {
        let started = start(self.run, self.worker, slot);
        self.run.check_unchanged(slot.entrant)?;
        let player = started.map_err(|refusal| refusal.into_error(&self.run.entrants[slot.entrant].spec))?;
        self.running.entry(slot).or_default().player = Some(player);
        Ok(())
    }

    fn can_change_tables(&self, slot: Slot, process: &Process) -> bool {
        self.run.entrants[slot.entrant].batching.is_stateless()
            && process.player.as_ref().is_none_or(|player| player.holds_little_memory())
    }

    fn end_all(&mut self) {
        self.end(self.running.keys().copied().collect());
    }

    /// Lets them exit by themselves.
    fn end(&mut self, slots: Vec<Slot>) {
        let named = |slot: Slot| {
            Some((self.run.entrants[slot.entrant].name.as_str(), self.running.remove(&slot)?.player?))
        };
        let killed = end_players(slots.into_iter().filter_map(named));
        self.run.troubles.note_killed(killed);
    }
}

impl Drop for Processes<'_> {
    fn drop(&mut self) {
        self.end_all();
    }
}

impl Process {
    fn set_options(&mut self, options: &Arc<BotOptions>) {
        if self.options.as_ref() != Some(options) {
            self.options = Some(Arc::clone(options));
            self.player.iter_mut().for_each(|player| player.set_options(options));
        }
    }
}

/// The processes of one game.
pub struct Seated<'p, 'a> {
    pub processes: &'p mut Processes<'a>,
    pub slots: PerSeat<Slot>,
}

impl Players for Seated<'_, '_> {
    fn at(&mut self, seat: Seat) -> Option<&mut dyn Player> {
        Some(&mut **self.processes.running.get_mut(&self.slots[seat.index()])?.player.as_mut()?)
    }
}

fn start(run: &Run, worker: usize, slot: Slot) -> Result<Box<dyn Player>, StartError> {
    let entrant = &run.entrants[slot.entrant];
    let tag = format!("{}.{}.{}", entrant.name, worker + 1, slot.number + 1);
    run.setup.hosting.start(&entrant.spec, &tag).map(|started| started.player)
}

/// For a bot that will not start, gives a player that forfeits. That is for the games in which its last process
/// failed: were they played again, a bot could escape a loss by failing.
fn start_in_mid_run(run: &Run, worker: usize, slot: Slot) -> Result<Box<dyn Player>> {
    let mut tries = 0;
    loop {
        if let Some(failure) = run.troubles.failed_start(slot.entrant) {
            return failure.into_forfeiter();
        }
        tries += 1;
        let started = start(run, worker, slot);
        // Once its files have changed, none of its games counts.
        let has_changed = run.check_unchanged(slot.entrant).is_err();
        match started {
            Ok(player) => return Ok(player),
            Err(failure) if has_changed => return failure.into_forfeiter(),
            Err(StartError::Stop(error)) => return Err(error),
            Err(StartError::Bot { .. }) if tries < START_TRIES => interrupt::wait(PAUSE_BETWEEN_TRIES)?,
            Err(StartError::Bot { cause, stderr }) => {
                run.troubles.note_failed_start(slot.entrant, cause, stderr)
            }
        }
    }
}
