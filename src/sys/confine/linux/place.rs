//! A name in a folder that is held open. What is checked of it stays true, whatever is renamed meanwhile.

use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat, openat2};
use rustix::io::Errno;

use crate::sys::os::FileId;

const LOCATE: OFlags = OFlags::PATH.union(OFlags::CLOEXEC);

pub struct Place {
    pub real: PathBuf,
    pub folder: File,
    pub name: OsString,
    /// The file that is there, if any.
    pub found: Option<Metadata>,
    /// That file, and every folder above it.
    pub lineage: Vec<FileId>,
}

impl Place {
    /// Fails unless `real` is an absolute path with no link before its last part.
    pub fn at(real: PathBuf) -> io::Result<Self> {
        let (parent, name) =
            real.parent().zip(real.file_name()).filter(|_| real.is_absolute()).ok_or(Errno::PERM)?;
        let folder = File::from(openat2(CWD, parent, LOCATE, Mode::empty(), ResolveFlags::NO_SYMLINKS)?);
        let file = openat(&folder, name, LOCATE | OFlags::NOFOLLOW, Mode::empty()).map(File::from);
        let found = file.ok().map(|file| file.metadata()).transpose()?;

        let mut lineage = Vec::from_iter(found.as_ref().map(FileId::of));
        let mut outer = folder.try_clone()?;
        for _ in parent.ancestors() {
            lineage.push(FileId::of(&outer.metadata()?));
            outer = openat(&outer, "..", LOCATE, Mode::empty())?.into();
        }
        Ok(Self { name: name.to_owned(), real, folder, found, lineage })
    }

    /// Opens it, unless it is a link.
    pub fn open(&self, flags: OFlags, mode: Mode) -> io::Result<OwnedFd> {
        Ok(openat(
            &self.folder,
            &self.name,
            flags | OFlags::NOFOLLOW | OFlags::NOCTTY | OFlags::CLOEXEC,
            mode,
        )?)
    }

    /// Calls `act` with a path that can lead only to the file that is here now.
    pub fn with_fixed_path(&self, act: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let file = self.open(OFlags::PATH, Mode::empty())?;
        act(format!("/proc/self/fd/{}", file.as_raw_fd()).as_ref())
    }

    pub fn is_folder(&self) -> bool {
        self.found.as_ref().is_some_and(Metadata::is_dir)
    }
}
