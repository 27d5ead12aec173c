//! Finds the file that a command runs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The executable file that `program` names for a process that runs in `folder`, with our `PATH` or the given one.
pub fn find_program(program: &Path, folder: &Path, path: Option<&OsStr>) -> Option<PathBuf> {
    let path = path.map(OsStr::to_owned).or_else(|| std::env::var_os("PATH"));
    which::which_in(program, path, folder).ok()
}
