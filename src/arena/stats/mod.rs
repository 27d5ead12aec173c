//! Win rates, Elo, ratings and the SPRT, with their intervals.

mod cross_table;
mod elo;
mod entrant;
mod exact;
mod ratings;
mod record;
mod sample;
mod sparse;
mod standings;
#[cfg(test)]
mod tests;
mod verdict;

pub use cross_table::CrossTable;
pub use elo::{ELO_LIMIT, Sprt, SprtVerdict};
pub use entrant::{Entrant, ThinkTime};
pub use ratings::{group_count, groups};
pub use record::{GameRecord, SeatRecord, SideRecord};
#[cfg(feature = "lab")]
pub use sample::Z;
pub use standings::Standings;
pub use verdict::Verdict;
