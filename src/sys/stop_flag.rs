//! Whether the user has asked this process to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long an orderly stop may take before the process exits anyway.
const STOP_TIMEOUT: Duration = Duration::from_millis(800);

static REQUESTED: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// It returns only if the process has not stopped by itself in time.
pub fn request_and_wait() {
    REQUESTED.store(true, Ordering::Relaxed);
    std::thread::sleep(STOP_TIMEOUT);
}
