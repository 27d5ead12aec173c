//! Kills and reaps child processes, and the orphans that they leave.

use std::io;
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, waitpid};

use super::{Ending, platform};
use crate::sys::{lock, poll_until};

/// How long to wait for a killed process to end, since it may be stuck in the kernel.
const REAP_TIMEOUT: Duration = Duration::from_secs(5);

/// The children that a `Child` owns. Any other child is an orphan that one of them left behind.
static OWNED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// Children that we had before starting any, as after a shell's `exec`. They are never killed.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

/// From now on, a process that outlives one of our children becomes our child, and is killed too.
pub fn adopt_orphans() {
    if platform::become_subreaper().is_ok() {
        INHERITED.get_or_init(|| platform::children(getpid()));
    }
}

/// Starts a child that must later be passed to [`kill_and_reap`].
pub fn spawn(command: &mut Command) -> io::Result<std::process::Child> {
    // Locked first, so that another thread cannot mistake the new child for an orphan.
    let mut owned = lock(&OWNED);
    command.spawn().inspect(|child| owned.push(Pid::from_child(child)))
}

pub fn kill_and_reap(child: Pid) {
    kill_with_group(child);
    let start = Instant::now();
    poll_until(|| Ending::of(child).is_some() || start.elapsed() > REAP_TIMEOUT);
    let mut owned = lock(&OWNED);
    try_reap(child);
    owned.retain(|&pid| pid != child);
}

pub fn kill_orphans() {
    kill_children_but(&lock(&OWNED));
}

/// Kills every child, for an exit that runs no destructors.
pub fn kill_all() {
    let owned = lock(&OWNED);
    owned.iter().copied().for_each(kill_with_group);
    kill_children_but(&[]);
}

pub fn kill_with_group(pid: Pid) {
    // Either may be gone already.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
}

/// Killing an orphan makes its children ours, so this repeats until none is left.
fn kill_children_but(owned: &[Pid]) {
    let Some(inherited) = INHERITED.get() else { return };
    let start = Instant::now();
    poll_until(|| {
        let mut orphans = platform::children(getpid());
        orphans.retain(|pid| !owned.contains(pid) && !inherited.contains(pid));
        for &orphan in &orphans {
            kill_with_group(orphan);
            try_reap(orphan);
        }
        orphans.is_empty() || start.elapsed() > REAP_TIMEOUT
    });
}

fn try_reap(pid: Pid) {
    let _ = waitpid(Some(pid), WaitOptions::NOHANG);
}
