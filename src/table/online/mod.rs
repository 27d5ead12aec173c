//! The client of an online server, for `join` and `ladder`.

mod address;
mod bot;
mod chat;
mod client;
mod connection;
mod current_game;
mod game_request;
mod inbox;
mod last_visit;
mod lobby_commands;
mod lobby_text;
mod network;
mod person;
mod player;
mod queries;
mod results;
mod seating;
mod tokens;
mod turn_clock;

pub use address::{Security, Server, ServerAddress};
pub use bot::LocalBot;
pub use chat::said;
pub use client::OnlineClient;
pub use game_request::GameRequest;
pub use last_visit::Visit;
pub use lobby_text::{ladder_text, refusal_sentence};
pub use player::LocalPlayer;
pub use queries::{begin_transfer, fetch_games, fetch_ladder};
pub use results::{missed_game_text, own_game, rating_text, tally_text};
pub use seating::{clock_text, seated_name};
