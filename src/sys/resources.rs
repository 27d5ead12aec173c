//! Cores and file descriptors.

use rustix::process::{Resource, getrlimit, setrlimit};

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
