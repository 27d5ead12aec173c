//! A player that runs a built-in strategy.

use std::time::Instant;

use super::{Batching, Clock, Failure, Player};
use crate::ai::{Builtin, Shortcut};
use crate::game::{Attempt, Turn};
use crate::sys::interrupt;

/// A strategy that does not search moves faster than the clock can be read, so one game in this many is timed.
const GAMES_PER_TIMED_GAME: u64 = 256;

pub struct BuiltinPlayer {
    strategy: Builtin,
    games: u64,
    is_timed: bool,
}

impl BuiltinPlayer {
    pub fn boxed(strategy: Builtin) -> Box<dyn Player> {
        strategy.prepare();
        Box::new(Self { strategy, games: 0, is_timed: true })
    }
}

impl Player for BuiltinPlayer {
    fn begin_game(&mut self) -> Option<Shortcut> {
        self.is_timed =
            matches!(self.strategy, Builtin::Expert(_)) || self.games.is_multiple_of(GAMES_PER_TIMED_GAME);
        self.games += 1;
        self.strategy.shortcut().filter(|_| !self.is_timed)
    }

    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let start = self.is_timed.then(Instant::now);
        let chosen = self.strategy.choose(turn, &interrupt::is_requested);
        if let Some(start) = start {
            clock.charge(start.elapsed());
        }
        // An interrupted search may not have found the move that a complete one would.
        interrupt::check()?;
        Ok(chosen.into())
    }

    fn batching(&self) -> Batching {
        Batching::SingleTurns
    }
}
