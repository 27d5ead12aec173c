//! File operations that need the Unix API.

use std::fs::{DirBuilder, File, Metadata, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::SystemTime;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::TempDir;

pub const NULL_DEVICE: &str = "/dev/null";
/// Whether any user can make one.
pub const HAS_SYMBOLIC_LINKS: bool = true;
/// Those that the name of a program may have, if it has one.
pub const PROGRAM_EXTENSIONS: &[&str] = &["sh"];
pub const HOW_TO_MAKE_EXECUTABLE: &str = "try `chmod +x`";

/// Creates a file that must not exist yet.
pub fn create_new(path: &Path, is_executable: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if is_executable { 0o777 } else { 0o666 }).open(path)
}

/// Whether it is a file that is marked executable, for any user.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// Whether a file can have this name.
pub fn is_usable_name(name: &str) -> bool {
    !["", ".", ".."].contains(&name)
}

/// Until the file is closed, no other process can lock it. They can still read it.
pub fn try_advisory_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Changes whenever a file is written or replaced, and costs much less to get than its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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

/// A file, whatever it is called. Its birth time tells it from a later file that is given its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64, Option<SystemTime>);

impl FileId {
    pub fn of(file: &Metadata) -> Self {
        Self(file.dev(), file.ino(), file.created().ok())
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::of(&file))
    }
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    make_link(&from.read_link()?, to)
}

/// Returns `false`, and does nothing, on a file system that cannot.
pub fn exchange_at_once(a: &Path, b: &Path) -> io::Result<bool> {
    match renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE) {
        Ok(()) => Ok(true),
        Err(Errno::INVAL | Errno::NOTSUP | Errno::NOSYS) => Ok(false),
        Err(cause) => Err(cause.into()),
    }
}

/// Makes a folder that only its owner can open.
pub fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Opens or makes a file, and leaves it so that only its owner can read it.
#[cfg(feature = "online")]
pub fn append_to_private(path: &Path) -> io::Result<File> {
    let file = File::options().append(true).create(true).open(path)?;
    file.set_permissions(Permissions::from_mode(0o600))?;
    Ok(file)
}

/// A new folder in `parent` that only its owner can open. It is removed on drop.
pub fn private_temporary(prefix: &str, parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}
