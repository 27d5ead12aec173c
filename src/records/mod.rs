//! What games leave behind: transcripts, saves, statistics and standings. Numbers, never layout.

pub mod bracket;
mod kept_games;
pub mod league;
mod own_lineups;
mod own_record;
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
pub mod versioned;
mod warning;

pub use kept_games::{
    keep_online_game, kept_games, last_finished_game, only_person, own_seat, plain_name, recorded_seat,
};
pub use own_lineups::{is_own_save, remember_lineup};
pub use own_record::{OwnGame, OwnRecord, PlayerOutcome};
pub use positions::{ListedPosition, read_positions};
pub use recorded_turn::RecordedTurn;
pub use report::report;
pub use results::RunResults;
pub use review::{Accuracy, BotReview, GameSample, Losses, Mistake, PLAYERS_EFFORT, Review, SampleOptions};
pub use save::Save;
pub use save_slot::{SaveSlot, newest_saves, saves_folder};
pub use seed::fresh_seed;
pub use start_position::StartPosition;
pub use summary::{Evidence, Forfeit, Summary};
pub use table_setup::{SeatHolder, TableSetup, builtin_at_level};
pub use warning::{Warning, public_reason};
