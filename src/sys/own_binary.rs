//! The binary that this process began from, for starting more of it after a rebuild has replaced the file.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};

use super::FileStamp;

/// On Linux, the running binary itself, whatever has become of its name.
const RUNNING: &str = "/proc/self/exe";
/// Above the descriptors that a shell command can name, and so replace.
const LOWEST_DESCRIPTOR: i32 = 10;

static AS_FIRST_SEEN: LazyLock<(PathBuf, Option<FileStamp>)> = LazyLock::new(|| {
    let path = std::env::current_exe().unwrap_or_default();
    let stamp = FileStamp::of(&path);
    (path, stamp)
});

/// In the Python package the binary is Python's, and this program with these arguments runs our command.
pub static LAUNCHER: OnceLock<(PathBuf, Vec<String>)> = OnceLock::new();

/// The program and arguments that run our command, for as long as its files stay where they are.
pub fn words() -> io::Result<(PathBuf, Vec<String>)> {
    LAUNCHER.get().cloned().map_or_else(|| Ok((std::env::current_exe()?, Vec::new())), Ok)
}

/// A command that runs it. On systems other than Linux, this fails once the file has changed.
pub fn command() -> io::Result<Command> {
    if let Some((program, arguments)) = LAUNCHER.get() {
        let mut command = Command::new(program);
        command.args(arguments);
        return Ok(command);
    }
    let (path, stamp) = &*AS_FIRST_SEEN;
    let mut command = if cfg!(target_os = "linux") {
        Command::new(RUNNING)
    } else if FileStamp::of(path) == *stamp {
        Command::new(path)
    } else {
        return Err(io::Error::other("its file was replaced or deleted during the run"));
    };
    command.arg0(path);
    Ok(command)
}

/// The command that `build` makes from a path to it. The path works even in a sandbox that hides its file (Linux).
pub fn inherited_by(build: impl FnOnce(&str) -> io::Result<Command>) -> io::Result<Command> {
    let binary = fcntl_dupfd_cloexec(File::open(RUNNING)?, LOWEST_DESCRIPTOR)?;
    let mut command = build(&format!("/proc/self/fd/{}", binary.as_raw_fd()))?;
    #[allow(unsafe_code)]
    // SAFETY: between fork and exec, this makes one system call: no locks, no allocation.
    unsafe {
        command.pre_exec(move || Ok(fcntl_setfd(&binary, FdFlags::empty())?));
    }
    Ok(command)
}

/// Linux names a process for the last part of the path that started it, which for these paths tells `top` nothing.
pub fn restore_process_name() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::set_name(c"dekabes");
}
