//! File operations that need the Unix API.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Creates a file that must not exist yet.
pub fn create_new(path: &Path, is_executable: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if is_executable { 0o777 } else { 0o666 }).open(path)
}

/// Whether the file is marked executable, for any user.
pub fn has_execute_bit(file: &Metadata) -> bool {
    file.mode() & 0o111 != 0
}

/// The executable file that the `PATH` gives for `program`.
pub fn search_path(program: &Path) -> Option<PathBuf> {
    find_program(program, Path::new(""), None)
}

/// The executable file that `program` names for a process that runs in `folder`, with our `PATH` or the given one.
pub fn find_program(program: &Path, folder: &Path, path: Option<&OsStr>) -> Option<PathBuf> {
    let path = path.map(OsStr::to_owned).or_else(|| std::env::var_os("PATH"));
    which::which_in(program, path, folder).ok()
}

/// `path` with a leading `~` as the home folder, unless it means something that is really named `~` in `folder`.
pub fn expand_home(path: &Path, folder: &Path) -> PathBuf {
    let (Ok(rest), Some(mut expanded)) = (path.strip_prefix("~"), std::env::home_dir()) else {
        return path.to_owned();
    };
    expanded.extend(rest);
    // A program may append a file's name to a folder that ends in a slash.
    if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        expanded.push("");
    }
    let is_literal = folder.join(path).exists() || (folder.join("~").is_dir() && !expanded.exists());
    if is_literal { path.to_owned() } else { expanded }
}

/// `file` with the links in its folder resolved, but not one in its name.
pub fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(file.parent()?).canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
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
pub(super) struct FileId(u64, u64, Option<SystemTime>);

impl FileId {
    pub fn of(file: &Metadata) -> Self {
        Self(file.dev(), file.ino(), file.created().ok())
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::of(&file))
    }
}

/// Whether both paths lead to one regular file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && FileId::at(a) == FileId::at(b)
}

/// The path of each entry of a folder. One that cannot be read has none.
pub fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Stdout without its buffer.
pub fn stdout_file() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

/// Copies a file, or makes a link or an empty folder like it. The copy's owner may write it.
pub fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let original = from.symlink_metadata()?;
    if original.is_dir() {
        return std::fs::create_dir(to);
    }
    if original.is_symlink() {
        return make_link(&from.read_link()?, to);
    }
    let mut contents = File::open(from)?;
    let mut copy = create_new(to, has_execute_bit(&original))?;
    io::copy(&mut contents, &mut copy)?;
    // By its date, `make` knows whether a file is stale.
    copy.set_modified(original.modified()?)
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}
