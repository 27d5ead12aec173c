//! What exactly went wrong with a bot's process. A [`Fault`] is made from this, and advice is chosen by it.

use std::fmt;
use std::time::Duration;

use super::{Clock, Diagnosis};
use crate::game::{Fault, Reason};
use crate::sys::Ending;

/// How long we wait for a first answer that is overdue, to learn why it is.
pub const LATE_ANSWER_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultCause {
    Timeout(Timeout),
    BadOutput(BadOutput),
    Crash(Crash),
}

/// What the bot was doing when its time ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timeout {
    Silent,
    /// It has written nothing since `ready`.
    SilentAtFirstTurn,
    /// Its first answer took this long, and it answered the same turn again in time.
    SlowAtFirst(Duration),
    /// Its first answer took this long, and it was late again.
    AlwaysSlow(Duration),
    /// Its first answer took this long, and it failed in some other way when it was asked again.
    Slow(Duration),
    /// It has written only white space since `ready`.
    Blank,
    LineUnfinished,
    NotReading,
    /// It let so many events pile up unread that we stopped sending.
    BacklogFull,
}

/// Output that is not one line in answer to one message. Each holds a quoted excerpt of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadOutput {
    TooLong(String),
    Unrequested(String),
    NoNewline(String),
}

/// The bot's output ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash {
    pub kind: CrashKind,
    /// A quoted excerpt of anything that it wrote after its last whole line.
    pub unfinished: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashKind {
    Ended(Ending),
    /// We killed it for using more than this many bytes.
    OverMemoryLimit(u64),
    /// It is still running.
    ClosedStdout,
}

impl FaultCause {
    /// The forfeit for the transcript. A timeout also uses up the clock.
    pub(super) fn to_fault(&self, clock: &mut Clock) -> Fault {
        match self {
            Self::Timeout(timeout) => clock.time_out(timeout.remark()),
            Self::BadOutput(output) => Fault::new(Reason::BadReply, output),
            Self::Crash(crash) => Fault::new(Reason::Crash, crash),
        }
    }

    /// As [`Self::to_fault`], with the error that a crash left in the bot's `stderr`.
    pub(super) fn to_diagnosed_fault(&self, clock: &mut Clock, stderr: &str) -> Fault {
        if let Self::Crash(crash) = self
            && let Some(diagnosis) = crash.diagnosis(stderr)
        {
            return Fault::new(Reason::Crash, format_args!("{crash}: {diagnosis}"));
        }
        self.to_fault(clock)
    }
}

impl Crash {
    /// The error that it died of, if its `stderr` tells. One that it logged before it quit or was stopped is no cause.
    pub(super) fn diagnosis(&self, stderr: &str) -> Option<Diagnosis> {
        match self.kind {
            CrashKind::Ended(Ending::Code(0)) | CrashKind::OverMemoryLimit(_) => None,
            CrashKind::Ended(_) | CrashKind::ClosedStdout => Diagnosis::of(stderr),
        }
    }
}

impl Timeout {
    /// The words that follow "no reply within 1s".
    pub(super) fn remark(self) -> &'static str {
        match self {
            Self::Silent
            | Self::SilentAtFirstTurn
            | Self::SlowAtFirst(_)
            | Self::AlwaysSlow(_)
            | Self::Slow(_)
            | Self::Blank => "",
            Self::LineUnfinished => "; its line was still unfinished",
            Self::NotReading => "; it has stopped reading its input",
            Self::BacklogFull => "; it left more than 1 MiB of events unread",
        }
    }
}

impl fmt::Display for BadOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong(text) => write!(f, "a line longer than 1 MiB: {text}"),
            Self::Unrequested(text) => write!(f, "output that nothing asked for: {text}"),
            Self::NoNewline(text) => write!(f, "half a line, with no newline after it: {text}"),
        }
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            CrashKind::Ended(ending) => write!(f, "{ending}")?,
            CrashKind::OverMemoryLimit(bytes) => {
                write!(f, "stopped for using more than its memory limit of {} MiB", bytes.div_ceil(1 << 20))?;
            }
            CrashKind::ClosedStdout => f.write_str("closed its stdout")?,
        }
        self.unfinished.as_ref().map_or(Ok(()), |text| write!(f, ", after half a line: {text}"))
    }
}
