//! A temporary folder for one run. If the run is killed, a later one removes it.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use crate::sys::{entries_of, folders};

const PREFIX: &str = "dekabes-run-";

#[derive(Debug)]
pub struct RunFolder {
    /// A folder whose lock is free was left by a run that was killed.
    _lock: File,
    folder: TempDir,
}

impl RunFolder {
    pub fn new() -> io::Result<Self> {
        let temporary = dunce::canonicalize(std::env::temp_dir())?;
        for abandoned in entries_of(&temporary).filter(|path| is_abandoned(path)) {
            let _ = fs::remove_dir_all(abandoned);
        }
        let folder = folders::private_temporary(PREFIX, &temporary)?;
        let lock = File::create(folder.path().join("lock"))?;
        let _ = lock.lock();
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn is_abandoned(folder: &Path) -> bool {
    if !folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX)) {
        return false;
    }
    let Ok(lock) = File::open(folder.join("lock")) else { return false };
    // A new one is not locked yet.
    let age = lock.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
    age > Some(Duration::from_secs(60)) && lock.try_lock().is_ok()
}
