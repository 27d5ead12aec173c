//! Games in progress. Each is stepped by an async task, so it holds no thread while it waits for a client.

mod broadcast;
mod client_seat;
mod driver;
mod setup;

pub use broadcast::Broadcast;
pub use client_seat::SeatHandle;
pub use driver::{BuiltinRunner, ServerGame};
pub use setup::{GameSetup, StoredAnswer};
