//! Games in progress. Each is stepped by an async task, so it holds no thread while it waits for a client.

mod attendance;
mod broadcast;
mod builtins;
mod client_seat;
mod cover;
mod driver;
mod ruling;
mod tally;

pub use builtins::BuiltinRunner;
pub use client_seat::SeatHandle;
pub use driver::{GameSetup, ServerGame};
pub use tally::Tally;
