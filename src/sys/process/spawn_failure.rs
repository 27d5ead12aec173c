//! Why a process could not be started.

use std::io;

use rustix::io::Errno;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnFailure {
    OutOfFileDescriptors,
    OutOfProcessesOrMemory,
    /// The program is missing, or the interpreter on its `#!` line is.
    NotFound,
    NotExecutable,
    /// The file is neither a binary for this machine nor a script with a `#!` line.
    UnknownFormat,
    Other,
}

impl SpawnFailure {
    pub fn of(cause: &io::Error) -> Self {
        match Errno::from_io_error(cause) {
            Some(Errno::MFILE | Errno::NFILE) => Self::OutOfFileDescriptors,
            Some(Errno::AGAIN | Errno::NOMEM) => Self::OutOfProcessesOrMemory,
            Some(Errno::ACCESS) => Self::NotExecutable,
            Some(Errno::NOEXEC) => Self::UnknownFormat,
            _ if cause.kind() == io::ErrorKind::NotFound => Self::NotFound,
            _ => Self::Other,
        }
    }
}
