//! Ctrl-C, SIGTERM and a closed console set a flag that every long wait checks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub use super::stop_flag::is_requested;
use super::{Error, Result, os, poll_until, stop_flag};

static TIME_IS_UP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[inline]
pub fn check() -> Result<()> {
    if stop_flag::is_requested() { Err(Error::Interrupted) } else { Ok(()) }
}

/// Sleeps for `time`, unless an interrupt comes first.
pub fn wait(time: Duration) -> Result<()> {
    let start = Instant::now();
    poll_until(|| stop_flag::is_requested() || start.elapsed() >= time);
    check()
}

/// Whether our parent has said that time is up, since [`watch_for_time_up`].
pub fn is_time_up() -> bool {
    TIME_IS_UP.load(Ordering::Relaxed)
}

/// For a child process. Its parent says so with `ProcessTree::say_time_is_up`.
pub fn watch_for_time_up() -> Result<()> {
    let watched = os::watch_for_time_up(Arc::clone(&TIME_IS_UP));
    watched.map_err(|cause| Error::host("watch for the referee's signal", &cause))
}

/// From now on, an interrupt sets the flag, and ends the process only if that has no effect.
pub fn watch() -> Result<()> {
    os::watch_for_interrupts().map_err(|cause| Error::host("watch for Ctrl-C", &cause))
}
