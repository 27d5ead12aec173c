//! The one owner of a child process and of all that it starts.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, kill_process, kill_process_group, setsid,
    waitid, waitpid,
};

use super::{lock, platform};

/// A killed process that is stuck in the kernel is not worth hanging for.
const REAP_PATIENCE: Duration = Duration::from_secs(5);

/// The children that have an owner. Any other child is an orphan that some bot left behind.
static OWNED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// Children that were ours before any bot, as after a shell's `exec`. Set by [`adopt_orphans`].
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

/// From now on, whatever a [`Child`] leaves behind comes to this process, and is killed with it.
pub fn adopt_orphans() {
    if platform::become_subreaper().is_ok() {
        INHERITED.get_or_init(|| platform::children(getpid()));
    }
}

/// Our ends of a child's standard streams. None of them blocks.
pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

/// Killed and reaped on drop. It also dies with the thread that spawned it.
pub struct Child(Pid);

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let parent = getpid();
        let prepare = move || {
            // Its own session keeps the terminal, and so Ctrl-C, from it.
            setsid()?;
            // Its orphans stay in its tree, where their memory is counted as its own.
            let _ = platform::become_subreaper();
            platform::die_with(parent)
        };
        #[allow(unsafe_code)]
        // SAFETY: between fork and exec, `prepare` makes system calls only: no locks, no allocation.
        unsafe {
            command.pre_exec(prepare);
        }
        let mut owned = lock(&OWNED);
        let mut spawned = command.spawn()?;
        let child = Self(Pid::from_child(&spawned));
        owned.push(child.0);
        drop(owned);
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (spawned.stdin.take(), spawned.stdout.take(), spawned.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        rustix::io::ioctl_fionbio(&stdin, true)?;
        rustix::io::ioctl_fionbio(&stdout, true)?;
        rustix::io::ioctl_fionbio(&stderr, true)?;
        Ok((child, Pipes { stdin, stdout, stderr }))
    }

    /// A handle that is good for as long as this child is not dropped.
    pub fn tree(&self) -> Tree {
        Tree(self.0)
    }

    /// How it ended, if it has. It stays unreaped, so that its id cannot be given to another.
    pub fn ending(&self) -> Option<String> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.0), options).ok()??;
        let name = |signal| signal_hook::low_level::signal_name(signal);
        let code = status.exit_status().unwrap_or(0);
        Some(match (status.terminating_signal(), name(code - 128)) {
            (Some(signal), _) => format!("killed by signal {signal} ({})", name(signal).unwrap_or("unnamed")),
            // That is how a shell or the sandbox passes a signal on.
            (None, Some(name)) => format!("exit status {code} (as after {name})"),
            (None, None) => format!("exit status {code}"),
        })
    }

    /// Waits for it to end by itself, until `deadline` or an interrupt.
    pub fn ending_by(&self, deadline: Instant) -> Option<String> {
        wait_until(deadline, || self.ending().is_some() || super::interrupt::is_requested());
        self.ending()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        kill_with_group(self.0);
        wait_until(Instant::now() + REAP_PATIENCE, || self.ending().is_some());
        let mut owned = lock(&OWNED);
        try_reap(self.0);
        owned.retain(|&pid| pid != self.0);
        kill_orphans(&owned);
    }
}

/// A child and its descendants.
#[derive(Clone, Copy)]
pub struct Tree(Pid);

impl Tree {
    pub fn resident_bytes(self) -> u64 {
        self.members().into_iter().map(platform::resident_bytes).sum()
    }

    pub fn root_resident_bytes(self) -> u64 {
        platform::resident_bytes(self.0)
    }

    pub fn kill(self) {
        for pid in self.members() {
            let _ = kill_process(pid, Signal::KILL);
        }
    }

    fn members(self) -> Vec<Pid> {
        let mut members = vec![self.0];
        let mut visited = 0;
        while let Some(&parent) = members.get(visited) {
            members.extend(platform::children(parent));
            visited += 1;
        }
        members
    }
}

/// The last resort before an exit that runs no destructor.
pub(super) fn kill_all() {
    let owned = lock(&OWNED);
    owned.iter().copied().for_each(kill_with_group);
    kill_orphans(&[]);
}

fn kill_with_group(pid: Pid) {
    // Either may be gone already.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
}

/// Each orphan's death hands us its own children, so this goes on until there are none.
fn kill_orphans(owned: &[Pid]) {
    let Some(inherited) = INHERITED.get() else { return };
    wait_until(Instant::now() + REAP_PATIENCE, || {
        let mut orphans = platform::children(getpid());
        orphans.retain(|pid| !owned.contains(pid) && !inherited.contains(pid));
        for &orphan in &orphans {
            kill_with_group(orphan);
            try_reap(orphan);
        }
        orphans.is_empty()
    });
}

fn try_reap(pid: Pid) {
    let _ = waitpid(Some(pid), WaitOptions::NOHANG);
}

fn wait_until(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    let mut pause = Duration::from_micros(50);
    while !is_done() && Instant::now() < deadline {
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(5));
    }
}
