//! Whoever can hold a seat, and how each kind is started.

mod builtin;
mod chatter;
mod clock;
mod launch;
pub mod program;
mod sandbox;
mod script;
mod serve;
mod spec;

pub use clock::{Clock, Thinking, TimeControl};
pub use launch::{Hosting, NoStart};
pub use sandbox::Sandbox;
pub use script::Script;
pub use serve::{run_bot, serve_spec};
pub use spec::BotSpec;

use std::time::{Duration, Instant};

use crate::ai::Builtin;
use crate::error::Error;
use crate::event::Fault;
use crate::rules::Attempt;
use crate::view::{SeatEvent, Turn};

/// How long a bot has to leave by itself after the end of its input.
pub const FAREWELL: Duration = Duration::from_millis(500);

/// Why a player gave no move.
#[derive(Debug)]
pub enum Failure {
    /// Its own doing, which forfeits the game.
    Fault(Fault),
    /// Not its doing, which stops the run.
    Stop(Error),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Stop(error)
    }
}

/// What a player asks of the referee.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes {
    pub events: bool,
    pub skip_forced: bool,
    /// It is this strategy and no more, so the referee may call that directly, which is much faster.
    pub instant: Option<Builtin>,
}

pub trait Player {
    /// Answers within the clock's allowance, and charges it the time taken.
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure>;

    fn wishes(&self) -> Wishes {
        Wishes::default()
    }

    /// Hears of an event, if it wished to. Trouble waits for its next turn.
    fn observe(&mut self, _event: &SeatEvent) {}

    /// It has forfeited this game. Returns the tail of its stderr.
    fn dismiss(&mut self) -> String {
        String::new()
    }

    /// Tells it that there are no more games. It has until `deadline` to leave by itself.
    fn say_goodbye(&mut self, _deadline: Instant) {}
}
