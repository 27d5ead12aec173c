//! What happens in a game, hidden tiles included. Transcripts, statistics and replays are made from these.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Action, Boneyard, End, Finish, Hands, Illegal, Mode, Moves, Note, PerSeat, Rules, Seat, Seed, Side, Tile,
    TileSet,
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
    Play {
        seat: Seat,
        tile: Tile,
        end: End,
        #[serde(default, deserialize_with = "Note::read", skip_serializing_if = "Option::is_none")]
        note: Option<Note>,
    },
    Draw {
        seat: Seat,
        tile: Tile,
    },
    Pass {
        seat: Seat,
    },
    Forfeit {
        seat: Seat,
        reason: Reason,
        detail: String,
    },
    RoundEnd(RoundEnd),
    GameEnd(GameEnd),
}

impl Event {
    pub fn action(&self) -> Option<Action> {
        match *self {
            Self::Play { seat, tile, end, .. } => Some(Action::Play { seat, tile, end }),
            Self::Draw { seat, tile } => Some(Action::Draw { seat, tile: Some(tile) }),
            Self::Pass { seat } => Some(Action::Pass { seat }),
            _ => None,
        }
    }

    pub fn note(&self) -> Option<&Note> {
        if let Self::Play { note, .. } = self { note.as_ref() } else { None }
    }

    /// The same event. If it is a play, it has this note in place of its own.
    pub fn with_note(&self, note: Option<Note>) -> Self {
        match *self {
            Self::Play { seat, tile, end, .. } => Self::Play { seat, tile, end, note },
            _ => self.clone(),
        }
    }

    /// The event for an action as the referee knows it, a draw's tile included.
    #[inline(always)]
    pub fn of_action(action: Action) -> Self {
        match action {
            Action::Play { seat, tile, end } => Self::Play { seat, tile, end, note: None },
            Action::Draw { seat, tile } => Self::Draw { seat, tile: tile.expect("the referee saw it") },
            Action::Pass { seat } => Self::Pass { seat },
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
    /// Online, for each seat, the `id` of each turn that a built-in played while it covered for the player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<Vec<u32>>,
}

impl GameStart {
    /// A game outside any set, with no seed on record.
    pub fn new(game: u64, mode: Mode, rules: Rules, players: Vec<String>) -> Self {
        Self { format: FORMAT, game, set: None, mode, rules, seed: None, players, covered: Vec::new() }
    }
}

/// A round was dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoundStart {
    pub round: u32,
    pub stake: u32,
    pub opener: Seat,
    #[schemars(with = "Vec<TileSet>")]
    pub hands: Hands,
    /// In draw order; empty outside `draw`.
    #[schemars(with = "Vec<Tile>")]
    pub boneyard: Boneyard,
}

/// A round was won or tied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoundEnd {
    pub result: Finish,
    pub winner: Option<Side>,
    pub seat: Option<Seat>,
    pub points: u32,
    #[schemars(with = "Vec<TileSet>")]
    pub hands: Hands,
    #[schemars(with = "Vec<u32>")]
    pub weights: PerSeat<u32>,
    #[schemars(with = "Vec<u32>")]
    pub streaks: PerSeat<u32>,
}

named_enum! {
    /// Why a game ended.
    #[schemars(rename = "Ending")]
    pub enum GameEndReason as "reason" {
        Streak = "streak",
        Forfeit = "forfeit",
        MaxRounds = "max_rounds",
    }
}

/// The game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GameEnd {
    pub winner: Option<Side>,
    pub reason: GameEndReason,
    /// Rounds started.
    pub rounds: u32,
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
    /// Short, printable and free of folder names, so that it can go in a transcript.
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
