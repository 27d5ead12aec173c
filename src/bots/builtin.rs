//! A player that runs a built-in strategy.

use std::time::Instant;

use super::{Batching, Clock, Failure, Player};
use crate::ai::{Builtin, Shortcut};
use crate::game::{Decision, Turn};
use crate::sys::interrupt;

/// A strategy that does not search moves faster than the clock can be read, so only one move in this many is timed.
const MOVES_PER_TIMED: u64 = 256;
/// One with a shortcut is timed for a whole game, in which it must go without.
const GAMES_PER_TIMED: u64 = 2048;

pub struct BuiltinPlayer {
    strategy: Builtin,
    games: u64,
    moves: u64,
    times_every_move: bool,
}

impl BuiltinPlayer {
    pub fn boxed(strategy: Builtin) -> Box<dyn Player> {
        strategy.prepare();
        let times_every_move = matches!(strategy, Builtin::Expert(_)) || strategy.shortcut().is_some();
        Box::new(Self { strategy, games: 0, moves: 0, times_every_move })
    }
}

impl Player for BuiltinPlayer {
    fn begin_game(&mut self) -> Option<Shortcut> {
        let is_timed = self.games.is_multiple_of(GAMES_PER_TIMED);
        self.games += 1;
        self.strategy.shortcut().filter(|_| !is_timed)
    }

    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure> {
        let start = (self.times_every_move || self.moves.is_multiple_of(MOVES_PER_TIMED)).then(Instant::now);
        self.moves += 1;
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

    fn holds_little_memory(&self) -> bool {
        true
    }
}
