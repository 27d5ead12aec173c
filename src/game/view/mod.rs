//! What one seat may know. This is the only place where secrets are removed.

mod deduce;
mod events;
mod turn;

pub use events::SeatEvent;
pub use turn::{PrivateState, Turn};
