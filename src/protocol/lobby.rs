//! The lobby's messages. At a table, the lines are those of the bot protocol.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{Mode, Reason, Rules, Seat};
use crate::text::named_enum;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Ready(Login),
    Queue {
        mode: Mode,
    },
    Host {
        mode: Mode,
        /// As for `--rule`.
        #[serde(default)]
        rules: Vec<String>,
        seat: Option<Seat>,
    },
    Join {
        code: String,
        seat: Option<Seat>,
        partner: Option<String>,
    },
    Fill {
        bot: String,
        seat: Option<Seat>,
    },
    Rematch,
    Leave,
    Ladder {
        mode: Option<Mode>,
    },
    Games {
        name: String,
        token: String,
        #[serde(default)]
        after: u64,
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
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    Hello {
        protocol: u32,
        /// Tells this server's accounts from those of another at the same host.
        server: String,
    },
    Welcome {
        name: String,
        /// Only for a new account.
        #[serde(skip_serializing_if = "Option::is_none")]
        token: Option<String>,
        place: Place,
        grace_ms: u64,
        /// A game that ended while the player was away.
        #[serde(skip_serializing_if = "Option::is_none")]
        missed: Option<StoredGame>,
    },
    Queued {
        mode: Mode,
        waiting: usize,
    },
    Table {
        code: String,
        mode: Mode,
        rules: Rules,
        seats: Vec<Option<String>>,
        /// Those who have not yet asked for a rematch.
        undecided: Vec<String>,
    },
    /// Another player in the game has lost or regained their connection.
    Presence {
        seat: Seat,
        connected: bool,
    },
    Rejected {
        id: u32,
        detail: String,
    },
    Result {
        game: u64,
        /// Absent at a private table.
        #[serde(skip_serializing_if = "Option::is_none")]
        standing: Option<Standing>,
        transcript: String,
    },
    Ladder {
        standings: Vec<Standing>,
    },
    Games {
        games: Vec<StoredGame>,
    },
    Ping,
    Error(Refusal),
    /// From a later protocol, or a turn or an event.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

named_enum! {
    /// Where a player is on arriving.
    pub enum Place as "place" {
        Lobby = "lobby",
        Table = "table",
        Game = "game",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    pub mode: Mode,
    pub name: String,
    pub bot: bool,
    pub rating: f64,
    /// One standard deviation.
    pub uncertainty: f64,
    pub games: u32,
    pub wins: u32,
    pub dekabes: u32,
    pub best_streak: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StoredGame {
    pub game: u64,
    pub transcript: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Refusal {
    /// For programs. There may be more in a later release.
    pub code: String,
    pub detail: String,
}

impl Refusal {
    pub const IN_GAME: &str = "in_game";
    pub const LIMIT: &str = "limit";
    pub const IDLE: &str = "idle";
    pub const REPLACED: &str = "replaced";
    pub const WRONG_CODE: &str = "wrong_code";
    pub const SERVER_FAILED: &str = "server_failed";

    pub fn new(code: &str, detail: impl ToString) -> Self {
        Self { code: code.to_owned(), detail: detail.to_string() }
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new("bad_request", detail)
    }
}

/// An `error` reply that says how the client's own bot failed, so that the transcript has the true reason.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "error")]
pub struct BotFailure {
    pub id: Option<u32>,
    pub reason: Reason,
    pub detail: String,
}

pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::new();
    crate::protocol::write_line(&mut line, message);
    line
}

/// What makes two names the same account, if `name` is allowed at all.
pub fn name_key(name: &str) -> Result<String, String> {
    // Latin letters only, so that no name can pass for another in a different alphabet.
    let is_allowed = |c: char| {
        c.is_ascii_alphanumeric() || "_-.".contains(c) || (('À'..='ž').contains(&c) && c.is_alphabetic())
    };
    if name.chars().count() > 24 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed)
    {
        return Err(
            "a name is 1 to 24 Latin letters, digits, `_`, `-` and `.`, and starts with a letter or digit"
                .to_owned(),
        );
    }
    Ok(name.to_uppercase().to_lowercase())
}
