//! What one seat may know. This is the only place where secrets are removed.

mod deduce;
mod events;
mod seat_state;
mod turn;

pub use events::{EventView, SeatEvent, Viewer};
pub use seat_state::SeatState;
pub use turn::{PrivateState, Turn};
