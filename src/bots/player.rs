//! What every kind of player can do.

use std::path::PathBuf;

use super::exit_time::Exit;
use super::{Clock, FaultCause};
use crate::ai::Shortcut;
use crate::game::{Decision, Fault, SeatEvent, Turn};
use crate::protocol::{Answer, BotOptions, MAX_BATCH};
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

/// Whether a player can be in several games at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Batching {
    /// It may keep state between turns, so it must finish one game before it starts another.
    #[default]
    OneGameAtATime,
    /// It keeps no state, but runs in our process and so gains nothing from a batch.
    SingleTurns,
    /// A script that keeps no state, in its own process.
    Script,
    /// A program that asked for batches of up to this many turns.
    Asked(usize),
}

impl Batching {
    /// Whether we know that it keeps no state. Of a program we have only its word.
    pub fn is_stateless(self) -> bool {
        matches!(self, Self::SingleTurns | Self::Script)
    }

    /// The most turns that it is asked at once.
    pub fn largest(self) -> usize {
        match self {
            Self::OneGameAtATime | Self::SingleTurns => 1,
            Self::Script => MAX_BATCH,
            Self::Asked(most) => most,
        }
    }
}

pub trait Player {
    /// Called before each game. A shortcut is called instead of [`Player::choose`] in that game, and is not timed.
    fn begin_game(&mut self) -> Option<Shortcut> {
        None
    }

    /// Answers within the clock's allowance, and charges it the time taken.
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure>;

    /// Answers turns of different games, all within the clock's one allowance. A failure is of the whole batch.
    fn choose_each(&mut self, turns: &[Turn], clock: &mut Clock) -> Result<Vec<Answer>, Failure> {
        turns.iter().map(|turn| self.choose(turn, clock).map(Ok)).collect()
    }

    fn batching(&self) -> Batching {
        Batching::default()
    }

    /// Even a script that keeps no state can leak memory, which must not count against it at another table.
    fn holds_little_memory(&self) -> bool {
        false
    }

    fn options(&self) -> PlayerOptions {
        PlayerOptions::default()
    }

    /// The options that `--set` may change, with the values that this player started with.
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

    /// The last lines of its stderr.
    fn stderr_tail(&self) -> String {
        String::new()
    }

    /// After a failure, a line for each thing that its confinement refused it and that may be the cause.
    fn denial_notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// The end of what it has written to stderr since the last call.
    fn take_stderr(&mut self) -> String {
        String::new()
    }

    /// The real paths of the files that it has been seen to read.
    fn files_read(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Stops a player that has forfeited this game.
    fn dismiss(&mut self) {}

    /// Tells it that there are no more games. It never waits, and is called until it gives another answer than
    /// [`Exit::Running`].
    fn wind_down(&mut self) -> Exit {
        Exit::Done
    }
}

/// Whether `bytes` leave a player nearly all of its memory `limit`.
pub fn is_little_memory(bytes: u64, limit: u64) -> bool {
    bytes < limit / 16
}
