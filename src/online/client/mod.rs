//! `join` and `ladder`.

mod guest;
mod remote;
mod session;

pub use guest::{Guest, Occupant, Wish};
pub use remote::{Remote, Security};
