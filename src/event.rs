//! What happened, in full. Transcripts, statistics and replays are all folds over these events.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::{
    Action, End, GameEnd, Illegal, Mode, Moves, RoundEnd, RoundStart, Rules, Seat, Step, Tile,
};
use crate::text::{named_enum, shortened, without_folders};

/// The version of the transcript format that we write, and the newest that we read.
pub const FORMAT: u32 = 1;

/// One line of a transcript.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    GameStart(Box<GameStart>),
    RoundStart(RoundStart),
    Play { seat: Seat, tile: Tile, end: End },
    Draw { seat: Seat, tile: Tile },
    Pass { seat: Seat },
    Forfeit { seat: Seat, reason: Reason, detail: String },
    RoundEnd(RoundEnd),
    GameEnd(GameEnd),
}

impl Event {
    pub fn action(&self) -> Option<Action> {
        match *self {
            Self::Play { seat, tile, end } => Some(Action::Play { seat, tile, end }),
            Self::Draw { seat, tile } => Some(Action::Draw { seat, tile: Some(tile) }),
            Self::Pass { seat } => Some(Action::Pass { seat }),
            _ => None,
        }
    }

    /// The event for an action as the referee knows it, a draw's tile included.
    #[inline(always)]
    pub fn of_action(action: Action) -> Self {
        match action {
            Action::Play { seat, tile, end } => Self::Play { seat, tile, end },
            Action::Draw { seat, tile } => Self::Draw { seat, tile: tile.expect("the referee saw it") },
            Action::Pass { seat } => Self::Pass { seat },
        }
    }
}

impl From<Step> for Event {
    #[inline(always)]
    fn from(step: Step) -> Self {
        match step {
            Step::DrawOrPass(action) => Self::of_action(action),
            Step::RoundEnd(end) => Self::RoundEnd(end),
            Step::GameEnd(end) => Self::GameEnd(end),
        }
    }
}

/// A game begins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GameStart {
    pub format: u32,
    pub game: u64,
    /// Games of one set share their deals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<u64>,
    pub mode: Mode,
    pub rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    /// One name per seat.
    pub players: Vec<String>,
}

/// A run's seed. It is a string in JSON, because JavaScript and jq round big integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Seed(pub u64);

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().parse();
        number.map(Self).map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> Self {
        seed.to_string()
    }
}

impl TryFrom<String> for Seed {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

named_enum! {
    /// Why a seat forfeited.
    pub enum Reason as "reason" {
        IllegalMove = "illegal_move",
        BadReply = "bad_reply",
        Timeout = "timeout",
        Crash = "crash",
        ScriptError = "script_error",
        Resigned = "resigned",
        Disconnect = "disconnect",
    }
}

/// What a player did to lose by forfeit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub reason: Reason,
    /// Short, printable and free of folder names, so that it can stand in a transcript.
    pub detail: String,
}

impl Fault {
    pub fn new(reason: Reason, detail: impl fmt::Display) -> Self {
        Self { reason, detail: shortened(&without_folders(&detail.to_string()), 400) }
    }

    pub fn illegal(rule: Illegal, legal: Moves) -> Self {
        let reason = match rule {
            // The move may well be legal; the reply does not say what it is.
            Illegal::WhichEnd(_) => Reason::BadReply,
            _ => Reason::IllegalMove,
        };
        Self::new(reason, format_args!("{rule}; legal: {legal}"))
    }

    pub fn resigned() -> Self {
        Self::new(Reason::Resigned, "resigned")
    }
}
