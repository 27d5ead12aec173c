//! What every kind of player can do.

use std::time::Instant;

use super::{Clock, FaultCause};
use crate::ai::Shortcut;
use crate::game::{Attempt, Fault, SeatEvent, Turn};
use crate::protocol::BotOptions;
use crate::sys::Error;

/// Why a player gave no move.
#[derive(Debug)]
pub enum Failure {
    /// The player is at fault, and forfeits the game.
    Fault(Fault),
    /// The player is not at fault, and the run stops.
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
pub struct PlayerOptions {
    pub events: bool,
    pub skip_forced: bool,
}

pub trait Player {
    /// Called before each game. A shortcut is called instead of [`Player::choose`] in that game, and is not timed.
    fn begin_game(&mut self) -> Option<Shortcut> {
        None
    }

    /// Answers within the clock's allowance, and charges it the time taken.
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure>;

    fn options(&self) -> PlayerOptions {
        PlayerOptions::default()
    }

    /// The options that `--set` may change, with the values that this copy started with.
    fn declared_options(&self) -> BotOptions {
        BotOptions::new()
    }

    /// Between games, puts these values over the declared ones. An error here is reported at the bot's next turn.
    fn set_options(&mut self, _options: &BotOptions) {}

    /// Passes on an event, if its options ask for them. An error here is reported at the bot's next turn.
    fn observe(&mut self, _event: &SeatEvent) {}

    /// More about the fault that [`Player::choose`] returned, if more is known.
    fn fault_cause(&self) -> Option<FaultCause> {
        None
    }

    /// Stops a player that has forfeited this game, and returns the last lines of its stderr.
    fn dismiss(&mut self) -> String {
        String::new()
    }

    /// Tells it that there are no more games. It has until `deadline` to exit.
    fn end_input(&mut self, _deadline: Instant) {}

    /// Whether it has exited by `deadline`.
    fn wait_for_exit(&mut self, _deadline: Instant) -> bool {
        true
    }
}
