//! Hands out a run's sets to its workers, a few at a time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sys::lock;

pub struct Queue {
    sets: u64,
    /// No set is handed out while this many bytes of games wait for an earlier, slower one.
    most_waiting_bytes: usize,
    progress: Mutex<Progress>,
    moved: Condvar,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct Progress {
    sets_claimed: u64,
    waiting_bytes: usize,
}

impl Queue {
    pub fn new(sets: u64, most_waiting_bytes: usize) -> Self {
        Self {
            sets,
            most_waiting_bytes,
            progress: Mutex::default(),
            moved: Condvar::new(),
            is_closed: false.into(),
        }
    }

    /// The next sets. `size` says how many, given the first. It waits while too many games are undelivered.
    pub fn claim(&self, size: impl FnOnce(u64) -> u64) -> Option<Range<u64>> {
        let must_wait = |progress: &mut Progress| !self.is_closed() && self.is_full(progress);
        let progress = self.moved.wait_while(lock(&self.progress), must_wait);
        self.take(&mut progress.unwrap_or_else(PoisonError::into_inner), size)
    }

    /// As [`Queue::claim`], but it never waits.
    pub fn try_claim(&self, size: impl FnOnce(u64) -> u64) -> Option<Range<u64>> {
        self.take(&mut lock(&self.progress), size)
    }

    pub fn note_waiting(&self, bytes: usize) {
        lock(&self.progress).waiting_bytes += bytes;
    }

    pub fn note_delivered(&self, bytes: usize) {
        lock(&self.progress).waiting_bytes -= bytes;
        self.moved.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    fn is_full(&self, progress: &Progress) -> bool {
        progress.waiting_bytes >= self.most_waiting_bytes
    }

    fn take(&self, progress: &mut Progress, size: impl FnOnce(u64) -> u64) -> Option<Range<u64>> {
        let first = progress.sets_claimed;
        if self.is_closed() || self.is_full(progress) || first == self.sets {
            return None;
        }
        progress.sets_claimed = (first + size(first)).min(self.sets);
        Some(first..progress.sets_claimed).filter(|sets| !sets.is_empty())
    }
}

/// Closes the queue when dropped, so that no worker waits for a delivery that will never come.
pub struct CloseOnDrop<'a>(pub &'a Queue);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        let _progress = lock(&self.0.progress);
        self.0.is_closed.store(true, Ordering::Relaxed);
        self.0.moved.notify_all();
    }
}
