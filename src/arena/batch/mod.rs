//! Many games in flight on one worker, so that a copy of a bot can be asked several turns at once.

mod copy;
mod flight;
mod game;
mod sets;
mod size;

pub use flight::Flight;
pub use game::GameObserver;
pub use sets::SetsInFlight;
pub use size::BatchSize;
