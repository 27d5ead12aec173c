//! Hands out a run's sets to its workers, a chunk at a time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sys::lock;

pub struct Queue {
    sets: u64,
    most_undelivered: u64,
    progress: Mutex<Progress>,
    moved: Condvar,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct Progress {
    sets_claimed: u64,
    chunks_claimed: u64,
    chunks_delivered: u64,
}

impl Queue {
    pub fn new(sets: u64, most_undelivered: u64) -> Self {
        Self {
            sets,
            most_undelivered,
            progress: Mutex::default(),
            moved: Condvar::new(),
            is_closed: false.into(),
        }
    }

    /// The next chunk's number and its sets. It waits while too many chunks are undelivered.
    pub fn claim(&self, size: u64) -> Option<(u64, Range<u64>)> {
        let is_too_far_ahead = |progress: &mut Progress| {
            !self.is_closed() && progress.chunks_claimed - progress.chunks_delivered >= self.most_undelivered
        };
        let mut progress = self
            .moved
            .wait_while(lock(&self.progress), is_too_far_ahead)
            .unwrap_or_else(PoisonError::into_inner);
        let sets = progress.sets_claimed..(progress.sets_claimed + size).min(self.sets);
        if self.is_closed() || sets.is_empty() {
            return None;
        }
        progress.sets_claimed = sets.end;
        progress.chunks_claimed += 1;
        Some((progress.chunks_claimed - 1, sets))
    }

    pub fn note_delivery(&self) {
        lock(&self.progress).chunks_delivered += 1;
        self.moved.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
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
