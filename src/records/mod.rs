//! What games leave behind: transcripts, saves, statistics and standings. Numbers, never layout.

pub mod bracket;
pub mod league;
mod positions;
mod recorded_turn;
mod repeats;
mod report;
mod results;
mod review;
mod save;
mod save_slot;
mod seed;
mod start_position;
pub mod stats;
mod summary;
mod table_setup;
pub mod transcript;
pub mod tuning;
mod versioned;
mod warning;

pub use positions::{ListedPosition, read_positions};
pub use recorded_turn::RecordedTurn;
pub use report::report;
pub use results::RunResults;
pub use review::{BotReview, GameSample, Losses, Mistake, Review, SampleOptions, only_person};
pub use save::Save;
pub use save_slot::{SaveSlot, last_finished_game, newest_saves};
pub use seed::fresh_seed;
pub use start_position::StartPosition;
pub use summary::{Evidence, Forfeit, Summary};
pub use table_setup::{SeatHolder, TableSetup};
pub use warning::{Warning, public_reason};
