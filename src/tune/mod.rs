//! `dekabes tune`: SPSA, its log, and its result as text and as a page.

mod log;
mod page;
mod param;
mod probe;
mod result;
mod search;
mod spsa;
mod text;
mod trials;

pub use log::TuningLog;
pub use param::ParamRange;
pub use search::{TuningPlan, tune};
