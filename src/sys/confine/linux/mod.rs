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
mod place;
mod ruleset;
mod supervisor;

use std::io;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::sync::LazyLock;

use rustix::io::Errno;

use self::kernel::Lockdown;
use self::ruleset::Ruleset;
use self::supervisor::Supervisor;
use super::{Restrictions, Trail};
use crate::text::io_problem;

/// Why this system cannot confine, if it cannot.
pub fn obstacle() -> Option<&'static str> {
    static OBSTACLE: LazyLock<Option<String>> = LazyLock::new(find_obstacle);
    OBSTACLE.as_deref()
}

fn find_obstacle() -> Option<String> {
    if let Err(cause) = kernel::landlock_version() {
        let obstacle = match Errno::from_io_error(&cause) {
            Some(Errno::OPNOTSUPP) => "Landlock is turned off; add it to the kernel's `lsm=` list",
            _ => "this kernel or container has no Landlock, which came with Linux 5.13",
        };
        return Some(obstacle.to_owned());
    }
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    if matches!(scope.trim(), "2" | "3") {
        return Some(
            "kernel.yama.ptrace_scope is above 1, so we cannot see which file a bot asks for".to_owned(),
        );
    }
    // A filter binds only the thread that installs it.
    let trial = std::thread::spawn(|| kernel::install_supervised(&filter::trial(), 0));
    let cause = trial.join().expect("it does not panic").err()?;
    Some(match Errno::from_io_error(&cause) {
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
