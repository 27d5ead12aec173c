//! The time that a person has left for a move.

use std::time::{Duration, Instant};

const WARNING_TIME: Duration = Duration::from_secs(10);
/// With minutes for a move, a person may have left the screen, and needs longer to come back.
const EARLY_WARNING_TIME: Duration = Duration::from_secs(60);

pub struct TurnClock {
    deadline: Instant,
    /// The time left at each warning that is still to come, the next one last.
    warnings: Vec<Duration>,
}

impl TurnClock {
    pub fn new(start: Instant, allowed: Duration) -> Self {
        let mut warnings = vec![WARNING_TIME.min(allowed / 2)];
        warnings.extend((allowed > 2 * EARLY_WARNING_TIME).then_some(EARLY_WARNING_TIME));
        Self { deadline: start + allowed, warnings }
    }

    /// The time left, once for each warning that is due.
    pub fn take_warning(&mut self, now: Instant) -> Option<Duration> {
        let left = self.deadline.saturating_duration_since(now);
        self.warnings.pop_if(|warning| left <= *warning).map(|_| left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clock_warns_before_it_runs_out() {
        for (allowed, expected) in [(4, &[2][..]), (60, &[10]), (600, &[60, 10])] {
            let start = Instant::now();
            let mut clock = TurnClock::new(start, Duration::from_secs(allowed));
            let warnings =
                (0..=allowed).filter_map(|second| clock.take_warning(start + Duration::from_secs(second)));
            assert_eq!(warnings.map(|left| left.as_secs()).collect::<Vec<_>>(), expected);
        }
    }
}
