//! How the command begins.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// Calls `main` with the words of the command line.
pub fn run_as_command(main: fn(Vec<OsString>) -> u8) -> u8 {
    main(std::env::args_os().collect())
}

/// A command that runs our own binary under this `name`, whatever has become of its file.
pub fn running_binary(name: &Path) -> Option<Command> {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(name);
    cfg!(target_os = "linux").then_some(command)
}

/// Whether the terminal was opened for this process alone, and so closes with it.
pub fn was_double_clicked() -> bool {
    false
}
