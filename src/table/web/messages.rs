//! What the page is sent besides the lobby's own messages. `typescript.rs` makes its types from these.

use serde::{Deserialize, Serialize};

use crate::game::{End, Mode, Move, Side, Tile};
use crate::language::Language;
use crate::table::drawing::Scene;
use crate::table::narration::Lesson;

/// The field `shown` of an event.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct EventShown {
    /// The caption. The first line is the most important.
    pub lines: Vec<String>,
    /// What a screen reader is told, which includes the hands that the page draws.
    pub spoken: String,
    /// Whether it happened before the page connected.
    pub past: bool,
    /// The table after it. A game's start has none.
    pub scene: Option<Scene>,
    /// At a game's start, its rules.
    pub rules: Vec<String>,
    /// At a round's end, its row of the score sheet.
    pub sheet_row: Option<String>,
    pub tips: Vec<Tip>,
}

/// The page shows each lesson's once.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Tip {
    pub lesson: Lesson,
    pub text: String,
}

/// The field `shown` of a turn.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TurnShown {
    pub scene: Scene,
    pub choices: Vec<Choice>,
    /// The rest of the hand.
    pub misfits: Vec<Misfit>,
    pub tips: Vec<Tip>,
}

/// A tile that cannot be played.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Misfit {
    pub tile: Tile,
    pub why: String,
}

/// A tile that can be played.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Choice {
    pub tile: Tile,
    pub ends: Vec<End>,
    /// Whether the player must be asked for the end.
    pub end_matters: bool,
}

/// The field `shown` of a notice.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NoticeShown {
    pub lines: Vec<String>,
    /// A private table's.
    pub rules: Vec<String>,
    /// A private table's.
    pub seats: Vec<RoomSeat>,
    /// Why a private table's host cannot start a game yet.
    pub missing: Option<String>,
    pub games: Vec<PastGame>,
    /// A last game's: the end of each round, any forfeit, and its own end.
    pub endings: Vec<EventShown>,
}

impl NoticeShown {
    pub fn saying(lines: Vec<String>) -> Self {
        Self { lines, ..Self::default() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RoomSeat {
    /// Null while the seat is free.
    pub name: Option<String>,
    pub is_built_in: bool,
    pub side: Side,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PastGame {
    pub game: u64,
    pub mode: Mode,
    pub sides: String,
    pub outcome: String,
    pub rounds_won: String,
    /// In seconds since the Unix epoch.
    pub finished_at: u64,
    /// The game as the replay page reads it, in JSON.
    pub replay: String,
}

/// What only `play --web` sends.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum LocalNotice {
    /// How long a move is shown, if `--pace` says.
    Pace {
        pace_ms: u64,
    },
    /// It comes before each turn.
    Coach {
        can_undo: bool,
    },
    /// Another person must take the device.
    HandOver {
        name: String,
    },
    Hint {
        /// That of the turn.
        id: u32,
        #[serde(rename = "move")]
        best: Option<Move>,
        shown: NoticeShown,
    },
    Review {
        summary: String,
        mistakes: Vec<Mistake>,
        others: Vec<String>,
    },
    Result {
        shown: NoticeShown,
    },
    Notice {
        shown: NoticeShown,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Mistake {
    pub title: String,
    pub advice: String,
    pub scene: Scene,
    pub played: Move,
    pub best: Move,
}

/// What `play --web` takes besides a move.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum LocalRequest {
    /// `token` is the key in the page's address.
    Ready {
        token: String,
        lang: Language,
    },
    Resign,
    Hint,
    Undo,
    Review,
    TakeSeat,
    Rematch,
}
