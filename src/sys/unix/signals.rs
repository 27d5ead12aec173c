//! The signals that ask us to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGURG, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::{platform, reaper};
use crate::sys::{Error, stop_flag};

pub fn watch_for_time_up(flag: Arc<AtomicBool>) -> io::Result<()> {
    signal_hook::flag::register(SIGURG, flag).map(drop)
}

/// Starts the thread that handles the signals.
pub fn watch_for_interrupts() -> io::Result<()> {
    // A file-size limit should fail the write, as a full disk does, and not kill us.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    // Under `nohup`, or in a script's background, these are to be ignored, and a handler would undo that.
    let others = [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !platform::is_ignored(signal));
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(others))?;
    let terminal = tcgetattr(io::stdin());
    let watcher = move || {
        signals.forever().next();
        stop_flag::request_and_wait();
        reaper::kill_all();
        if let Ok(modes) = terminal {
            restore_terminal(&modes);
        }
        signal_hook::low_level::exit(Error::Interrupted.exit_code().into());
    };
    std::thread::Builder::new().spawn(watcher).map(drop)
}

/// A prompt that is still waiting for input has the terminal in raw mode.
fn restore_terminal(before: &Termios) {
    let stdin = io::stdin();
    let has_changed = tcgetattr(&stdin).is_ok_and(|now| now.local_modes != before.local_modes);
    if has_changed && tcgetpgrp(&stdin) == Ok(rustix::process::getpgrp()) {
        let _ = tcsetattr(&stdin, OptionalActions::Now, before);
    }
}
