//! `join` and `ladder`.

mod address;
mod client;
mod player;
mod session;
mod tokens;

pub use address::{Security, ServerAddress};
pub use client::{GameRequest, OnlineClient};
pub use player::{Bot, LocalPlayer};
