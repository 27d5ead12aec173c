//! What `play` and `join` keep: the table's setup, saves, and finished games.

mod kept_games;
mod own_record;
mod save;
mod save_slot;
mod start_position;
mod table_setup;

pub use kept_games::{
    keep_online_game, kept_games, last_finished_game, now_ms, only_person, own_seat, plain_name,
    recorded_seat,
};
pub use own_record::{OwnGame, OwnRecord, PlayerOutcome, own_game, rounds_won, seat_of_name, server_game};
pub use save::{Save, save_copy};
pub use save_slot::{SaveSlot, is_own_save, newest_saves, remember_lineup, saves_folder};
pub use start_position::StartPosition;
pub use table_setup::{SeatHolder, TableSetup, builtin_at_level};
