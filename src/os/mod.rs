//! The operating system: signals, child processes, locks and limits.

mod child;
pub mod interrupt;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod platform;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use child::{Child, Pipes, Tree, adopt_orphans};
pub use platform::{CAN_MEASURE_MEMORY, peak_memory, pin_to_core, seal_descriptors};
use rustix::process::{Resource, getrlimit, setrlimit};

/// A panic elsewhere must not keep this thread from cleaning up, so a poisoned lock is taken as it is.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Each copy of a bot takes three file descriptors, and the usual soft limit is low.
pub fn raise_file_limit() {
    // Some runtimes close every possible descriptor as they start, so more is not better.
    const ENOUGH: u64 = 10_240;
    let mut limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < ENOUGH) {
        limit.current = Some(limit.maximum.map_or(ENOUGH, |maximum| maximum.min(ENOUGH)));
        // If this is refused, running out is reported when it happens.
        let _ = setrlimit(Resource::Nofile, limit);
    }
}
