//! `serve`: one async task per connection and one per game. Searches and SQLite run on threads of their own.

mod accounts;
mod chat;
mod codes;
mod connection;
mod database;
mod finished_game;
mod game_task;
mod games;
mod listener;
mod lobby;
mod member;
mod outbox;
mod participant;
mod private_table;
mod queues;
mod rate_limiter;
mod requests;
mod settings;
mod state;
mod store;
mod transfers;

pub use listener::serve;
pub use rate_limiter::Limits;
pub use settings::Settings;
