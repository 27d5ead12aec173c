//! Comparing and copying files.

use std::fs::File;
use std::io;
use std::path::Path;

use super::os::{FileId, copy_link, create_new, is_executable};

/// Whether both paths lead to one regular file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && FileId::at(a) == FileId::at(b)
}

/// Copies a file, or makes a link or an empty folder like it. The copy's owner may write it.
pub fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let original = from.symlink_metadata()?;
    if original.is_dir() {
        return std::fs::create_dir(to);
    }
    if original.is_symlink() {
        return copy_link(from, to);
    }
    let mut contents = File::open(from)?;
    let mut copy = create_new(to, is_executable(from))?;
    io::copy(&mut contents, &mut copy)?;
    // By its date, `make` knows whether a file is stale.
    copy.set_modified(original.modified()?)
}
