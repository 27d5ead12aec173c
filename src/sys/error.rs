//! The ways a command can stop early. A bot's forfeit is not one: it is a game's result.

use std::fmt::Display;
use std::io;

use crate::language::{io_cause, tr};
use crate::text::io_problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage or input, including a bot that cannot start.
    #[error("{0}")]
    Input(String),
    /// A failure of the machine, such as a full disk or too few file descriptors.
    #[error("{0}")]
    Host(String),
    /// The reader of our output closed it, as `head` does. No message is printed.
    #[error("the output was closed")]
    ClosedPipe,
    /// The command cannot go on, as when a bot has changed under it. What it did before that is good.
    #[error("{0}")]
    Stopped(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// Fails with every one of the `problems`, if there are any.
    pub fn all(mut problems: Vec<String>) -> Result<()> {
        problems.dedup();
        if problems.is_empty() { Ok(()) } else { Err(Self::Input(problems.join("\nerror: "))) }
    }

    /// The host failed while we tried to `action` ("write games.jsonl").
    pub fn host(action: impl Display, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Host(format!("cannot {action}: {}", io_problem(cause))),
        }
    }

    /// A path that the user gave was unusable when we tried to `action` ("read deals.jsonl").
    pub fn path(action: impl Display, cause: &io::Error) -> Self {
        Self::about_path(format!("cannot {action}: {}", io_problem(cause)), cause)
    }

    /// As [`Error::path`], in the player's language.
    pub fn reading(file: impl Display, cause: &io::Error) -> Self {
        Self::about_path(tr!("cannot-read", file, cause = io_cause(cause)), cause)
    }

    pub fn writing(file: impl Display, cause: &io::Error) -> Self {
        Self::about_path(tr!("cannot-write", file, cause = io_cause(cause)), cause)
    }

    pub fn writing_in(folder: impl Display, cause: &io::Error) -> Self {
        Self::about_path(tr!("cannot-write-in", folder, cause = io_cause(cause)), cause)
    }

    fn about_path(message: String, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Host(message),
            _ => Self::Input(message),
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Host(_) | Self::Stopped(_) | Self::ClosedPipe => 1,
            Self::Input(_) => 2,
            Self::Interrupted => 130,
        }
    }
}
