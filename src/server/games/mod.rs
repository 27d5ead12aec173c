//! Games in progress. Each is stepped by an async task, so it holds no thread while it waits for a client.

mod broadcast;
mod client_seat;
mod driver;

pub use client_seat::SeatHandle;
pub use driver::{BuiltinRunner, GameSetup, ServerGame, Tally};
