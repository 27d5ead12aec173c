//! What one seat may know. Every secret is removed here, or was never put in the `PublicState`.

mod events;
mod seat_state;
mod turn;

pub use events::{EventView, SeatEvent, Viewer};
pub use seat_state::SeatState;
pub use turn::{PrivateState, Turn};
