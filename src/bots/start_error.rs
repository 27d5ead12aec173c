//! A bot that cannot start: an error before a game, and a forfeit in the middle of one.

use std::io;
use std::path::Path;

use super::program::HandshakeFailure;
use super::{BotSpec, Clock, Failure, FaultCause, Player, advice};
use crate::game::{Decision, Fault, Reason, Turn};
use crate::sys::{Error, SpawnFailure, shown_path};
use crate::text::{io_problem, shortened};

#[derive(Debug)]
pub enum StartError {
    /// The bot is at fault.
    Bot { cause: String, stderr: String },
    /// The bot is not at fault, and the run stops.
    Stop(Error),
}

impl StartError {
    pub(super) fn bot(cause: String) -> Self {
        Self::Bot { cause, stderr: String::new() }
    }

    pub(super) fn of_handshake(failure: &HandshakeFailure, spec: &BotSpec, stderr: String) -> Self {
        let diagnosis = match failure {
            HandshakeFailure::NoLine { cause: FaultCause::Crash(crash), .. } => crash.diagnosis(&stderr),
            _ => None,
        };
        let cause = match diagnosis {
            Some(diagnosis) => diagnosis.to_string(),
            None => format!("{failure}{}", advice::on_handshake(failure, spec)),
        };
        Self::Bot { cause, stderr }
    }

    pub(super) fn of_spawn(cause: &io::Error, program: &Path, folder: &Path) -> Self {
        let shown = shortened(&program.to_string_lossy(), 200);
        let by_contents_or = |general| Self::bot(advice::on_contents(program, folder).unwrap_or(general));
        match SpawnFailure::of(cause) {
            SpawnFailure::OutOfFileDescriptors => Self::Stop(Error::Host(
                "too few file descriptors to start another bot; lower --concurrency, or raise `ulimit -n`"
                    .to_owned(),
            )),
            SpawnFailure::OutOfProcessesOrMemory => Self::Stop(Error::Host(format!(
                "cannot start another bot ({}); lower --concurrency",
                io_problem(cause)
            ))),
            SpawnFailure::NotFound => by_contents_or(advice::on_missing_program(program, folder)),
            SpawnFailure::NotExecutable => by_contents_or(advice::on_not_executable(program, folder)),
            SpawnFailure::UnknownFormat => {
                by_contents_or(format!("{shown} is not a program for this machine, or lacks a #! line"))
            }
            SpawnFailure::Other => Self::bot(io_problem(cause)),
        }
    }

    /// The error for a bot that cannot start before a game.
    pub fn into_error(self, spec: &BotSpec) -> Error {
        let (cause, stderr) = match self {
            Self::Bot { cause, stderr } => (cause, stderr),
            Self::Stop(error) => return error,
        };
        let place = if spec.owns_folder && spec.source.is_none() {
            format!(" in {}", shown_path(&spec.folder))
        } else {
            String::new()
        };
        let mut message = format!("cannot start `{}`{place}: {cause}", shortened(&spec.typed(), 200));
        message += &advice::on_label(spec).unwrap_or_default();
        for line in stderr.lines() {
            message += &format!("\n  | {line}");
        }
        Error::Input(message)
    }

    /// A player that forfeits its game, for a bot that cannot start again in the middle of one.
    pub fn into_forfeiter(self) -> Result<Box<dyn Player>, Error> {
        match self {
            Self::Bot { cause, stderr } => {
                let fault = Fault::new(Reason::Crash, format_args!("could not be restarted: {cause}"));
                Ok(Box::new(Forfeiter { fault, stderr }))
            }
            Self::Stop(error) => Err(error),
        }
    }
}

/// Takes the seat of a bot that could not be restarted, and forfeits at its first turn.
struct Forfeiter {
    fault: Fault,
    stderr: String,
}

impl Player for Forfeiter {
    fn choose(&mut self, _: &Turn, _: &mut Clock) -> Result<Decision, Failure> {
        Err(self.fault.clone().into())
    }

    fn stderr_tail(&self) -> String {
        self.stderr.clone()
    }
}
