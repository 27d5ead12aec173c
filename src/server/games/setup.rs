//! A game in progress as it is stored. Its setup and its answers are enough to play it again, up to where it was.

use serde::{Deserialize, Serialize};

use crate::game::{Attempt, End, Fault, Mode, Reason, Rules, Tile};
use crate::protocol::Answer;
use crate::server::codes::CodeKey;
use crate::server::participant::Participant;

#[derive(Clone, Serialize, Deserialize)]
pub struct GameSetup {
    pub mode: Mode,
    pub rules: Rules,
    /// `None` for a public game, which is rated.
    pub table: Option<CodeKey>,
    pub move_ms: u64,
    /// Whether a built-in plays for a client that is slow or gone, instead of the client forfeiting.
    pub has_cover: bool,
    /// One per seat.
    pub participants: Vec<Participant>,
    /// All of its deals follow from this.
    pub key: [u8; 32],
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredAnswer {
    Play(Tile, Option<End>),
    /// A play by the built-in that covered for the seat.
    Cover(Tile, Option<End>),
    Forfeit(Reason, String),
}

impl From<Result<Attempt, Fault>> for StoredAnswer {
    fn from(answer: Result<Attempt, Fault>) -> Self {
        match answer {
            Ok(Attempt { tile, end }) => Self::Play(tile, end),
            Err(Fault { reason, detail }) => Self::Forfeit(reason, detail),
        }
    }
}

impl From<StoredAnswer> for Answer {
    fn from(stored: StoredAnswer) -> Self {
        match stored {
            StoredAnswer::Play(tile, end) | StoredAnswer::Cover(tile, end) => {
                Ok(Attempt { tile, end }.into())
            }
            StoredAnswer::Forfeit(reason, detail) => Err(Fault { reason, detail }),
        }
    }
}
