//! What a confined process was refused, so that a failure can be given its true cause.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::text::shortened;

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
                shlex::try_quote(&path).unwrap_or_default()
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
