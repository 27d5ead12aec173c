//! File operations that need the Windows API.
//!
//! A file takes its rights from its folder, and only its user can open those under `AppData`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use tempfile::TempDir;
use walkdir::WalkDir;
use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES,
    FileBasicInfo, GetFileInformationByHandle, GetFileInformationByHandleEx, LockFile,
};

use super::calls::check;
use crate::sys::is_reserved_name;

pub const NULL_DEVICE: &str = "NUL";
pub const HAS_SYMBOLIC_LINKS: bool = false;

pub fn create_new(path: &Path, _is_executable: bool) -> io::Result<File> {
    File::create_new(path)
}

/// Windows drops a last dot or space, and so `.. ` would lead to the folder above.
pub fn is_usable_name(name: &str) -> bool {
    let is_forbidden = |c: char| c < ' ' || r#"<>:"/\|?*"#.contains(c);
    !(name.is_empty() || name.ends_with(['.', ' ']) || name.contains(is_forbidden) || is_reserved_name(name))
}

/// A lock here keeps everyone from the bytes that it covers, so this one covers a byte that no file reaches.
pub fn try_advisory_lock(file: &File) -> Result<(), TryLockError> {
    // SAFETY: it takes no pointer, and the handle is open.
    check(unsafe { LockFile(file.as_raw_handle(), 0, 1 << 30, 1, 0) }).map_err(|cause| {
        let is_taken = cause.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32);
        if is_taken { TryLockError::WouldBlock } else { TryLockError::Error(cause) }
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct FileStamp {
    id: FileId,
    size: u64,
    changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = inspect(path)?;
        let mut times = FILE_BASIC_INFO::default();
        let size = size_of_val(&times) as u32;
        // SAFETY: `times` has the type and the size that its class asks for.
        let found = unsafe {
            GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size)
        };
        check(found).ok()?;
        let changed = (times.ChangeTime, times.LastWriteTime);
        Some(Self { id: FileId::of(&file)?, size: file.metadata().ok()?.len(), changed })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct FileId([u32; 3]);

impl FileId {
    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&inspect(path)?)
    }

    fn of(file: &File) -> Option<Self> {
        let mut facts = BY_HANDLE_FILE_INFORMATION::default();
        // SAFETY: it only fills in `facts`.
        check(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut facts) }).ok()?;
        Some(Self([facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow]))
    }
}

/// Opens a file or a folder in a way that no other use of it can forbid.
fn inspect(path: &Path) -> Option<File> {
    File::options().access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()
}

/// Only an administrator may make a link, so this makes a copy.
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    for entry in WalkDir::new(target).follow_links(true) {
        let entry = entry?;
        let inner = entry.path().strip_prefix(target).expect("it was found there");
        let copy = if entry.depth() == 0 { link.to_owned() } else { link.join(inner) };
        if entry.file_type().is_dir() {
            fs::create_dir(copy)
        } else {
            fs::copy(entry.path(), copy).map(drop)
        }?;
    }
    Ok(())
}

pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    if from.exists() { make_link(from, to) } else { Ok(()) }
}

pub fn exchange_at_once(_a: &Path, _b: &Path) -> io::Result<bool> {
    Ok(false)
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

#[cfg(feature = "online")]
pub fn append_to_private(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

pub fn private_temporary(prefix: &str, parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).tempdir_in(parent)
}
