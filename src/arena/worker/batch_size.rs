//! How many turns to send a process at once, so that it answers them all within one move's time.

use std::time::Duration;

/// The time to size batches by when there is no clock.
const WITHOUT_A_CLOCK: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub struct BatchSize {
    turns: usize,
    ceiling: usize,
    /// Half of a move's time, which leaves room for a batch that is slower than the last.
    aim: Duration,
    /// How many answers of one or two turns it has given, and their time without the first, which may be a slow start.
    small_answers: (u32, Duration),
}

impl BatchSize {
    pub fn new(largest: usize, move_time: Option<Duration>) -> Self {
        Self {
            turns: 1,
            ceiling: largest,
            aim: move_time.unwrap_or(WITHOUT_A_CLOCK) / 2,
            small_answers: Default::default(),
        }
    }

    pub fn turns(self) -> usize {
        self.turns
    }

    /// About what it costs to ask it at all.
    pub fn single_turn_time(self) -> Duration {
        let (count, time) = self.small_answers;
        time.checked_div(count.saturating_sub(1)).unwrap_or_default()
    }

    /// The size at most doubles, since a few turns say little of how long others take.
    pub fn note_answer(&mut self, turns: usize, spent: Duration) {
        if let (count @ ..1000, time) = &mut self.small_answers
            && turns <= 2
        {
            *time += spent * (*count).min(1);
            *count += 1;
        }
        let fitting = (turns as f64 * self.aim.div_duration_f64(spent)) as usize;
        let wanted = if spent > self.aim { fitting } else { self.turns.max(fitting.min(2 * turns)) };
        self.turns = wanted.clamp(1, self.ceiling);
    }

    /// For a batch that failed though none of its turns fails alone. No later one is more than half as large.
    pub fn note_too_large(&mut self, turns: usize) {
        self.ceiling = (turns / 2).max(1);
        self.turns = 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first sizes for a bot that takes `millis(turns)`, on a one-second clock.
    fn sizes(mut size: BatchSize, millis: impl Fn(u64) -> u64) -> [usize; 8] {
        [(); 8].map(|()| {
            let turns = size.turns();
            size.note_answer(turns, Duration::from_millis(millis(turns as u64)));
            turns
        })
    }

    #[test]
    fn batches_grow_from_one_to_what_fits_in_half_the_clock() {
        let mut size = BatchSize::new(50, Some(Duration::from_secs(1)));
        assert_eq!(sizes(size, |_| 0), [1, 2, 4, 8, 16, 32, 50, 50]);
        assert_eq!(sizes(size, |_| 200), [1, 2, 4, 8, 16, 32, 50, 50]);
        assert_eq!(sizes(size, |turns| 48 * turns), [1, 2, 4, 8, 10, 10, 10, 10]);
        assert_eq!(sizes(size, |turns| 900 * turns), [1; 8]);
        assert_eq!(sizes(size, |turns| if turns > 4 { 790 } else { 0 }), [1, 2, 4, 8, 5, 3, 6, 3]);
        size.note_too_large(13);
        assert_eq!(sizes(size, |_| 0), [1, 2, 4, 6, 6, 6, 6, 6]);
    }
}
