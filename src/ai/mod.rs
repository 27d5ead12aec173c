//! The built-in strategies, and the search tools that they share with bots. All work from a turn, never from the
//! real deal.

mod builtin;
mod comparison;
pub mod expert;
pub mod features;
mod grade;
#[cfg(any(all(test, feature = "cli"), feature = "python"))]
pub mod observation;
mod opponents;
pub mod payoffs;
mod play_style;
pub mod policy;
pub mod position;
mod possible_deal;
pub mod reasons;
mod round_so_far;
pub mod sampler;
pub mod simulation;
pub mod solver;

pub use builtin::{Builtin, Shortcut};
pub use grade::{Choice, Graded, MeasuredLoss, Severity, grade, grade_among};
pub use position::PositionError;
pub use possible_deal::{BotRng, MoveError, PossibleDeal};
pub use sampler::{SampleError, Sampler};
pub use solver::{NEVER_STOP, StopCheck};
