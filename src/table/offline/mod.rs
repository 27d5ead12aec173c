//! Games on this machine. Nothing here uses the screen or the keyboard.

mod game;
mod table;

pub use game::OfflineGame;
pub use table::OfflineTable;
