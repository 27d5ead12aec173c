//! The first exchange with a bot: `hello`, then `ready`.

use std::fmt;
use std::time::Duration;

use super::link::{Link, LinkError};
use crate::bots::FaultCause;
use crate::protocol::{HELLO, NotReady, Ready};
use crate::sys::Result;
use crate::text::excerpt;

pub enum HandshakeFailure {
    /// It answered with some other line, of which `line` is a quoted excerpt.
    NotReady {
        line: String,
        problem: NotReady,
    },
    NoLine {
        cause: FaultCause,
        time_limit: Duration,
    },
}

/// The inner error is the bot's fault, and the outer one is not.
pub fn handshake(link: &mut Link, time_limit: Option<Duration>) -> Result<Result<Ready, HandshakeFailure>> {
    link.send(|out| out.extend_from_slice(HELLO));
    match link.receive(time_limit) {
        Ok((line, _)) => {
            Ok(Ready::parse(line)
                .map_err(|problem| HandshakeFailure::NotReady { line: excerpt(line), problem }))
        }
        Err(LinkError::Bot(cause)) => {
            Ok(Err(HandshakeFailure::NoLine { cause, time_limit: time_limit.unwrap_or_default() }))
        }
        Err(LinkError::Stop(error)) => Err(error),
    }
}

impl fmt::Display for HandshakeFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotReady { line, problem } => write!(f, "it answered `hello` with {line}: {problem}"),
            Self::NoLine { cause, time_limit } => match cause {
                FaultCause::Timeout(timeout) => {
                    let limit = humantime::format_duration(*time_limit);
                    write!(f, "it did not answer `hello` within {limit}{}", timeout.remark())
                }
                FaultCause::BadOutput(output) => write!(f, "it answered `hello` with {output}"),
                FaultCause::Crash(crash) => write!(f, "it ended before answering `hello`: {crash}"),
            },
        }
    }
}
