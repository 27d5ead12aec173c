//! How a game went for one player, read from its transcript.

use crate::game::{Event, Seat};
use crate::records::transcript::Transcript;
use crate::sys::lines_of_bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerOutcome {
    Won,
    Forfeited,
    /// Another side won, or none did.
    DidNotWin,
}

impl PlayerOutcome {
    /// `None` if the transcript is not that of a legal game with this player in it.
    pub fn of(name: &str, transcript: &str) -> Option<Self> {
        let lines = lines_of_bytes("the server's transcript", transcript.into());
        let game = Transcript::new(lines).next_game().ok()??;
        let own = Seat::new(game.start.players.iter().position(|player| player == name)?)?;
        let outcome = game.events.iter().find_map(|event| match event {
            Event::Forfeit { seat, .. } if *seat == own => Some(Self::Forfeited),
            Event::GameEnd(end) if end.winner == Some(game.start.mode.side_of(own)) => Some(Self::Won),
            _ => None,
        });
        Some(outcome.unwrap_or(Self::DidNotWin))
    }
}
