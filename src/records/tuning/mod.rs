//! What `dekabes tune` keeps as it goes, and what it ends with.

mod log;
mod param;
mod result;

pub use log::{StepScores, TuningHeader, TuningLog};
pub use param::{Param, ParamRange};
pub use result::{Bound, Gain, TuningResult};
