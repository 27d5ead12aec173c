//! From games to figures that can be trusted.

mod record;
mod sample;
mod standings;

pub use record::GameRecord;
pub use sample::Z;
pub use standings::{Standings, Totals};
