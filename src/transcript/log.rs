//! The file that a run writes to. It holds whole games only.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub struct Log {
    path: PathBuf,
    file: File,
    /// How much of a regular file is whole games of this run; `None` for a pipe or a device.
    length: Option<u64>,
    /// Whether the file was made for this run and is still unused.
    is_spare: bool,
}

impl Log {
    /// Opens and locks the file, or stdout for `-`. What it holds stays until the first append.
    pub fn claim(path: &Path, may_replace: bool) -> Result<Self> {
        let failed = |cause| Error::path(format_args!("write {}", path.display()), &cause);
        if path == Path::new("-") {
            let file = io::stdout().as_fd().try_clone_to_owned().map_err(failed)?.into();
            return Ok(Self { path: "the log".into(), file, length: None, is_spare: false });
        }
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().create(true).append(true).open(path).map_err(failed)?;
        let found = file.metadata().map_err(failed)?;
        // A file system without locks is no reason to refuse a run.
        if found.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::Input(format!("another dekabes is writing {}", path.display())));
        }
        if found.is_file() && found.len() > 0 && !may_replace {
            return Err(Error::Input(format!("{} is not empty; add --force to replace it", path.display())));
        }
        Ok(Self { path: path.to_owned(), file, length: found.is_file().then_some(0), is_spare: is_new })
    }

    /// Adds whole games. If they cannot all be written, none is.
    pub fn append(&mut self, text: &[u8]) -> Result<()> {
        self.is_spare = false;
        let cleared = if self.length == Some(0) { self.file.set_len(0) } else { Ok(()) };
        if let Err(cause) = cleared.and_then(|()| self.file.write_all(text)) {
            if let Some(length) = self.length {
                // The first failure is the one to report.
                let _ = self.file.set_len(length);
            }
            return Err(Error::host(format_args!("write {}", self.path.display()), &cause));
        }
        self.length = self.length.map(|length| length + text.len() as u64);
        Ok(())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if self.is_spare {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}
