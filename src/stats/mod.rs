//! From games to figures that can be trusted.

mod elo;
mod groups;
mod points;
mod ratings;
mod record;
mod sample;
mod standings;
#[cfg(test)]
mod tests;

pub use elo::{ELO_LIMIT, Sprt, Verdict, elo, score};
pub use groups::{group_count, groups};
pub use ratings::{Rating, cross_table, ratings};
pub use record::GameRecord;
pub use sample::{Z, normal_share_below};
pub use standings::{Standings, Totals};
