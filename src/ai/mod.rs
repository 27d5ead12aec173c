//! The built-in strategies. They see a turn, never the real deal, and keep no state.

mod builtin;
pub mod comparison;
pub mod expert;
pub mod features;
mod grade;
mod opponents;
pub mod payoffs;
pub mod policy;
pub mod sampler;
pub mod solver;
mod stop;
pub mod world;

pub use builtin::Builtin;
pub use grade::{Choice, Graded, grade};
pub use stop::{NEVER_STOP, StopCheck};
