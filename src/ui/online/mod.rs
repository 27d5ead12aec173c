//! The client of an online server, for `join` and `ladder`.

mod address;
mod bot;
mod client;
mod connection;
mod current_game;
mod move_prompt;
mod network;
mod outcome;
mod player;
mod queries;
mod seating;
mod tokens;

pub use address::{Security, ServerAddress};
pub use bot::LocalBot;
pub use client::{GameRequest, OnlineClient};
pub use player::LocalPlayer;
pub use queries::{fetch_games, fetch_ladder};
