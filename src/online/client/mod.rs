//! `join` and `ladder`.

mod guest;
mod keyring;
mod occupant;
mod remote;
mod session;

pub use guest::{Guest, Wish};
pub use occupant::{Bot, Occupant};
pub use remote::{Remote, Security};
