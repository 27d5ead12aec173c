//! A built-in strategy in a seat.

use std::time::Instant;

use super::{Clock, Failure, Player, Wishes};
use crate::ai::Builtin;
use crate::rules::Attempt;
use crate::view::Turn;

impl Player for Builtin {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let start = Instant::now();
        let chosen = Builtin::choose(*self, turn);
        clock.charge(start.elapsed());
        // A search that was cut short has not found the move that a whole one would.
        crate::os::interrupt::check()?;
        Ok(chosen.into())
    }

    fn wishes(&self) -> Wishes {
        Wishes { instant: (!matches!(self, Self::Expert(_))).then_some(*self), ..Wishes::default() }
    }
}
