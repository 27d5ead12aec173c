//! The games that a worker plays at once, so that each process can be asked several turns together.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::batcher::Batcher;
use super::processes::{Processes, Slot};
use super::recorder::{GameInProgress, Recorder};
use crate::arena::referee::NoPlayers;
use crate::arena::setup::Run;
use crate::bots::Batching;
use crate::game::Seat;
use crate::sys::Result;

/// The more games are in progress, the later each ends. So their number stops growing once a sweep takes this long
/// for each table's worth of processes.
const SWEEP_TIME: Duration = Duration::from_millis(10);
/// It may also take as long as asking each process this many single turns, since a batch saves only that cost.
const SINGLE_TURNS_PER_SWEEP: u32 = 10;
/// A sweep that takes this many times as long as it may is no passing delay.
const FAR_TOO_SLOW: u32 = 10;
/// The games that go on at once have about this many turns in all, so that very long games still end soon.
const MAX_TURNS: u64 = 2_000_000;
/// While the games' transcripts hold more than this, no other game joins them.
const USUAL_BYTES: usize = 32 << 20;
/// Past this, only the oldest goes on. That is slow, so games of the usual length must have room to end before it.
const MAX_BYTES: usize = 2 * USUAL_BYTES;

pub struct InProgress<'a> {
    run: &'a Run,
    queues: BTreeMap<Slot, Queue<'a>>,
    pub finished: Vec<GameInProgress>,
    count: usize,
    /// How many are worth having at once.
    useful: usize,
    /// The most that there may be before the next sweep. Games join gradually, since one that has begun cannot be put
    /// back, and the bots of a new table may be far slower than the last.
    allowed: usize,
    /// How many sets of processes share them.
    rotations: usize,
    games_ended: u64,
    turns_played: u64,
}

/// The games whose next choice is one process's.
struct Queue<'a> {
    batcher: Batcher<'a>,
    games: Vec<GameInProgress>,
    /// Per seat: whether any of the games is waiting for it.
    seats: [bool; 4],
}

impl<'a> InProgress<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self {
            run,
            queues: BTreeMap::new(),
            finished: Vec::new(),
            count: 0,
            useful: 1,
            allowed: 1,
            rotations: 1,
            games_ended: 0,
            turns_played: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn useful(&self) -> usize {
        self.useful
    }

    /// How many more games would make the batches usefully larger.
    pub fn room(&self) -> usize {
        self.allowed.saturating_sub(self.count)
    }

    pub fn add(&mut self, game: GameInProgress) {
        self.count += 1;
        self.rotations = self.rotations.max(game.observer().game.plan.rotation + 1);
        self.advance(game);
    }

    /// Forgets what was learned of the processes that have been ended.
    pub fn keep_only(&mut self, processes: &Processes) {
        self.queues.retain(|&slot, _| processes.has(slot));
    }

    /// Takes each game once around its table. Going by seat keeps the games in step, and so the batches large.
    pub fn sweep(&mut self, processes: &mut Processes) -> Result<()> {
        let start = Instant::now();
        let bytes = if self.run.keeps.text { self.games().map(|it| it.game.text.len()).sum() } else { 0 };
        let youngest = self.youngest_to_go_on(bytes);
        let mut asked = Vec::new();
        for seat in self.run.setup.mode.seats() {
            for slot in self.slots_due_at(seat) {
                let queue = self.queues.get_mut(&slot).expect("it was just seen");
                queue.take_games(youngest, &mut asked);
                queue.batcher.answer(processes, &mut asked)?;
                self.turns_played += asked.len() as u64;
                self.run.batched_turns.fetch_add(asked.len() as u64, Ordering::Relaxed);
                asked.drain(..).for_each(|game| self.advance(game));
            }
        }
        self.resize(start.elapsed(), youngest.is_some());
        if bytes > USUAL_BYTES {
            self.allowed = 0;
        }
        Ok(())
    }

    fn slots_due_at(&self, seat: Seat) -> Vec<Slot> {
        self.queues.iter().filter(|(_, queue)| queue.seats[seat.index()]).map(|(&slot, _)| slot).collect()
    }

    fn advance(&mut self, mut game: GameInProgress) {
        // A bot that wants events is never in a batch.
        let Some(seat) = game.advance(&mut NoPlayers) else { return self.end(game) };
        let slot = game.observer().slots[seat.index()];
        let new_queue =
            || Queue { batcher: Batcher::new(self.run, slot), games: Vec::new(), seats: [false; 4] };
        let queue = self.queues.entry(slot).or_insert_with(new_queue);
        queue.seats[seat.index()] = true;
        queue.games.push(game);
    }

    fn end(&mut self, game: GameInProgress) {
        for slot in game.observer().slots {
            self.queues.entry(slot).and_modify(|queue| queue.batcher.end_game(game.observer().id));
        }
        self.count -= 1;
        self.games_ended += 1;
        self.finished.push(game);
    }

    fn games(&self) -> impl Iterator<Item = &Recorder> {
        self.queues.values().flat_map(|queue| &queue.games).map(|game| game.observer())
    }

    /// If there are too many games for all to go on: the id of the youngest that may.
    fn youngest_to_go_on(&self, bytes: usize) -> Option<u64> {
        let turns_per_game = (self.turns_played / self.games_ended.max(1)).max(1);
        let most = if bytes > MAX_BYTES { 1 } else { (MAX_TURNS / turns_per_game).max(1) as usize };
        if self.count <= most {
            return None;
        }
        let mut ids: Vec<u64> = self.games().map(|it| it.id).collect();
        Some(*ids.select_nth_unstable(most - 1).1)
    }

    fn time_worth_waiting(&self) -> Duration {
        let batchers = self.queues.values().map(|queue| &queue.batcher);
        let programs =
            batchers.filter(|it| matches!(it.batching(), Batching::Asked(_)) && it.size.turns() > 1);
        programs.map(|it| SINGLE_TURNS_PER_SWEEP * it.size.single_turn_time()).sum()
    }

    fn resize(&mut self, sweep_time: Duration, is_held_back: bool) {
        let largest_batch = self.queues.values().map(|queue| queue.batcher.size.turns()).max().unwrap_or(1);
        let tables = self.queues.len().div_ceil(self.rotations * self.run.setup.mode.seat_count()).max(1);
        // With any more, a process's turns would spill into a second, small batch.
        let enough = largest_batch * self.rotations * tables;
        let step = self.rotations + self.useful / 32;
        let time_allowed = (SWEEP_TIME * tables as u32).max(self.time_worth_waiting());
        let wanted = if sweep_time > FAR_TOO_SLOW * time_allowed {
            self.useful.min(self.count) / 2
        } else if sweep_time > time_allowed || is_held_back {
            self.useful.saturating_sub(step)
        } else {
            self.useful + step
        };
        self.useful = wanted.clamp(1, enough);
        self.allowed = self.useful.min(self.count + self.rotations + self.count / 8);
    }
}

impl Queue<'_> {
    /// Moves those that may go on to `asked`.
    fn take_games(&mut self, youngest: Option<u64>, asked: &mut Vec<GameInProgress>) {
        asked.extend(self.games.extract_if(.., |game| youngest.is_none_or(|id| game.observer().id <= id)));
        if self.games.is_empty() {
            self.seats = [false; 4];
        }
    }
}
