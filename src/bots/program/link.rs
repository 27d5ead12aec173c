//! Lines to and from one process. No call here waits past its deadline, whatever the process does.

use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::inbox::{Inbox, LineTooLong};
use super::monitor::{CHECK_EVERY, MemoryLimit, ProcessMonitor};
use crate::bots::cause::{BadOutput, Crash, CrashKind, FaultCause, Timeout};
use crate::bots::confinement::{Launch, PrivateFiles};
use crate::bots::denials::denial_notes;
use crate::bots::exit_time::{Exit, ExitTime};
use crate::bots::stderr_log::{StderrLog, Trace};
use crate::protocol::quote_reply;
use crate::sys::{Child, Ending, Error, PipeReader, PipeWriter, Pipes, interrupt, wait_for_pipes};

/// A wake-up later than this is the referee's own delay, and is not charged to the bot.
const LATE_WAKE: Duration = Duration::from_millis(5);
/// How long a process that closed its stdout has to exit, so that we can report its status.
const EXIT_WAIT: Duration = Duration::from_millis(250);
/// How long to wait, after a signal kills a bot, in case the same signal is on its way to us. A wrapper script
/// can hide the signal, so any other crash gets a tenth of this.
const SIGNAL_WAIT: Duration = Duration::from_millis(500);
/// The most bytes that may queue for a bot that is not reading.
const MAX_BACKLOG: usize = 1 << 20;
/// Enough reads to empty a pipe, but not so many that endless blank lines could stall us.
const READS_BEFORE_A_TURN: usize = 8;

/// Why no line came.
pub enum LinkError {
    Bot(FaultCause),
    /// The bot is not at fault.
    Stop(Error),
}

pub struct Link {
    /// `None` once either side has closed it.
    stdin: Option<PipeWriter>,
    stdout: PipeReader,
    outbox: Vec<u8>,
    inbox: Inbox,
    has_overflowed: bool,
    /// How many lines it has answered with, `ready` included.
    answers: u64,
    exit_time: ExitTime,
    trace: Option<Trace>,
    // Dropped in this order: the monitor must stop using the process id before it is freed.
    monitor: ProcessMonitor,
    child: Child,
    _private_files: Option<PrivateFiles>,
}

impl Link {
    pub fn spawn(
        launch: Launch,
        stderr_log: StderrLog,
        trace: Option<Trace>,
        memory_limit: Option<MemoryLimit>,
        exit_time: ExitTime,
    ) -> io::Result<Self> {
        let (child, Pipes { stdin, stdout, stderr }) = if launch.is_self_bound {
            Child::spawn_self_bound(launch.command)?
        } else {
            Child::spawn(launch.command, launch.restrictions)?
        };
        let monitor = ProcessMonitor::start(child.tree(), stderr, stderr_log, memory_limit)?;
        Ok(Self {
            stdin: Some(stdin),
            stdout,
            outbox: Vec::new(),
            inbox: Inbox::default(),
            has_overflowed: false,
            answers: 0,
            exit_time,
            trace,
            monitor,
            child,
            _private_files: launch.private_files,
        })
    }

