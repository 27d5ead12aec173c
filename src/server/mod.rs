//! `serve`: one async task per connection and one per game. Searches and SQLite run on threads of their own.

mod accounts;
mod codes;
mod connection;
mod finished_game;
mod games;
mod listener;
mod lobby;
mod outbox;
mod participant;
mod rate_limiter;
mod requests;
mod settings;
mod state;
mod storage;

pub use accounts::reissue;
pub use listener::serve;
pub use rate_limiter::Limits;
pub use settings::Settings;
