//! Why a process could not be started.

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