    /// Sends what the pipe will take now, and queues the rest.
    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.queue(write);
        self.flush();
        if self.outbox.len() > MAX_BACKLOG {
            self.has_overflowed = true;
            self.outbox = Vec::new();
        }
    }

    /// Sends a script's process its first line, which may be of any length and is not traced.
    pub fn hand_over(&mut self, line: Vec<u8>) {
        self.outbox = line;
        self.flush();
        while !self.outbox.is_empty() && !interrupt::is_requested() && self.poll(CHECK_EVERY).is_ok() {
            self.flush();
        }
    }

    /// Tells a script's process to stop running the script.
    pub fn say_time_is_up(&self) {
        self.child.tree().say_time_is_up();
    }

    /// Sends a question, and returns the answer and how long it took.
    pub fn ask(
        &mut self,
        write: impl FnOnce(&mut Vec<u8>),
        allowance: Option<Duration>,
    ) -> Result<(&[u8], Duration), LinkError> {
        self.check_no_output()?;
        self.queue(write);
        self.receive(allowance)
    }

    /// Sends whatever is queued and waits for a line, both within the one `allowance`.
    pub fn receive(&mut self, allowance: Option<Duration>) -> Result<(&[u8], Duration), LinkError> {
        let allowance = allowance.unwrap_or(Duration::MAX);
        let mut spent = Duration::ZERO;
        let mut step_start = Instant::now();
        let mut reads = 0;
        loop {
            self.flush();
            let wait = allowance.saturating_sub(spent).min(CHECK_EVERY);
            let is_readable = self.poll(wait)?;
            if is_readable {
                reads += u32::from(self.read()?);
            }
            let line = self.take_line()?;
            let now = Instant::now();
            let step = now - std::mem::replace(&mut step_start, now);
            self.monitor.note_run_time(step);
            spent += if step > wait + LATE_WAKE { wait } else { step };
            if let Some(line) = line {
                if !self.outbox.is_empty() {
                    return Err(unrequested(self.inbox.line(line)));
                }
                self.answers += 1;
                return Ok((self.inbox.line(line), spent.min(allowance)));
            }
            interrupt::check().map_err(LinkError::Stop)?;
            // Once it has ended, one more read collects anything that it wrote first.
            if self.child.ending().is_some() && (spent >= allowance || !self.poll(Duration::ZERO)?) {
                return Err(self.crashed());
            }
            if spent >= allowance {
                return Err(LinkError::Bot(self.timeout_cause(reads)));
            }
        }
    }

    /// Delivers the backlog, and then ends its input. It never waits, so call it until the process has gone.
    pub fn wind_down(&mut self) -> Exit {
        self.flush();
        if self.outbox.is_empty() {
            self.stdin.take_if(|stdin| !stdin.flush().is_err_and(|cause| is_temporary(&cause)));
        }
        // Its last words must not fill the pipe and hold it up.
        let _ = self.stdout.read(&mut [0; 1 << 16]);
        if self.child.ending().is_some() { Exit::Done } else { self.exit_time.judge(self.child.tree()) }
    }

    /// How the process ended, if it does by `deadline`.
    pub fn ending_by(&self, deadline: Instant) -> Option<Ending> {
        self.child.ending_by(deadline)
    }

    /// For a process that does nothing between an answer and the next question.
    pub fn measure_only_when_asked(&mut self) {
        self.monitor.measure_only_when_asked();
    }

    pub fn holds_little_memory(&self) -> bool {
        self.monitor.holds_little_memory()
    }

    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    pub fn stderr_tail(&self) -> String {
        self.monitor.stderr_tail()
    }

    /// For a process that has failed: what it was denied that may be the cause.
    pub fn denial_notes(&self) -> Vec<String> {
        denial_notes(&self.child, &self.stderr_tail())
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.child.trail().files_read()
    }

    pub fn take_stderr(&self) -> String {
        self.monitor.take_stderr()
    }

    /// Fails if the process has written anything since its last answer.
    fn check_no_output(&mut self) -> Result<(), LinkError> {
        self.monitor.check().map_err(LinkError::Stop)?;
        if self.has_overflowed {
            return Err(LinkError::Bot(FaultCause::Timeout(Timeout::BacklogFull)));
        }
        for _ in 0..READS_BEFORE_A_TURN {
            if let Some(line) = self.take_line()? {
                return Err(unrequested(self.inbox.line(line)));
            }
            if !self.read()? {
                break;
            }
        }
        match self.inbox.unfinished() {
            [] => Ok(()),
            text => Err(unrequested(text)),
        }
    }

    fn queue(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.outbox.len();
        if !self.has_overflowed {
            write(&mut self.outbox);
        }
        if let Some(trace) = &self.trace {
            trace.show(Trace::SENT, &self.outbox[start..]);
        }
    }

    fn flush(&mut self) {
        let Some(stdin) = &mut self.stdin else { return self.outbox.clear() };
        if self.outbox.is_empty() {
            return;
        }
        match stdin.write(&self.outbox) {
            Ok(count) => drop(self.outbox.drain(..count)),
            Err(cause) if is_temporary(&cause) => {}
            // Whether it died or only closed its stdin shows when we wait for its answer.
            Err(_) => {
                self.stdin = None;
                self.outbox = Vec::new();
            }
        }
    }

    /// Waits until stdout can be read or the backlog can be written. Returns whether stdout can be read.
    fn poll(&self, wait: Duration) -> Result<bool, LinkError> {
        let stdin = self.stdin.as_ref().filter(|_| !self.outbox.is_empty());
        wait_for_pipes(&self.stdout, stdin, wait)
            .map_err(|cause| LinkError::Stop(Error::host("wait for a bot", &cause)))
    }

    /// Reads once, and returns whether anything came.
    fn read(&mut self) -> Result<bool, LinkError> {
        match self.inbox.fill(&mut self.stdout) {
            Ok(0) => Err(self.crashed()),
            Ok(_) => Ok(true),
            Err(cause) if is_temporary(&cause) => Ok(false),
            Err(cause) => Err(LinkError::Stop(Error::host("read from a bot", &cause))),
        }
    }

    fn take_line(&mut self) -> Result<Option<Range<usize>>, LinkError> {
        let line = self.inbox.take_line().map_err(|LineTooLong| {
            LinkError::Bot(FaultCause::BadOutput(BadOutput::TooLong(quote_reply(self.inbox.unfinished()))))
        })?;
        if let (Some(trace), Some(line)) = (&self.trace, &line) {
            trace.show(Trace::RECEIVED, self.inbox.line(line.clone()));
        }
        Ok(line)
    }

    fn crashed(&self) -> LinkError {
        let ending = self.child.ending_by(Instant::now() + EXIT_WAIT);
        // A scheduler that stops the whole job may signal the bot before us, and that is not a crash.
        let was_signalled = ending.is_some_and(Ending::is_by_signal);
        if let Err(error) = interrupt::wait(if was_signalled { SIGNAL_WAIT } else { SIGNAL_WAIT / 10 }) {
            return LinkError::Stop(error);
        }
        let kind = match (self.monitor.exceeded_memory_limit(), ending) {
            (Some(bytes), _) => CrashKind::OverMemoryLimit(bytes),
            (None, Some(ending)) => CrashKind::Ended(ending),
            (None, None) => CrashKind::ClosedStdout,
        };
        let unfinished = Some(self.inbox.unfinished()).filter(|text| !text.is_empty()).map(quote_reply);
        LinkError::Bot(FaultCause::Crash(Crash { kind, unfinished }))
    }

    /// Why there is no whole line at the deadline, given how many `reads` returned something.
    fn timeout_cause(&self, reads: u32) -> FaultCause {
        match self.inbox.unfinished() {
            // It wrote once and then stopped, so the newline is missing and more time would not help.
            text @ [_, _, ..] if reads == 1 => FaultCause::BadOutput(BadOutput::NoNewline(quote_reply(text))),
            [_, ..] => FaultCause::Timeout(Timeout::LineUnfinished),
            [] if self.stdin.is_none() || !self.outbox.is_empty() => FaultCause::Timeout(Timeout::NotReading),
            [] if self.answers == 1 && reads > 0 => FaultCause::Timeout(Timeout::Blank),
            [] if self.answers == 1 => FaultCause::Timeout(Timeout::SilentAtFirstTurn),
            [] => FaultCause::Timeout(Timeout::Silent),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // If it saw its input end first, it might begin to save a file, and be killed with that half written.
        self.child.kill();
    }
}

fn unrequested(output: &[u8]) -> LinkError {
    LinkError::Bot(FaultCause::BadOutput(BadOutput::Unrequested(quote_reply(output))))
}

fn is_temporary(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
