//! The messages between an online server and its clients. During a game they also exchange those of the bot protocol.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::{Mode, Reason, Rules, Seat, SeatEvent, Turn};
use crate::protocol::{TurnMessage, write_line};
use crate::text::named_enum;

/// Any line from a server.
pub enum ServerMessage {
    Turn(Box<Turn<'static>>),
    Event(SeatEvent),
    Notice(Notice),
}

#[derive(Debug, thiserror::Error)]
#[error("the server sent a bad turn: {0}")]
pub struct BadTurn(String);

impl ServerMessage {
    /// A line that this release does not understand is [`Notice::Other`], unless it is a turn, which needs an answer.
    pub fn parse(line: &[u8]) -> Result<Self, BadTurn> {
        let message: Value = serde_json::from_slice(line).unwrap_or_default();
        if message["type"] == "turn" {
            let turn = TurnMessage::parse(line).map_err(|problem| BadTurn(problem.to_string()))?;
            return Ok(Self::Turn(Box::new(turn)));
        }
        Ok(match SeatEvent::deserialize(&message) {
            Ok(event) => Self::Event(event),
            Err(_) => Self::Notice(Notice::deserialize(message).unwrap_or(Notice::Other)),
        })
    }
}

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
    /// The code of a `transfer`, instead of a token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

/// What a server sends besides turns and events.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    Hello {
        protocol: u32,
        /// The server's id. Two servers on one host have different ids, and separate accounts.
        server: String,
        /// The same at every server.
        features: Vec<String>,
        /// When it started, since the Unix epoch. A new value tells a client that it has been restarted.
        started_ms: u64,
    },
    Welcome(Box<Welcome>),
    Queued {
        mode: Mode,
        waiting: usize,
    },
    #[serde(rename = "table")]
    PrivateTable(TableState),
    /// Another player in the game has lost or regained their connection.
    Presence {
        seat: Seat,
        connected: bool,
    },
    /// A built-in has begun or stopped playing for this seat.
    Cover {
        seat: Seat,
        covered: bool,
    },
    Chat {
        from: String,
        #[serde(flatten)]
        speech: Speech,
    },
    Who {
        /// At most 200 of those who are `online`, people first.
        players: Vec<OnlinePlayer>,
        online: usize,
        queues: Vec<QueueLength>,
    },
    Transfer {
        code: String,
        valid_ms: u64,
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
        /// What the game did to `standing`'s rating.
        #[serde(skip_serializing_if = "Option::is_none")]
        rating_change: Option<f64>,
        /// At a private table, each side's wins since these players sat down.
        #[serde(skip_serializing_if = "Option::is_none")]
        tally: Option<Vec<u32>>,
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

impl Notice {
    pub fn hello(server: String, started_ms: u64) -> Self {
        // Protocol 1 lets a client leave out the requests that these name, unless it finds them here.
        let features = ["chat", "clock", "cover", "transfer", "who"].map(String::from).to_vec();
        Self::Hello { protocol: 1, server, features, started_ms }
    }
}

/// The answer to a login.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    pub name: String,
    /// Only for a new account, or in return for a `code`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    pub place: Place,
    pub grace_ms: u64,
    /// The time for a move at a public table.
    pub move_ms: u64,
    /// A game that ended while the player was away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missed: Option<StoredGame>,
    /// The number of a private game that was stopped because everyone had left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abandoned: Option<u64>,
    /// The private table that the player is at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableState>,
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

named_enum! {
    /// Where a player is after logging in.
    #[derive(Default)]
    pub enum Place as "place" {
        #[default]
        Lobby = "lobby",
        PrivateTable = "table",
        Game = "game",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TableState {
    pub code: String,
    pub mode: Mode,
    pub rules: Rules,
    pub seats: Vec<Option<String>>,
    /// The players who have not yet asked for a rematch.
    pub undecided: Vec<String>,
    /// Those who have lost their connection.
    pub gone: Vec<String>,
    pub host: String,
    /// The longest that a move may take. With no clock, it is the server's limit.
    pub move_ms: u64,
    /// False if the host chose to have none.
    pub clock: bool,
    pub cover: bool,
}

impl TableState {
    pub fn has_room(&self) -> bool {
        self.seats.contains(&None)
    }

    /// Those who had a seat `before`, and have none now.
    pub fn leavers_since(&self, before: &Self) -> Vec<String> {
        before.seats.iter().filter(|name| !self.seats.contains(name)).flatten().cloned().collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OnlinePlayer {
    pub name: String,
    pub bot: bool,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct QueueLength {
    pub mode: Mode,
    pub waiting: usize,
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
    /// The kind of error, for programs to act on. A later release may add codes.
    #[schemars(with = "String")]
    pub code: RefusalCode,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    BadRequest,
    BadName,
    NameTaken,
    WrongCode,
    SeatTaken,
    InGame,
    Abandoned,
    TooFast,
    ClockTooLong,
    ServerFailed,
    Limit,
    Idle,
    Replaced,
    /// From a later release.
    #[serde(untagged)]
    Unknown(String),
}

impl RefusalCode {
    pub fn because(self, detail: impl ToString) -> Refusal {
        Refusal { code: self, detail: detail.to_string() }
    }
}

impl Refusal {
    pub fn bad_request(detail: impl ToString) -> Self {
        RefusalCode::BadRequest.because(detail)
    }

    pub fn server_failed(detail: impl ToString) -> Self {
        RefusalCode::ServerFailed.because(detail)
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

pub fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::new();
    write_line(&mut line, message);
    line
}

#[derive(Debug, thiserror::Error)]
#[error("a name is 1 to 24 Latin letters, digits, `_`, `-` and `.`, and starts with a letter or digit")]
pub struct BadName;

impl From<BadName> for Refusal {
    fn from(error: BadName) -> Self {
        RefusalCode::BadName.because(error)
    }
}

/// The name without its letter case. Names with the same key are the same account.
pub fn name_key(name: &str) -> Result<String, BadName> {
    // Latin letters only, so that nobody can imitate a name with look-alike letters from another alphabet.
    let is_allowed = |c: char| {
        c.is_ascii_alphanumeric() || "_-.".contains(c) || (('À'..='ž').contains(&c) && c.is_alphabetic())
    };
    if name.chars().count() > 24 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed)
    {
        return Err(BadName);
    }
    Ok(name.to_uppercase().to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_parses_whether_or_not_its_code_is_known() {
        for (name, code) in
            [("in_game", RefusalCode::InGame), ("new", RefusalCode::Unknown("new".to_owned()))]
        {
            let line = format!(r#"{{"detail":"","code":"{name}","type":"error"}}"#);
            let parsed = ServerMessage::parse(line.as_bytes());
            assert!(matches!(parsed, Ok(ServerMessage::Notice(Notice::Error(it))) if it.code == code));
        }
    }
}
