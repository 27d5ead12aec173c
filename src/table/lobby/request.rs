//! What a client sends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{Mode, Reason, Seat};
use crate::text::named_enum;

/// What a client asks of the lobby.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Ready(Login),
    Queue {
        mode: Mode,
    },
    Host {
        mode: Mode,
        /// House rules, each as `KEY=VALUE`.
        #[serde(default)]
        rules: Vec<String>,
        seat: Option<Seat>,
        /// The time for each move, or 0 for no clock. By default it is that of the public tables.
        #[serde(skip_serializing_if = "Option::is_none")]
        move_ms: Option<u64>,
        /// Whether a built-in plays for anyone who is slow or gone. By default, only if the host is a person.
        #[serde(skip_serializing_if = "Option::is_none")]
        cover: Option<bool>,
        #[serde(default, skip_serializing_if = "Start::is_usual")]
        start: Start,
    },
    Join {
        code: String,
        seat: Option<Seat>,
        partner: Option<String>,
    },
    /// Follows a private table without a seat.
    Watch {
        code: String,
    },
    /// Asks whether a table is still there, and needs no name.
    Peek {
        code: String,
    },
    Fill {
        bot: String,
        seat: Option<Seat>,
    },
    /// Empties a seat, of a built-in or a player.
    Free {
        seat: Seat,
    },
    /// Has those in two seats change places.
    Swap {
        seats: [Seat; 2],
    },
    /// Begins the next game, or has a paused one go on.
    Start,
    /// Asks for the game that ended last where the player is.
    LastGame,
    Rematch,
    Leave,
    /// Asks for the table's cover to play at once.
    Away,
    Back,
    Chat(Speech),
    Who,
    Ladder {
        mode: Option<Mode>,
        /// Only these players, whatever their rank.
        #[serde(skip_serializing_if = "Option::is_none")]
        names: Option<Vec<String>>,
    },
    /// Asks for a code with which another device can get this token.
    Transfer {
        name: String,
        token: String,
    },
    Games {
        name: String,
        token: String,
        #[serde(default)]
        after: u64,
        /// With it, the page has the newest games below this number, newest first.
        #[serde(skip_serializing_if = "Option::is_none")]
        before: Option<u64>,
    },
    /// From a later protocol, or the answer to a turn.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Login {
    pub name: String,
    pub token: Option<String>,
    #[serde(default)]
    pub person: bool,
    #[serde(default)]
    pub skip_forced: bool,
    /// Whether to be sent chat. By default, only a person is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<bool>,
    /// The code of a `transfer` or of `serve --reissue`, instead of a token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The game whose result the client has yet to hear. If it is over, it comes as `missed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<u64>,
}

named_enum! {
    /// When a private table's games begin.
    #[derive(Default)]
    pub enum Start as "start" {
        /// As soon as it is full, and everyone has accepted.
        #[default]
        Full = "full",
        /// At the host's `start`.
        Host = "host",
    }
}

impl Start {
    pub fn is_usual(&self) -> bool {
        *self == Self::Full
    }
}

pub const MAX_CHAT_CHARS: usize = 200;

named_enum! {
    /// A set phrase of chat. Each reader sees it in their own language.
    pub enum Phrase as "phrase" {
        Hello = "hello",
        GoodLuck = "good_luck",
        WellPlayed = "well_played",
        Oops = "oops",
        Thanks = "thanks",
        GoodGame = "good_game",
    }
}

/// A line of chat. It has one of the two fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Speech {
    /// Only at a private table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The name of a set phrase. A later release may add some.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
}

/// An `error` reply that says how the client's own bot failed, so that the transcript has the true reason.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "error")]
pub struct BotFailure {
    pub id: Option<u32>,
    pub reason: Reason,
    pub detail: String,
}
