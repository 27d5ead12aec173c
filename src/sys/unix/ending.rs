//! How a process ended.

use std::fmt;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use signal_hook::low_level::signal_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It exited with this status.
    Code(i32),
    /// This signal killed it.
    Signal(i32),
}

impl Ending {
    /// `None` while `child` runs. It is left unreaped, so that its id is not reused.
    pub(super) fn of(child: Pid) -> Option<Self> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(child), options).ok()??;
        Some(status.terminating_signal().map_or(Self::Code(status.exit_status().unwrap_or(0)), Self::Signal))
    }

    /// Whether confinement killed it, which it does only to a program for another processor.
    pub fn is_by_forbidden_call(self) -> bool {
        self.signal() == Some(libc::SIGSYS)
    }

    /// Whether something else may have stopped it.
    pub fn is_by_signal(self) -> bool {
        self.signal().is_some()
    }

    /// The signal that killed it. A shell reports one as an exit status of 128 plus its number.
    fn signal(self) -> Option<i32> {
        match self {
            Self::Code(code) => Some(code - 128).filter(|&signal| signal_name(signal).is_some()),
            Self::Signal(signal) => Some(signal),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.signal().and_then(signal_name)) {
            (Self::Code(code), None) => write!(f, "exit status {code}"),
            (Self::Code(code), Some(name)) => write!(f, "exit status {code} (as after {name})"),
            (Self::Signal(signal), name) => {
                write!(f, "killed by signal {signal} ({})", name.unwrap_or("unnamed"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_is_recognized_directly_or_in_an_exit_status() {
        for (ending, signal, words) in [
            (Ending::Code(0), None, "exit status 0"),
            (Ending::Code(128), None, "exit status 128"),
            (Ending::Code(255), None, "exit status 255"),
            (Ending::Code(143), Some(15), "exit status 143 (as after SIGTERM)"),
            (Ending::Signal(9), Some(9), "killed by signal 9 (SIGKILL)"),
            (Ending::Signal(40), Some(40), "killed by signal 40 (unnamed)"),
        ] {
            assert_eq!((ending.signal(), &*ending.to_string()), (signal, words));
        }
    }
}
