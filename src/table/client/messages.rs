//! What a table tells a client, and what a person can do there.

use std::path::PathBuf;
use std::time::Duration;

use crate::game::{Attempt, Move, PerSeat, SeatEvent, Turn};
use crate::sys::{Error, Result};
use crate::table::lobby::{Notice, Request, ServerMessage};
use crate::table::narration::EndNames;

/// Where games are played: on this machine, or at a server.
pub trait Table {
    /// What has happened next. It is empty while the table waits for the person, or for its server.
    fn next(&mut self) -> Vec<Message>;

    /// Carries out what the client has allowed, and returns what comes of it at once.
    fn act(&mut self, action: Action) -> Vec<Message>;

    /// Gives the person this long to read the last event.
    fn pause(&mut self, time: Duration);
}

pub enum Action {
    Play(Attempt),
    Resign,
    Undo,
    /// Plays a round on from this position, in a game that does not count.
    Retry(Box<Turn<'static>>),
    NextDeal,
    AnotherGame,
    /// Takes the seat from the last person at a shared screen, or back from a built-in.
    TakeSeat,
    Save(PathBuf),
    Leave,
    Lobby(Request),
    ListQueues,
    /// Gets a code for using the name on a second device.
    Transfer,
}

pub enum Message {
    Event(SeatEvent),
    /// An event from before the person took the seat.
    Past(SeatEvent),
    /// What no event tells of a game under way. It follows the game's start.
    Background {
        /// Those of the position that the game started from.
        streaks: Option<PerSeat<u32>>,
        /// The person's plays, each with the turn that it answered.
        choices: Vec<(Turn<'static>, Move)>,
    },
    /// It follows the last `Past` event.
    CaughtUp,
    Turn(Box<Turn<'static>>),
    Notice(Notice),
    /// The table waits for [`Action::NextDeal`].
    BetweenRounds,
    /// The table waits for this person to [`Action::TakeSeat`].
    HandOver {
        name: String,
    },
    /// The last play is taken back. The game so far follows.
    Undone,
    /// An offline game is over. The reports tell what went wrong with its bots.
    Finished {
        reports: Vec<String>,
    },
    Kept(KeptAt),
    NotSaved(Error),
    /// The table waits for [`Action::AnotherGame`].
    OfferOfAnotherGame {
        is_rematch: bool,
    },
    /// The table of an [`Action::Retry`].
    Retry(Box<dyn Table>),
    /// The table is trying to get it back, and will then send any open turn again.
    ConnectionLost,
    /// A sentence for the person.
    Note(String),
    /// A line that they may copy, so it must not be wrapped.
    Verbatim(String),
    /// Nothing follows.
    Closed(Result<()>),
}

/// Where a finished game is.
pub struct KeptAt {
    pub file: PathBuf,
    /// A game that started from a position has no transcript.
    pub is_transcript: bool,
}

impl From<ServerMessage> for Message {
    fn from(message: ServerMessage) -> Self {
        match message {
            ServerMessage::Event(event) => Self::Event(event),
            ServerMessage::Turn(turn) => Self::Turn(turn),
            ServerMessage::Notice(notice) => Self::Notice(notice),
        }
    }
}

/// What draws the client. A page has buttons and keeps things in view, so a few sentences differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Terminal,
    Page,
}

impl Screen {
    pub fn end_names(self) -> EndNames {
        match self {
            Self::Terminal => EndNames::LeftAndRight,
            Self::Page => EndNames::Numbers,
        }
    }

    /// The id of a sentence that the two word differently.
    pub fn either(self, in_terminal: &'static str, on_page: &'static str) -> &'static str {
        match self {
            Self::Terminal => in_terminal,
            Self::Page => on_page,
        }
    }
}
