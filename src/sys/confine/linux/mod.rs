//! Confinement by Landlock and seccomp, which need no privilege and no namespace.
//!
//! - `ruleset` tells Landlock which files the process may open. The kernel enforces that, and also keeps it out of
//!   other processes' memory.
//! - `filter` refuses the system calls that Landlock does not cover, and holds others up for the supervisor.
//! - `supervisor` is a thread of ours that answers those. It lets the process signal only its own descendants, opens
//!   for it what a fixed ruleset cannot describe, and notes what it was denied.
//!
//! Nothing newer than Landlock ABI 2 (Linux 5.19) is used, so an old kernel confines exactly as a new one does.

mod caller;
mod calls;
mod excess;
mod files;
mod filter;
mod kernel;
mod pipelines;
mod place;
mod ruleset;
mod supervisor;

use std::io;
use std::os::unix::net::UnixStream;
use std::process::Command;

use rustix::io::Errno;

use self::kernel::Lockdown;
pub use self::pipelines::files_fed_by;
use self::ruleset::Ruleset;
use self::supervisor::Supervisor;
use super::{Restrictions, Trail};
use crate::text::io_problem;

/// Fails with the reason, if this system cannot confine.
pub fn check_support() -> Result<(), String> {
    if let Err(cause) = kernel::landlock_version() {
        return Err(match Errno::from_io_error(&cause) {
            Some(Errno::OPNOTSUPP) => "Landlock is turned off; add it to the kernel's `lsm=` list",
            _ => "this kernel or container has no Landlock, which came with Linux 5.13",
        }
        .to_owned());
    }
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    if matches!(scope.trim(), "2" | "3") {
        return Err(
            "kernel.yama.ptrace_scope is above 1, so we cannot see which file a bot asks for".to_owned()
        );
    }
    // A filter binds only the thread that installs it.
    let trial = std::thread::spawn(|| kernel::install_supervised(&filter::trial(), 0).map(drop));
    trial.join().expect("it does not panic").map_err(|cause| match Errno::from_io_error(&cause) {
        Some(Errno::BUSY) => {
            "another program already supervises this one's system calls, as some containers and \
                              WSL's mirrored networking do"
                .to_owned()
        }
        _ => format!("seccomp is not available: {}", io_problem(&cause)),
    })
}

/// Makes `command` confine itself just before it runs. It must by then lead a process group.
pub fn restrict(command: &mut Command, restrictions: Restrictions, trail: Trail) -> io::Result<()> {
    let Ruleset { file: ruleset, granted } = Ruleset::of(&restrictions)?;
    let (ours, theirs) = UnixStream::pair()?;
    let walls = restrictions.walls.as_ref();
    let lockdown = Lockdown {
        ruleset,
        filter: if walls.is_some() { filter::sandbox() } else { filter::guard() },
        most_file_bytes: walls.map(|walls| walls.most_bytes()),
        keeps_rights: walls.is_none(),
        supervisor: theirs,
    };
    lockdown.apply_to(command)?;
    Supervisor::start(ours, restrictions, granted, trail)
}

/// Leaves this process nothing but its open files and its memory, where the system allows that.
pub fn seal_own_process() {
    let _ = kernel::install(&filter::sealed(std::process::id()), 0);
}
