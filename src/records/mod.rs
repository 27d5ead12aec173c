//! What games leave behind: transcripts, saves, statistics and standings. Numbers, never layout.

mod results;
mod review;
mod save;
mod seed;
pub mod stats;
mod summary;
pub mod transcript;

pub use results::RunResults;
pub use review::Review;
pub use save::{Save, SaveSlot, SeatHolder, TableSetup, last_finished_game};
pub use seed::fresh_seed;
pub use summary::{Evidence, Forfeit, Summary};
