//! The clocks and limits that bots run under.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::TimeControl;

/// A time of `None` is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub move_ms: Option<u64>,
    pub bank_ms: u64,
    pub start_ms: Option<u64>,
    pub build_ms: Option<u64>,
    /// `None` for the default, which limits only scripts.
    pub memory_bytes: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_ms: Some(1000),
            bank_ms: 0,
            start_ms: Some(10_000),
            build_ms: Some(300_000),
            memory_bytes: None,
        }
    }
}

impl Limits {
    pub fn time_control(&self) -> TimeControl {
        TimeControl {
            per_move: self.move_ms.map(Duration::from_millis),
            bank: Duration::from_millis(self.bank_ms),
        }
    }
}
