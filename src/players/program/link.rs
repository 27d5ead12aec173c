//! Lines to and from one process. No call here waits past its deadline, whatever the process does.

use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::process::{ChildStdin, ChildStdout, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::inbox::{Inbox, LineTooLong};
use super::monitor::{MemoryLimit, ProcessMonitor};
use crate::players::stderr_log::{StderrLog, Trace};
use crate::sys::{Child, Error, Pipes, interrupt};
use crate::text::excerpt;

/// How often a wait looks up, for an interrupt or a dead process whose child holds the pipe.
const TICK: Duration = Duration::from_millis(20);
/// A wake-up later than this is the referee's own delay, and is not charged to the bot.
const LATE_WAKE: Duration = Duration::from_millis(5);
/// How long a process that closed its stdout has to exit, so that we can give its status.
const EXIT_WAIT: Duration = Duration::from_millis(250);
/// How long after a bot dies of a signal the same signal may still reach us. A wrapper can hide the signal, so
/// any other death gets a tenth of this.
const SIGNAL_WAIT: Duration = Duration::from_millis(500);
/// The most that may queue for a bot that is not reading.
const MAX_BACKLOG: usize = 1 << 20;
/// Enough reads to empty a pipe, but not so many that blank lines could keep us there.
const READS_BEFORE_A_TURN: usize = 8;

/// Why no line came.
pub enum LinkError {
    /// Time ran out. The text adds to "no reply within 1s".
    Late(String),
    Garbled(String),
    Ended(String),
    Stop(Error),
}

pub struct Link {
    /// `None` once either side has closed it.
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    outbox: Vec<u8>,
    inbox: Inbox,
    has_overflowed: bool,
    /// When the process must have left, once it has been told to.
    farewell: Option<Instant>,
    trace: Option<Trace>,
    // Dropped in this order: the warden must let go before the process id is freed.
    monitor: ProcessMonitor,
    child: Child,
}

impl Link {
    pub fn spawn(
        command: Command,
        stderr_log: StderrLog,
        trace: Option<Trace>,
        memory_limit: Option<MemoryLimit>,
    ) -> io::Result<Self> {
        let (child, Pipes { stdin, stdout, stderr }) = Child::spawn(command)?;
        let monitor = ProcessMonitor::start(child.tree(), stderr, stderr_log, memory_limit)?;
        let (stdin, outbox, inbox) = (Some(stdin), Vec::new(), Inbox::default());
        Ok(Self {
            stdin,
            stdout,
            outbox,
            inbox,
            has_overflowed: false,
            farewell: None,
            trace,
            monitor,
            child,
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

    /// Sends a question, and returns the answer and how long it took.
    pub fn ask(
        &mut self,
        write: impl FnOnce(&mut Vec<u8>),
        allowance: Option<Duration>,
    ) -> Result<(&[u8], Duration), LinkError> {
        self.expect_silence()?;
        self.queue(write);
        self.receive(allowance)
    }

    /// Sends whatever is queued and waits for a line, both within the one `allowance`.
    pub fn receive(&mut self, allowance: Option<Duration>) -> Result<(&[u8], Duration), LinkError> {
        let allowance = allowance.unwrap_or(Duration::MAX);
        let mut spent = Duration::ZERO;
        let mut lap_start = Instant::now();
        let mut reads = 0;
        loop {
            self.flush();
            let wait = allowance.saturating_sub(spent).min(TICK);
            let is_readable = self.poll(wait)?;
            if is_readable {
                reads += u32::from(self.read()?);
            }
            let line = self.take_line()?;
            let now = Instant::now();
            let lap = now - std::mem::replace(&mut lap_start, now);
            spent += if lap > wait + LATE_WAKE { wait } else { lap };
            if let Some(line) = line {
                if !self.outbox.is_empty() {
                    return Err(self.unasked(self.inbox.line(line)));
                }
                return Ok((self.inbox.line(line), spent.min(allowance)));
            }
            interrupt::check().map_err(LinkError::Stop)?;
            // Once it has ended, one more read collects anything that it wrote first.
            if self.child.ending().is_some() && (spent >= allowance || !self.poll(Duration::ZERO)?) {
                return Err(self.ended());
            }
            if spent >= allowance {
                return Err(self.late(reads));
            }
        }
    }

    /// Delivers the backlog if it can, then signals the end of input.
    pub fn close_input(&mut self, deadline: Instant) {
        while !self.outbox.is_empty() && Instant::now() < deadline && !interrupt::is_requested() {
            std::thread::sleep(Duration::from_millis(1));
            self.flush();
        }
        self.stdin = None;
        self.farewell = Some(deadline);
    }

    /// How the process ended, if it does by `deadline`.
    pub fn ending_by(&self, deadline: Instant) -> Option<String> {
        self.child.ending_by(deadline)
    }

    pub fn stderr_tail(&self) -> String {
        self.monitor.stderr_tail()
    }

    /// Fails if the process has said anything since its last answer.
    fn expect_silence(&mut self) -> Result<(), LinkError> {
        self.monitor.check().map_err(LinkError::Stop)?;
        if self.has_overflowed {
            return Err(LinkError::Late("; it left more than 1 MiB of events unread".to_owned()));
        }
        for _ in 0..READS_BEFORE_A_TURN {
            if let Some(line) = self.take_line()? {
                return Err(self.unasked(self.inbox.line(line)));
            }
            if !self.read()? {
                break;
            }
        }
        match self.inbox.unfinished() {
            [] => Ok(()),
            text => Err(self.unasked(text)),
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
            Err(cause) if is_passing(&cause) => {}
            // Whether it died or only stopped listening shows when we wait for its answer.
            Err(_) => (self.stdin, self.outbox) = (None, Vec::new()),
        }
    }

    /// Waits until a pipe can move. Returns whether stdout can.
    fn poll(&self, wait: Duration) -> Result<bool, LinkError> {
        let output = PollFd::new(&self.stdout, PollFlags::IN);
        let pipes: &mut [PollFd] = match self.stdin.as_ref().filter(|_| !self.outbox.is_empty()) {
            Some(stdin) => &mut [output, PollFd::new(stdin, PollFlags::OUT)],
            None => &mut [output],
        };
        match poll(pipes, Some(&Timespec::try_from(wait).expect("it is at most a tick"))) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(!pipes[0].revents().is_empty()),
            Err(cause) => Err(LinkError::Stop(Error::host("wait for a bot", &cause.into()))),
        }
    }

    /// Reads once, and returns whether anything came.
    fn read(&mut self) -> Result<bool, LinkError> {
        match self.inbox.fill(&mut self.stdout) {
            Ok(0) => Err(self.ended()),
            Ok(_) => Ok(true),
            Err(cause) if is_passing(&cause) => Ok(false),
            Err(cause) => Err(LinkError::Stop(Error::host("read from a bot", &cause))),
        }
    }

    fn take_line(&mut self) -> Result<Option<Range<usize>>, LinkError> {
        let line = self.inbox.take_line().map_err(|LineTooLong| {
            LinkError::Garbled(format!("a line longer than 1 MiB: {}", excerpt(self.inbox.unfinished())))
        })?;
        if let (Some(trace), Some(line)) = (&self.trace, &line) {
            trace.show(Trace::RECEIVED, self.inbox.line(line.clone()));
        }
        Ok(line)
    }

    fn unasked(&self, text: &[u8]) -> LinkError {
        LinkError::Garbled(format!("output that nothing asked for: {}", excerpt(text)))
    }

    fn ended(&self) -> LinkError {
        let ending = self.child.ending_by(Instant::now() + EXIT_WAIT);
        // A scheduler that stops the whole job may get to the bot first, and that is no crash.
        let was_signalled = ending.as_ref().is_some_and(|ending| ending.contains("SIG"));
        if let Err(error) = interrupt::wait(if was_signalled { SIGNAL_WAIT } else { SIGNAL_WAIT / 10 }) {
            return LinkError::Stop(error);
        }
        let cause = self.monitor.verdict().or(ending).unwrap_or_else(|| "closed its stdout".to_owned());
        match self.inbox.unfinished() {
            [] => LinkError::Ended(cause),
            text => LinkError::Ended(format!("{cause}, after half a line: {}", excerpt(text))),
        }
    }

    fn late(&self, reads: u32) -> LinkError {
        match self.inbox.unfinished() {
            // It said its piece in one go and stopped; more time would not have helped.
            text @ [_, _, ..] if reads == 1 => {
                LinkError::Garbled(format!("half a line, with no newline after it: {}", excerpt(text)))
            }
            [_, ..] => LinkError::Late("; its line was still unfinished".to_owned()),
            [] if self.stdin.is_none() || !self.outbox.is_empty() => {
                LinkError::Late("; it has stopped reading its input".to_owned())
            }
            [] => LinkError::Late(String::new()),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(deadline) = self.farewell {
            self.child.ending_by(deadline);
        }
    }
}

fn is_passing(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
