//! What is known of a forfeit, beyond its line in the transcript.

use super::denials::with_notes;
use super::{FaultCause, Player};
use crate::ai::position::position_line;
use crate::game::{Fault, Seat, Turn};
use crate::protocol::turn_text;

/// A forfeit, with what the bot's author needs to fix it.
#[derive(Clone, Debug)]
pub struct ForfeitReport {
    pub seat: Seat,
    pub fault: Fault,
    /// More than the transcript records, if more is known.
    pub cause: Option<FaultCause>,
    /// The message that it failed to answer.
    pub turn: String,
    /// That turn as a position's line.
    pub position: String,
    /// The end of its stderr, and then the `denial_notes`.
    pub stderr: String,
    pub denial_notes: Vec<String>,
    /// Whether the turn was one of a batch.
    pub is_in_batch: bool,
}

impl ForfeitReport {
    /// For the `player` that failed this `turn`.
    pub fn new(player: &dyn Player, turn: &Turn, fault: Fault) -> Self {
        let denial_notes = player.denial_notes();
        Self {
            seat: turn.seat(),
            fault,
            cause: player.fault_cause(),
            turn: turn_text(turn),
            position: position_line(turn),
            stderr: with_notes(&player.stderr_tail(), &denial_notes),
            denial_notes,
            is_in_batch: false,
        }
    }
}
