//! File operations that need the Unix API.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

/// Creates a file that must not exist yet.
pub fn create_new(path: &Path, is_executable: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if is_executable { 0o777 } else { 0o666 }).open(path)
}

/// Whether the file is marked executable, for any user.
pub fn has_execute_bit(file: &Metadata) -> bool {
    file.mode() & 0o111 != 0
}

/// Fails unless this user may execute the file.
pub fn check_executable(path: &Path) -> io::Result<()> {
    Ok(access(path, Access::EXEC_OK)?)
}

/// The executable file that the `PATH` gives for `program`.
pub fn search_path(program: &Path) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let mut files = std::env::split_paths(&folders).map(|folder| folder.join(program));
    files.find(|file| file.is_file() && check_executable(file).is_ok())
}

/// Changes whenever a file is written or replaced, and costs much less to get than its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { inode: file.ino(), size: file.len(), changed: (file.ctime(), file.ctime_nsec()) })
    }
}

/// Whether both paths lead to one regular file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let identity =
        |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// Stdout without its buffer.
pub fn stdout_file() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}
