//! The file that a run writes to. It holds whole games only.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::RunHeader;
use crate::protocol::write_line;
use crate::sys::{Codec, Error, Result, try_advisory_lock};

pub struct Log {
    path: PathBuf,
    /// `None` for stdout.
    file: Option<File>,
    /// How much of a regular file is whole games of this run; `None` for a pipe or a device.
    length: Option<u64>,
    /// Whether this run created the file and has not written to it, so that it is removed on drop.
    is_new_and_empty: bool,
    has_header: bool,
    codec: Option<Codec>,
}

impl Log {
    /// Opens and locks the file, or stdout for `-`. What it holds stays until the first append.
    pub fn claim(path: &Path, may_replace: bool) -> Result<Self> {
        let failed = |cause| Error::path(format_args!("write {}", path.display()), &cause);
        if path == Path::new("-") {
            return Ok(Self {
                path: "to stdout".into(),
                file: None,
                length: None,
                is_new_and_empty: false,
                has_header: false,
                codec: None,
            });
        }
        let is_new = path.symlink_metadata().is_err();
        // Windows cannot shorten a file that was opened to append.
        let file = File::options().create(true).write(true).truncate(false).open(path).map_err(failed)?;
        let found = file.metadata().ok().filter(Metadata::is_file);
        // A file system without locks is no reason to refuse a run.
        if found.is_some() && matches!(try_advisory_lock(&file), Err(TryLockError::WouldBlock)) {
            return Err(Error::Input(format!(
                "another process is writing {}; wait for it to end, or name another file",
                path.display()
            )));
        }
        if found.as_ref().is_some_and(|it| it.len() > 0) && !may_replace {
            return Err(Error::Input(format!("{} is not empty; add --force to replace it", path.display())));
        }
        Ok(Self {
            path: path.to_owned(),
            file: Some(file),
            length: found.map(|_| 0),
            is_new_and_empty: is_new,
            has_header: false,
            codec: Codec::for_name(path),
        })
    }

    /// Continues after the first `length` bytes of the file, which are a run's header and whole games.
    pub fn keep(&mut self, length: u64) -> Result<()> {
        self.length = Some(length);
        self.has_header = length > 0;
        self.cut_to(length).map_err(|cause| self.write_failure(&cause))
    }

    /// Adds games of the run, after its `header` if they are the first.
    pub fn append_games(&mut self, header: &RunHeader, text: &[u8]) -> Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            let mut line = Vec::new();
            write_line(&mut line, header);
            self.append(&line)?;
        }
        if text.is_empty() { Ok(()) } else { self.append(text) }
    }

    /// Adds whole games, as one frame if the file is compressed. If they cannot all be written, none is.
    pub fn append(&mut self, text: &[u8]) -> Result<()> {
        self.is_new_and_empty = false;
        let frame = self.codec.map(|codec| codec.frame(text)).transpose();
        let frame = frame.map_err(|cause| self.write_failure(&cause))?;
        let text = frame.as_deref().unwrap_or(text);
        let cleared = if self.length == Some(0) { self.cut_to(0) } else { Ok(()) };
        if let Err(cause) = cleared.and_then(|()| self.write(text)) {
            if let Some(length) = self.length {
                // The first failure is the one to report.
                let _ = self.cut_to(length);
            }
            return Err(self.write_failure(&cause));
        }
        self.length = self.length.map(|length| length + text.len() as u64);
        Ok(())
    }

    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        match &mut self.file {
            Some(file) => file.write_all(text),
            None => io::stdout().write_all(text).and_then(|()| io::stdout().flush()),
        }
    }

    fn cut_to(&mut self, length: u64) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        file.set_len(length)?;
        file.seek(SeekFrom::Start(length)).map(drop)
    }

    fn write_failure(&self, cause: &io::Error) -> Error {
        Error::host(format_args!("write {}", self.path.display()), cause)
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if self.is_new_and_empty {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}
