//! Files of games: writing them, and reading them back under the rules.

mod checker;
mod deals;
mod header;
mod log;
mod reader;
mod recorded;
mod recorded_turn;
mod resume;

pub use checker::Checker;
pub use deals::GivenDeals;
pub use header::{Pairing, RunHeader, Shard};
pub use log::Log;
pub use reader::Transcript;
pub use recorded::{RecordedGame, check_round};
pub use recorded_turn::{RecordedTurn, plays_in};
pub use resume::ResumableLog;
