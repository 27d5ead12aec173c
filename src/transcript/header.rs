//! The `run` line that may open a transcript.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::event::Seed;
use crate::rules::{Mode, Rules};
use crate::text::named_enum;

named_enum! {
    /// Who meets whom.
    pub enum Pairing as "schedule" {
        Match = "match",
    }
}

/// All that decides which games a run plays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "run")]
pub struct RunHeader {
    pub format: u32,
    pub mode: Mode,
    pub rules: Rules,
    pub seed: Seed,
    /// The entrants, in the order they were given.
    pub names: Vec<String>,
    pub schedule: Pairing,
    /// Whether the games of a set share their deals.
    pub duplicate: bool,
    /// A hash of the deals given with `--deals`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deals: Option<String>,
    /// The one game that was played, with `--game`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_game: Option<u64>,
}
