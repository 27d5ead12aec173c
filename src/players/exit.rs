//! Ending copies that have no more games to play.

use std::collections::BTreeSet;
use std::fmt;
use std::time::{Duration, Instant};

use super::Player;
use crate::sys::interrupt;

/// A bot that had not exited in time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KilledAtExit {
    name: String,
    exit_time: Duration,
}

/// Ends the input of each copy, given with its bot's name, and gives them all the same `exit_time` to exit.
pub fn end_copies<'a>(
    copies: impl IntoIterator<Item = (&'a str, Box<dyn Player>)>,
    exit_time: Duration,
) -> BTreeSet<KilledAtExit> {
    let (mut copies, deadline) = (Vec::from_iter(copies), Instant::now() + exit_time);
    copies.iter_mut().for_each(|(_, copy)| copy.end_input(deadline));
    copies.retain_mut(|(_, copy)| !copy.wait_for_exit(deadline) && !interrupt::is_requested());
    copies.into_iter().map(|(name, _)| KilledAtExit { name: name.to_owned(), exit_time }).collect()
}

impl fmt::Display for KilledAtExit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} was still running {} after its input ended, and was killed. If it needs longer, as to save a file, \
             raise --exit-time.",
            self.name,
            humantime::format_duration(self.exit_time)
        )
    }
}
