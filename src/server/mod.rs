//! `serve`: one async task per connection and one per game. Searches and SQLite run on threads of their own.

mod accounts;
mod chat;
mod codes;
mod connection;
mod database;
mod finished_game;
mod games;
mod listener;
mod lobby;
mod outbox;
mod participant;
mod private_table;
mod queues;
mod rate_limiter;
mod requests;
mod settings;
mod state;
mod store;

pub use listener::serve;
pub use rate_limiter::Limits;
pub use settings::Settings;
