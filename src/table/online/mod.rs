//! Reaching an online server, for `join` and `ladder`.

mod address;
mod bot;
mod connection;
mod identity;
mod invitation;
mod queries;
mod table;

pub use address::{Security, Server, ServerAddress};
pub use bot::LocalBot;
pub use identity::Visit;
pub use queries::{begin_transfer, check_table, fetch_games, fetch_ladder};
pub use table::{GameRequest, OnlineTable};
