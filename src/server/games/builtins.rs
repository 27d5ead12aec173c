//! Gets moves from built-ins without delaying other games.

use std::num::NonZero;

use tokio::sync::Semaphore;
use tokio::task::{spawn_blocking, yield_now};

use crate::ai::Builtin;
use crate::game::{Move, Turn};
use crate::sys::{Error, Result, interrupt};

pub struct BuiltinRunner {
    /// One permit per core, so that searches cannot use up the threads that the store needs too.
    searches: Semaphore,
}

impl BuiltinRunner {
    pub fn new() -> Self {
        Self { searches: Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)) }
    }

    pub async fn choose(&self, builtin: Builtin, turn: &Turn<'_>) -> Result<Move> {
        if matches!(builtin, Builtin::Expert(_)) {
            let (_permit, turn) = (self.searches.acquire().await, turn.to_owned());
            let search = spawn_blocking(move || builtin.choose(&turn, &interrupt::is_requested));
            search.await.map_err(|error| Error::Host(format!("{builtin} did not finish its search: {error}")))
        } else {
            // These moves are quick, but a game with only built-ins left would never let another task run.
            yield_now().await;
            Ok(builtin.choose(turn, &interrupt::is_requested))
        }
    }
}
