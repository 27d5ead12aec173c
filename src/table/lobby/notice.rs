//! What a server sends besides turns and events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::refusal::Refusal;
use super::request::{Speech, Start};
use crate::game::{Mode, Rules, Seat};
use crate::text::named_enum;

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
        /// The address of its page, if it has one. `{host}` stands for the name by which the client reached it.
        #[serde(skip_serializing_if = "Option::is_none")]
        page: Option<String>,
    },
    Welcome(Box<Welcome>),
    Queued {
        mode: Mode,
        waiting: usize,
    },
    #[serde(rename = "table")]
    PrivateTable(TableState),
    Peek {
        /// As the server spells it.
        code: String,
        mode: Mode,
        has_room: bool,
    },
    LastGame {
        game: Option<StoredGame>,
    },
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
    /// Everyone had left the game, so it waits for those who are still gone, or for a player's `start`.
    Paused {
        paused: bool,
    },
    Chat {
        from: String,
        #[serde(flatten)]
        speech: Speech,
        /// For a line from before this connection came to the table: its number there, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        past: Option<u64>,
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
    pub fn hello(server: String, started_ms: u64, page: Option<String>) -> Self {
        // Protocol 1 lets a client leave out the requests that these name, unless it finds them here.
        let features = ["chat", "clock", "cover", "transfer", "who"].map(String::from).to_vec();
        Self::Hello { protocol: 1, server, features, started_ms, page }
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
    #[serde(default, skip_serializing_if = "Start::is_usual")]
    pub start: Start,
    /// Whether a game is in progress.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub playing: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watchers: Vec<String>,
    /// Each side's wins, if these players have finished a game in these seats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tally: Option<Vec<u32>>,
    /// The number of the game that ended last here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_game: Option<u64>,
}

impl TableState {
    pub fn has_room(&self) -> bool {
        self.seats.contains(&None)
    }

    /// Whether all that the next game needs is the `start` of its host.
    pub fn waits_for_host(&self) -> bool {
        let is_accepted = self.undecided.iter().all(|name| *name == self.host);
        let can_all_play = self.cover || self.gone.is_empty();
        self.start == Start::Host && !self.playing && !self.has_room() && is_accepted && can_all_play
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
    /// In seconds since the Unix epoch.
    #[serde(default)]
    pub finished_at: u64,
}
