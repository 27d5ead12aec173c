//! Taking a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere must not keep this thread from cleaning up, so a poisoned lock is used anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
