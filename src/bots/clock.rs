//! A seat's time in one game.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{Fault, Reason};

/// What `time_ms` says when there is no clock: the largest signed 32-bit integer, which any language can hold.
const UNLIMITED_MS: u32 = i32::MAX as u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    /// `None` for no limit.
    pub per_move: Option<Duration>,
    /// Extra time per game, spent when a move runs over.
    pub bank: Duration,
}

/// A bot's own time for each move, in milliseconds; `null` for no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct MoveTime(pub Option<u64>);

impl MoveTime {
    pub fn limit(self) -> Option<Duration> {
        self.0.map(Duration::from_millis)
    }
}

/// As `--move-time` takes it.
impl fmt::Display for MoveTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit() {
            Some(limit) => humantime::format_duration(limit).fmt(f),
            None => f.write_str("none"),
        }
    }
}

/// How long moves took.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThinkTotals {
    pub moves: u64,
    pub total: Duration,
    pub longest: Duration,
}

impl ThinkTotals {
    pub fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.total += other.total;
        self.longest = self.longest.max(other.longest);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    left: TimeControl,
    time_ms: u32,
    pub thinking: ThinkTotals,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        let mut clock = Self { left: control, time_ms: 0, thinking: ThinkTotals::default() };
        clock.update_time_ms();
        clock
    }

    /// A batch of turns has one move's time, and no bank.
    pub fn for_batch(control: TimeControl) -> Self {
        Self::new(TimeControl { bank: Duration::ZERO, ..control })
    }

    /// With what is left of the bank.
    pub fn control(&self) -> TimeControl {
        self.left
    }

    /// The longest that the next move may take.
    pub fn allowance(&self) -> Option<Duration> {
        self.left.per_move.map(|per_move| per_move.saturating_add(self.left.bank))
    }

    pub fn time_ms(&self) -> u32 {
        self.time_ms
    }

    pub fn charge(&mut self, spent: Duration) {
        self.thinking.add(ThinkTotals { moves: 1, total: spent, longest: spent });
        if let Some(overrun) = self.left.per_move.and_then(|per_move| spent.checked_sub(per_move)) {
            self.left.bank = self.left.bank.saturating_sub(overrun);
            self.update_time_ms();
        }
    }

    /// Charges the whole allowance, and returns the timeout, with `remark` appended to its message.
    pub fn time_out(&mut self, remark: &str) -> Fault {
        let allowance = humantime::format_duration(Duration::from_millis(self.time_ms.into()));
        self.charge(self.allowance().unwrap_or_default());
        Fault::new(Reason::Timeout, format_args!("no reply within {allowance}{remark}"))
    }

    /// The time that a move was allowed, from the `detail` that a transcript has for its timeout.
    pub fn allowance_in(detail: &str) -> Option<Duration> {
        humantime::parse_duration(detail.strip_prefix("no reply within ")?.split(';').next()?).ok()
    }

    fn update_time_ms(&mut self) {
        let millis = self.allowance().map_or(u128::MAX, |allowance| allowance.as_millis());
        self.time_ms = millis.min(UNLIMITED_MS.into()) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_overrun_spends_the_bank() {
        let ms = Duration::from_millis;
        let mut clock = Clock::new(TimeControl { per_move: Some(ms(100)), bank: ms(500) });
        clock.charge(ms(99));
        assert_eq!(clock.time_ms(), 600);
        clock.charge(ms(350));
        assert_eq!(clock.time_ms(), 350);
        assert_eq!(clock.time_out("").detail, "no reply within 350ms");
        assert_eq!((clock.time_ms(), clock.thinking.longest), (100, ms(350)));
    }
}
