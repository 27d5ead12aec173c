//! The owner of a child process and of everything that it starts.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::io::Errno;
use rustix::process::{Pid, getpid, setsid};

use super::{Ending, Pipes, ProcessTree, platform, reaper};
use crate::sys::confine::{Restrictions, Trail, obstacle, restrict};
use crate::sys::{FileFormat, SpawnFailure, find_program, poll_until, stop_flag};

/// Killed and reaped on drop. It also dies with the thread that spawned it.
pub struct Child {
    id: Pid,
    trail: Trail,
    may_fork: bool,
}

impl Child {
    pub fn spawn(mut command: Command, restrictions: Option<Restrictions>) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if is_foreign(&command) {
            // With `pre_exec`, a file that the kernel refuses is run as a shell script. Without it, that is an
            // error. Only the kernel knows whether it has an emulator, so the file is tried that way first.
            // That trial is not confined, so the sandbox does without it.
            if restrictions.as_ref().is_some_and(|it| it.walls.is_some()) {
                return Err(Errno::NOEXEC.into());
            }
            reaper::kill_and_reap(Pid::from_child(&reaper::spawn(&mut command)?));
            reaper::kill_orphans();
        }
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
        let trail = Trail::default();
        if let Some(restrictions) = restrictions.filter(|_| obstacle().is_none()) {
            restrict(&mut command, restrictions, trail.clone())?;
        }
        let spawned = reaper::spawn(&mut command).map_err(|cause| match trail.denials().pop() {
            Some(denial) => io::Error::other(denial.to_string()),
            None => cause,
        })?;
        let child = Self { id: Pid::from_child(&spawned), trail, may_fork: true };
        Ok((child, Pipes::of(spawned)?))
    }

    /// For a process of our own that calls [`die_with_parent`], and starts no other. With no code to run before it,
    /// the system need not copy us first, which is slow when we have many threads.
    pub fn spawn_self_bound(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, Ctrl-C does not reach it.
        let spawned = reaper::spawn(command.process_group(0))?;
        let child = Self { id: Pid::from_child(&spawned), trail: Trail::default(), may_fork: false };
        Ok((child, Pipes::of(spawned)?))
    }

    /// A handle that is valid until this child is dropped.
    pub fn tree(&self) -> ProcessTree {
        ProcessTree(self.id)
    }

    /// It is empty unless the child is confined.
    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    pub fn kill(&self) {
        reaper::kill_with_group(self.id);
    }

    /// How it ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        Ending::of(self.id)
    }

    /// Waits for it to end by itself, until `deadline` or an interrupt.
    pub fn ending_by(&self, deadline: Instant) -> Option<Ending> {
        poll_until(|| self.ending().is_some() || Instant::now() >= deadline || stop_flag::is_requested());
        self.ending()
    }
}

/// Has this process die with the thread that started it. Fails if the process with this id is no longer its parent.
pub fn die_with_parent(id: u32) -> io::Result<()> {
    platform::die_with(Pid::from_raw(id as i32).ok_or(io::ErrorKind::InvalidInput)?)
}

fn is_foreign(command: &Command) -> bool {
    let folder = command.get_current_dir().unwrap_or(Path::new(""));
    let file = find_program(command.get_program().as_ref(), folder, None);
    file.and_then(|file| FileFormat::of(&file)) == Some(FileFormat::Foreign)
}

impl Drop for Child {
    fn drop(&mut self) {
        reaper::kill_and_reap(self.id);
        if self.may_fork {
            reaper::kill_orphans();
        }
    }
}

impl SpawnFailure {
    pub fn of(cause: &io::Error) -> Self {
        match Errno::from_io_error(cause) {
            Some(Errno::MFILE | Errno::NFILE) => Self::OutOfFileDescriptors,
            Some(Errno::AGAIN | Errno::NOMEM) => Self::OutOfProcessesOrMemory,
            Some(Errno::ACCESS) => Self::NotExecutable,
            Some(Errno::NOEXEC) => Self::UnknownFormat,
            _ if cause.kind() == io::ErrorKind::NotFound => Self::NotFound,
            _ => Self::Other,
        }
    }
}
