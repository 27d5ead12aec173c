//! What a server keeps. Accounts and results go straight into SQLite, and tables and moves get there by a journal.

mod database;
mod journal;
mod live;
mod store;

pub use database::{Database, DatabaseError, open_beside_server};
pub use journal::Journal;
pub use live::{Change, LiveGame, StandingTable, json};
pub use store::{Account, Store};
