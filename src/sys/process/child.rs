//! The owner of a child process and of everything that it starts.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::process::{Pid, getpid, setsid};

use super::reaper::{self, wait_until};
use super::{Ending, Pipes, ProcessTree};
use crate::sys::{interrupt, platform};

/// Killed and reaped on drop. It also dies with the thread that spawned it.
pub struct Child(Pid);

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let parent = getpid();
        let prepare = move || {
            // In a session of its own it has no terminal, so Ctrl-C does not reach it.
            setsid()?;
            // Its orphans remain its descendants, so their memory counts toward its limit.
            let _ = platform::become_subreaper();
            platform::die_with(parent)
        };
        #[allow(unsafe_code)]
        // SAFETY: between fork and exec, `prepare` makes system calls only: no locks, no allocation.
        unsafe {
            command.pre_exec(prepare);
        }
        let spawned = reaper::spawn(&mut command)?;
        let child = Self(Pid::from_child(&spawned));
        Ok((child, Pipes::of(spawned)?))
    }

    /// A handle that is valid until this child is dropped.
    pub fn tree(&self) -> ProcessTree {
        ProcessTree(self.0)
    }

    /// How it ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        Ending::of(self.0)
    }

    /// Waits for it to end by itself, until `deadline` or an interrupt.
    pub fn ending_by(&self, deadline: Instant) -> Option<Ending> {
        wait_until(deadline, || self.ending().is_some() || interrupt::is_requested());
        self.ending()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        reaper::kill_and_reap(self.0);
    }
}
