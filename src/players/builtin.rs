//! A built-in strategy in a seat.

use std::time::Instant;

use super::{Clock, Failure, Player};
use crate::ai::Builtin;
use crate::rules::Attempt;
use crate::view::Turn;

/// A quick strategy takes less time than reading the clock does, so only some moves are timed.
const TIMED_ONE_IN: u32 = 256;

impl Player for Builtin {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let start =
            (matches!(self, Builtin::Expert(_)) || turn.own.id % TIMED_ONE_IN == 1).then(Instant::now);
        let chosen = Builtin::choose(*self, turn);
        if let Some(start) = start {
            // A search that was cut short has not found the move that a whole one would.
            crate::os::interrupt::check()?;
            clock.charge(start.elapsed());
        }
        Ok(chosen.into())
    }
}
