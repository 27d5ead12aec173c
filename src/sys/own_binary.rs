//! The binary that this process began from, for starting more of it after a rebuild has replaced the file.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use super::{FileStamp, os};

static AS_FIRST_SEEN: LazyLock<(PathBuf, Option<FileStamp>)> = LazyLock::new(|| {
    let path = std::env::current_exe().unwrap_or_default();
    let stamp = FileStamp::of(&path);
    (path, stamp)
});

/// In the Python package the binary is Python's, and this program with these arguments runs our command.
pub static LAUNCHER: OnceLock<(PathBuf, Vec<String>)> = OnceLock::new();

/// The program and arguments that run our command, for as long as its files stay where they are.
pub fn words() -> io::Result<(PathBuf, Vec<String>)> {
    match LAUNCHER.get() {
        Some(launcher) => Ok(launcher.clone()),
        None => Ok((std::env::current_exe()?, Vec::new())),
    }
}

/// A command that runs it. On systems other than Linux, this fails once the file has changed.
pub fn command() -> io::Result<Command> {
    if let Some((program, arguments)) = LAUNCHER.get() {
        let mut command = Command::new(program);
        command.args(arguments);
        return Ok(command);
    }
    let (path, stamp) = &*AS_FIRST_SEEN;
    if let Some(command) = os::running_binary(path) {
        Ok(command)
    } else if FileStamp::of(path) == *stamp {
        Ok(Command::new(path))
    } else {
        Err(io::Error::other("its file was replaced or deleted during the run"))
    }
}

/// Linux names a process for the last part of its path, so `top` would show ours as `exe`.
pub fn restore_process_name() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::set_name(c"dekabes");
}
