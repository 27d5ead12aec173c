//! The owner of a child process and of everything that it starts.

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_COMMITMENT_LIMIT, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_NO_SYSTEM_RESOURCES,
    ERROR_TOO_MANY_OPEN_FILES, HANDLE, NTSTATUS,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED, DETACHED_PROCESS};

use super::job::Job;
use super::programs::as_windows_runs_it;
use super::streams::keep_own_streams;
use super::{Ending, Pipes, ProcessTree};
use crate::sys::confine::{Restrictions, Trail, withhold};
use crate::sys::{SpawnFailure, lock, own_binary, poll_until, stop_flag};

/// How long to wait for killed processes to end. Until they do, their folder cannot be removed.
const REAP_TIMEOUT: Duration = Duration::from_secs(5);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library does not give out the handle that `ResumeThread` needs.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Killed on drop, and when this process ends.
pub struct Child {
    process: Mutex<std::process::Child>,
    tree: ProcessTree,
    trail: Trail,
    _job: Job,
    _withheld: Vec<File>,
}

impl Child {
    pub fn spawn(command: Command, restrictions: Option<Restrictions>) -> io::Result<(Self, Pipes)> {
        let withheld = restrictions.as_ref().map(withhold).unwrap_or_default();
        // It gets a hidden console of its own, which Ctrl-C does not reach. With none, its children would open windows.
        Self::start(as_windows_runs_it(command)?, CREATE_NO_WINDOW, Job::for_bot(true)?, withheld)
    }

    /// For a process of our own that starts no other, and so needs no console.
    pub fn spawn_self_bound(command: Command) -> io::Result<(Self, Pipes)> {
        // In a virtualenv, `python.exe` does start another.
        if own_binary::LAUNCHER.get().is_some() {
            return Self::spawn(command, None);
        }
        Self::start(command, DETACHED_PROCESS, Job::for_bot(false)?, Vec::new())
    }

    fn start(mut command: Command, console: u32, job: Job, withheld: Vec<File>) -> io::Result<(Self, Pipes)> {
        keep_own_streams();
        let pipes = Pipes::attach_to(&mut command)?;
        // It must not run before it is in the job, or it could start a process that is not.
        let mut process = command.creation_flags(console | CREATE_SUSPENDED).spawn()?;
        let handle = process.as_raw_handle();
        job.add(handle).inspect_err(|_| drop(process.kill()))?;
        let tree = job.tree();
        let child =
            Self { process: process.into(), tree, trail: Trail::default(), _job: job, _withheld: withheld };
        // SAFETY: it takes no pointer, and `child` keeps the handle open.
        match unsafe { NtResumeProcess(handle) } {
            0.. => Ok((child, pipes)),
            status => Err(io::Error::other(format!("Windows would not let it begin: {status:#X}"))),
        }
    }

    pub fn tree(&self) -> ProcessTree {
        self.tree
    }

    /// It is empty, since Windows does not tell us what a process reads.
    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    pub fn kill(&self) {
        self.tree.kill();
    }

    pub fn ending(&self) -> Option<Ending> {
        lock(&self.process).try_wait().ok()??.code().map(Ending::Code)
    }

    pub fn ending_by(&self, deadline: Instant) -> Option<Ending> {
        poll_until(|| self.ending().is_some() || Instant::now() >= deadline || stop_flag::is_requested());
        self.ending()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
        let start = Instant::now();
        let is_gone = || self.ending().is_some() && self.tree.members().is_empty();
        poll_until(|| is_gone() || start.elapsed() > REAP_TIMEOUT);
    }
}

/// Its job sees to that.
pub fn die_with_parent(_id: u32) -> io::Result<()> {
    Ok(())
}

impl SpawnFailure {
    pub fn of(cause: &io::Error) -> Self {
        match (cause.raw_os_error().map(|code| code as u32), cause.kind()) {
            (Some(ERROR_COMMITMENT_LIMIT | ERROR_NO_SYSTEM_RESOURCES), _)
            | (_, io::ErrorKind::OutOfMemory) => Self::OutOfProcessesOrMemory,
            (Some(ERROR_BAD_EXE_FORMAT | ERROR_EXE_MACHINE_TYPE_MISMATCH), _) => Self::UnknownFormat,
            (Some(ERROR_TOO_MANY_OPEN_FILES), _) => Self::OutOfFileDescriptors,
            (_, io::ErrorKind::NotFound) => Self::NotFound,
            (_, io::ErrorKind::PermissionDenied) => Self::NotExecutable,
            _ => Self::Other,
        }
    }
}
