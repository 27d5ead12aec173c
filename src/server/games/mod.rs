//! Games in progress. Each is stepped by an async task, so it holds no thread while it waits for a client.

mod broadcast;
mod builtins;
mod client_seat;
mod driver;
mod ruling;

pub use builtins::BuiltinRunner;
pub use client_seat::SeatHandle;
pub use driver::{GameSetup, ServerGame};
