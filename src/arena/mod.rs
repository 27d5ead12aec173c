//! Many games: who plays which, on which worker, and in what order the results come out.

pub mod conformance;
mod merge;
mod pool;
mod roster;
mod schedule;
mod scoreboard;
mod seating;
mod tables;
mod workers;

pub use merge::merge;
pub use roster::{call_roll, distinct_names};
pub use schedule::{MAX_GAMES, Schedule};
pub use scoreboard::Scoreboard;
pub use seating::match_lineup;
pub use workers::{Batch, Played, play};

use crate::players::{BotSpec, Hosting, RefereeOptions};
use crate::records::transcript::{GivenDeals, RunHeader};

/// A run that is ready to be played.
pub struct Run {
    pub header: RunHeader,
    /// In the order of the header's names.
    pub entrants: Vec<BotSpec>,
    pub schedule: Schedule,
    pub deals: Option<GivenDeals>,
    pub hosting: Hosting,
    pub options: RefereeOptions,
    pub concurrency: usize,
    /// Whether each worker keeps to one core.
    pub pins: bool,
    /// Whether anyone reads the transcript.
    pub wants_text: bool,
}
