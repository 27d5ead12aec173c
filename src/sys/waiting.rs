//! Waiting for a mutex, or for something that sends no notice.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A panic elsewhere must not keep this thread from cleaning up, so a poisoned lock is used anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Asks again and again: quickly at first, and then every 5 ms.
pub fn poll_until(mut is_done: impl FnMut() -> bool) {
    let mut pause = Duration::from_micros(50);
    while !is_done() {
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(5));
    }
}
