//! Elapsed time, less any that this process spent suspended.

use std::time::{Duration, Instant};

use super::os::thread_cpu_time;

/// In a gap this long between two readings, only the time that the thread was running counts.
const LONG_GAP: Duration = Duration::from_millis(10);
/// The thread's running time takes a system call to read, so it is read no more often than this.
const CPU_TIME_EVERY: Duration = Duration::from_millis(1);

/// For a thread that is busy, and reads it often.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    elapsed: Duration,
    read_at: Instant,
    cpu_time: Duration,
    cpu_time_read_at: Instant,
}

impl Stopwatch {
    pub fn start() -> Self {
        let now = Instant::now();
        Self { elapsed: Duration::ZERO, read_at: now, cpu_time: thread_cpu_time(), cpu_time_read_at: now }
    }

    pub fn restart(&mut self) {
        self.read();
        self.elapsed = Duration::ZERO;
    }

    pub fn read(&mut self) -> Duration {
        let now = Instant::now();
        let mut gap = now - std::mem::replace(&mut self.read_at, now);
        if now - self.cpu_time_read_at >= CPU_TIME_EVERY {
            let cpu_time = thread_cpu_time();
            if gap >= LONG_GAP {
                gap = gap.min(cpu_time.saturating_sub(self.cpu_time));
            }
            self.cpu_time = cpu_time;
            self.cpu_time_read_at = now;
        }
        self.elapsed += gap;
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_counts_only_while_the_thread_runs() {
        let mut stopwatch = Stopwatch::start();
        let start = thread_cpu_time();
        while thread_cpu_time() - start < 2 * LONG_GAP {}
        std::thread::sleep(10 * LONG_GAP);
        let elapsed = stopwatch.read();
        assert!(elapsed >= 2 * LONG_GAP && elapsed <= thread_cpu_time() - start + LONG_GAP, "{elapsed:?}");
    }
}
