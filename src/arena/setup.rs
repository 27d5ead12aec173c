//! What the workers of a run share.

use super::Schedule;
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
    /// Whether the workers must write transcripts.
    pub wants_text: bool,
}
