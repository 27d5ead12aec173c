//! The games that a worker has in flight at one table, and how many it should have.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::copy::BatchedCopy;
use super::game::{GameObserver, RunningGame};
use crate::arena::Run;
use crate::arena::pool::{Pool, Slot};
use crate::arena::referee::GameDiagnostics;
use crate::arena::seating::Seating;
use crate::bots::Batching;
use crate::game::{GameRng, GameStart};
use crate::sys::{Result, lock};

/// Games in flight finish late, so their number stops growing once a sweep of all the copies takes this long.
const SWEEP_TIME: Duration = Duration::from_millis(10);
/// It may also take as long as asking each copy this many single turns, since a batch saves only that cost.
const SINGLE_TURNS_PER_SWEEP: u32 = 10;
/// The games that go on at once have about this many turns in all, so that very long games still end soon.
const MAX_TURNS: u64 = 2_000_000;
/// While the games in flight hold more than this, only the oldest goes on.
const MAX_BYTES: usize = 32 << 20;

pub struct Flight<'a, O> {
    run: &'a Run,
    /// In the order that they were first seated, so that one sweep takes most games once around their table.
    copies: Vec<BatchedCopy>,
    /// Per copy: the games whose next choice is its.
    #[allow(clippy::vec_box, reason = "a game is large, and changes lists at every move")]
    waiting: Vec<Vec<Box<RunningGame<O>>>>,
    finished: Vec<(O, GameDiagnostics)>,
    games_begun: u64,
    turns_played: u64,
    useful_sets: usize,
}

impl<'a, O: GameObserver> Flight<'a, O> {
    pub fn new(run: &'a Run) -> Self {
        let (copies, waiting, finished) = Default::default();
        Self { run, copies, waiting, finished, games_begun: 0, turns_played: 0, useful_sets: 1 }
    }

    /// How many games each copy should be in at once.
    pub fn useful_sets(&self) -> usize {
        self.useful_sets
    }

    pub fn game_count(&self) -> usize {
        self.waiting.iter().map(Vec::len).sum()
    }

    /// Begins a game between the copies of this `rotation`.
    pub fn begin(
        &mut self,
        pool: &mut Pool,
        start: (GameStart, GameRng),
        (seating, rotation): (Seating, usize),
        observer: O,
    ) -> Result<()> {
        let (mode, time) = (start.0.mode, self.run.options.time);
        let mut game = Box::new(RunningGame::new(self.games_begun, start, time, observer));
        self.games_begun += 1;
        for seat in mode.seats() {
            let slot = Slot::of(seating, rotation, seat.index());
            let player = pool.copy_for_new_game(slot)?;
            if player.options().skip_forced {
                game.game.skip_forced_moves(seat);
            }
            game.copies[seat.index()] =
                self.copies.iter().position(|copy| copy.slot == slot).unwrap_or_else(|| {
                    self.copies.push(BatchedCopy::new(slot, self.run.batching[slot.entrant], time.per_move));
                    self.waiting.push(Vec::new());
                    self.copies.len() - 1
                });
        }
        self.advance(game);
        Ok(())
    }

    /// Asks each copy in turn for the moves that it owes.
    pub fn sweep(&mut self, pool: &mut Pool) -> Result<()> {
        let last = self.last_game_to_go_on();
        let (start, mut worth_waiting, mut asked) = (Instant::now(), Duration::ZERO, Vec::new());
        for index in 0..self.copies.len() {
            asked.extend(
                self.waiting[index].extract_if(.., |game| last.is_none_or(|last| game.number <= last)),
            );
            let copy = &mut self.copies[index];
            copy.answer(pool, &mut asked)?;
            if matches!(copy.batching, Batching::Asked(_)) && copy.size.turns() > 1 {
                worth_waiting += SINGLE_TURNS_PER_SWEEP * copy.size.single_turn_time();
            }
            self.turns_played += asked.len() as u64;
            self.run.turns_in_flight.fetch_add(asked.len() as u64, Ordering::Relaxed);
            asked.drain(..).for_each(|game| self.advance(game));
        }
        self.resize(last.is_some() || start.elapsed() > SWEEP_TIME.max(worth_waiting));
        Ok(())
    }

    /// The games that have ended since the last call.
    pub fn take_finished(&mut self) -> Vec<(O, GameDiagnostics)> {
        std::mem::take(&mut self.finished)
    }

    /// If there are too many games for all to go on: the number of the youngest that may.
    fn last_game_to_go_on(&self) -> Option<u64> {
        let (all, count) = (|| self.waiting.iter().flatten(), self.game_count());
        let turns_per_game = self.turns_played / (self.games_begun - count as u64).max(1);
        let is_full = all().map(|game| game.observer.bytes()).sum::<usize>() > MAX_BYTES;
        let most = if is_full { 1 } else { (MAX_TURNS / turns_per_game.max(1)).max(1) as usize };
        (count > most).then(|| *Vec::from_iter(all().map(|game| game.number)).select_nth_unstable(most - 1).1)
    }

    fn advance(&mut self, mut game: Box<RunningGame<O>>) {
        match game.advance() {
            Some(seat) => self.waiting[game.copies[seat.index()]].push(game),
            None => {
                self.copies.iter_mut().for_each(|copy| copy.end_game(game.number));
                self.finished.push(game.finish());
            }
        }
    }

    /// It grows slowly, since a game that has begun cannot be put back.
    fn resize(&mut self, is_too_many: bool) {
        let (sets, largest) = (self.useful_sets, self.copies.iter().map(|copy| copy.size.turns()).max());
        // With any more, a copy's turns would spill into a second, small batch.
        let enough = largest.unwrap_or(1);
        let step = 1 + sets / 32;
        self.useful_sets = if is_too_many { sets - step } else { sets + step }.clamp(1, enough);
    }
}

impl<O> Drop for Flight<'_, O> {
    fn drop(&mut self) {
        // A script did not ask for batches, so their failures are no news to its author.
        for copy in self.copies.drain(..).filter(|copy| copy.batching != Batching::Script) {
            if let Some((first, count)) = copy.failed_batches {
                lock(&self.run.failed_batches).entry(copy.slot.entrant).or_insert((first, 0)).1 += count;
            }
        }
    }
}
