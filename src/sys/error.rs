//! The ways a command can stop early. A bot's fault is not among them: that is a result.

use std::fmt::Display;
use std::io;

use crate::text::plain;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage or input, including a bot that cannot start.
    #[error("{0}")]
    Input(String),
    /// The machine let us down: a full disk, no file descriptors.
    #[error("{0}")]
    Host(String),
    /// Whoever read our output has gone, so there is nobody to tell.
    #[error("the output was closed")]
    ClosedPipe,
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// Fails with every one of the `problems`, if there are any.
    pub fn all(problems: Vec<String>) -> Result<()> {
        if problems.is_empty() { Ok(()) } else { Err(Self::Input(problems.join("\nerror: "))) }
    }

    /// The host failed while we tried to `action` ("write games.jsonl").
    pub fn host(action: impl Display, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Host(format!("cannot {action}: {}", plain(cause))),
        }
    }

    /// A path that the user gave would not let us `action` ("read deals.jsonl").
    pub fn path(action: impl Display, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::host(action, cause),
            _ => Self::Input(format!("cannot {action}: {}", plain(cause))),
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Host(_) | Self::ClosedPipe => 1,
            Self::Input(_) => 2,
            Self::Interrupted => 130,
        }
    }
}
