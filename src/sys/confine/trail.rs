//! What a confined process has read and been refused, so that a failure can be given its true cause.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::sys::{lock, shell};
use crate::text::shortened;

const MOST_DENIALS: usize = 32;
const MOST_FILES: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Denial {
    Secret(PathBuf),
    Read(PathBuf),
    Write(PathBuf),
    /// Running a program that was made, after the process started, in a folder that leads to a secret.
    NewProgram(PathBuf),
    Network,
    OtherProcess,
    /// It was killed for writing more than this many bytes.
    Disk(u64),
    /// It was killed for having more than this many processes or threads.
    TooMany(usize, &'static str),
}

impl Denial {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Secret(path) | Self::Read(path) | Self::Write(path) | Self::NewProgram(path) => Some(path),
            _ => None,
        }
    }

    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Disk(_) | Self::TooMany(..))
    }
}

impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path().map(|path| shortened(&path.to_string_lossy(), 200)).unwrap_or_default();
        match self {
            Self::Secret(_) => write!(
                f,
                "it was denied {path}, which is a secret of this run; if it needs that, give the run another file, \
                 or add --no-sandbox"
            ),
            Self::Read(_) => write!(
                f,
                "the sandbox kept it from reading {path}; if it needs that, add --allow-read {}",
                shell::word(&path)
            ),
            Self::Write(_) => write!(
                f,
                "the sandbox kept it from writing {path}; it can write in $TMPDIR, and a bot that is a folder can \
                 write in that"
            ),
            Self::NewProgram(_) => write!(
                f,
                "it was kept from running {path}, a new program in a folder that leads to this run's log, deals or output; \
                 build it beforehand, keep those files elsewhere, or add --no-sandbox"
            ),
            Self::Network => {
                write!(f, "the sandbox has no network; if it needs one and you trust it, add --no-sandbox")
            }
            Self::OtherProcess => write!(
                f,
                "it was kept from a process that it did not start; if it needs that and you trust it, add --no-sandbox"
            ),
            Self::Disk(bytes) => write!(f, "the sandbox stopped it for writing over {} MiB", bytes >> 20),
            Self::TooMany(most, things) => {
                write!(f, "the sandbox stopped it for having over {most} {things}")
            }
        }
    }
}

/// What one confined process and its descendants have been seen to do.
#[derive(Clone, Default)]
pub struct Trail {
    denials: Arc<Mutex<Vec<Denial>>>,
    files_read: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Trail {
    /// The latest, oldest first.
    pub fn denials(&self) -> Vec<Denial> {
        lock(&self.denials).clone()
    }

    /// Their real paths.
    pub fn files_read(&self) -> Vec<PathBuf> {
        lock(&self.files_read).iter().cloned().collect()
    }

    pub(super) fn add_denial(&self, denial: Denial) {
        let mut kept = lock(&self.denials);
        kept.retain(|earlier| *earlier != denial);
        if kept.len() == MOST_DENIALS {
            kept.remove(0);
        }
        kept.push(denial);
    }

    pub(super) fn add_file_read(&self, real: &Path) {
        let mut files = lock(&self.files_read);
        if files.len() < MOST_FILES {
            files.insert(real.to_owned());
        }
    }
}
