//! Ctrl-C and SIGTERM set a flag that every long wait checks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGURG, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::{Error, Result, poll_until};

/// How long an orderly stop may take before the process exits anyway.
const STOP_TIMEOUT: Duration = Duration::from_millis(800);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static TIME_IS_UP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[inline]
pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

#[inline]
pub fn check() -> Result<()> {
    if is_requested() { Err(Error::Interrupted) } else { Ok(()) }
}

/// Sleeps for `time`, unless an interrupt comes first.
pub fn wait(time: Duration) -> Result<()> {
    let start = Instant::now();
    poll_until(|| is_requested() || start.elapsed() >= time);
    check()
}

/// Whether our parent has said that time is up, since [`watch_for_time_up`].
pub fn is_time_up() -> bool {
    TIME_IS_UP.load(Ordering::Relaxed)
}

/// For a child process. Its parent says so with `ProcessTree::say_time_is_up`.
pub fn watch_for_time_up() -> Result<()> {
    let watched = signal_hook::flag::register(SIGURG, Arc::clone(&TIME_IS_UP));
    watched.map(drop).map_err(|cause| Error::host("watch for the referee's signal", &cause))
}

/// Starts the thread that handles the signals.
pub fn watch() -> Result<()> {
    let failed = |cause| Error::host("watch for Ctrl-C", &cause);
    // A file-size limit should fail the write, as a full disk does, and not kill us.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map_err(failed)?;
    // Under `nohup`, or in a script's background, these are to be ignored, and a handler would undo that.
    let others = [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !super::platform::is_ignored(signal));
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(others)).map_err(failed)?;
    let terminal = tcgetattr(std::io::stdin());
    let watcher = move || {
        signals.forever().next();
        REQUESTED.store(true, Ordering::Relaxed);
        std::thread::sleep(STOP_TIMEOUT);
        super::process::kill_all();
        if let Ok(modes) = terminal {
            restore_terminal(&modes);
        }
        signal_hook::low_level::exit(Error::Interrupted.exit_code().into());
    };
    std::thread::Builder::new().spawn(watcher).map(drop).map_err(failed)
}

/// A prompt that is still waiting for input has the terminal in raw mode.
fn restore_terminal(before: &Termios) {
    let stdin = std::io::stdin();
    let has_changed = tcgetattr(&stdin).is_ok_and(|now| now.local_modes != before.local_modes);
    if has_changed && tcgetpgrp(&stdin) == Ok(rustix::process::getpgrp()) {
        let _ = tcsetattr(&stdin, OptionalActions::Now, before);
    }
}
