//! What the tests must do in one way on Unix, and in another on Windows.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod own;

use std::path::Path;

pub use own::*;

pub fn copy_all(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let copy = to.iter().chain(entry.path().strip_prefix(from).unwrap()).collect::<std::path::PathBuf>();
        if entry.file_type().is_file() {
            std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
            std::fs::copy(entry.path(), copy).unwrap();
        }
    }
}
