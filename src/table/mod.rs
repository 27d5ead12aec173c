//! What a person sees and does at a table: in the terminal or a browser, offline or online, live or replayed.

mod accuracy;
mod drawing;
mod game_review;
#[cfg(feature = "online")]
pub mod lobby;
pub mod narration;
pub mod offline;
#[cfg(feature = "online")]
pub mod online;
pub mod replay;
pub mod stored;
pub mod terminal;
#[cfg(feature = "online")]
pub mod web;

pub use game_review::{PLAYERS_EFFORT, Review};
