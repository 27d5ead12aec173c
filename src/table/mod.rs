//! What a person sees and does at a table: in the terminal or a browser, offline or online, live or replayed.

// The one client knows a server's messages even in a build that can reach none.
#![cfg_attr(not(feature = "online"), allow(dead_code, unused_imports))]

mod client;
mod drawing;
pub mod lobby;
pub mod narration;
pub mod offline;
#[cfg(feature = "online")]
pub mod online;
pub mod replay;
mod review;
pub mod stored;
pub mod terminal;
#[cfg(feature = "online")]
pub mod web;

pub use review::{PLAYERS_EFFORT, Review};
