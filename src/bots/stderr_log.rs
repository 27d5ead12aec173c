//! Where one process's stderr goes: a short tail for reports, a capped file, and the trace.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::diagnosis::telling_tail;
use crate::sys::{Error, Result, lock};
use crate::text::printable;

const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 12;
/// The most that is kept, or traced, of one process's stderr.
const CAP_BYTES: u64 = 1 << 20;
const CAP_NOTICE: &[u8] = b"\n[dekabes: 1 MiB reached; the rest is dropped]\n";

/// How much of each log is from earlier runs, and so outside this run's cap.
static EARLIER_LENGTHS: Mutex<BTreeMap<PathBuf, u64>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub struct StderrLog {
    tail: Vec<u8>,
    /// How many bytes have come since the last [`StderrLog::take_new`].
    new_bytes: usize,
    kept_bytes: u64,
    log: Option<(PathBuf, File)>,
    trace: Option<Trace>,
    failure: Option<Error>,
    /// Set in `dekabes bot`, whose real stderr the referee reads and logs.
    writes_to_stderr: bool,
}

impl StderrLog {
    /// Appends to `log`, so that a restarted process adds to its predecessor's, under the same cap.
    pub fn new(log: Option<&Path>, trace: Option<Trace>) -> Result<Self> {
        let mut stderr_log = Self { trace, ..Self::default() };
        if let Some(path) = log {
            let failed = |cause| Error::host(format_args!("write {}", path.display()), &cause);
            let file = File::options().create(true).append(true).open(path).map_err(failed)?;
            let length = file.metadata().map_err(failed)?.len();
            let mut lengths = lock(&EARLIER_LENGTHS);
            stderr_log.kept_bytes = length.saturating_sub(*lengths.entry(path.to_owned()).or_insert(length));
            stderr_log.log = Some((path.to_owned(), file));
        }
        Ok(stderr_log)
    }

    pub fn to_stderr() -> Self {
        Self { writes_to_stderr: true, ..Self::default() }
    }

    pub fn append(&mut self, bytes: &[u8]) {
        if self.writes_to_stderr {
            return drop(io::stderr().write_all(bytes));
        }
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        self.new_bytes = self.new_bytes.saturating_add(bytes.len());
        let Some(room) = CAP_BYTES.checked_sub(self.kept_bytes) else { return };
        self.kept_bytes += bytes.len() as u64;
        self.write(&bytes[..bytes.len().min(room as usize)]);
        if self.kept_bytes > CAP_BYTES {
            self.write(CAP_NOTICE);
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if let Some(trace) = &self.trace {
            trace.show(Trace::STDERR, bytes);
        }
        if let Some((path, file)) = &mut self.log
            && let Err(cause) = file.write_all(bytes)
        {
            self.failure = Some(Error::host(format_args!("write {}", path.display()), &cause));
            self.log = None;
        }
    }

    /// Fails if a write to the file has failed.
    pub fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// What has come since the last call, or the last 4 KiB of it.
    pub fn take_new(&mut self) -> String {
        let start = self.tail.len().saturating_sub(std::mem::take(&mut self.new_bytes));
        String::from_utf8_lossy(&self.tail[start..]).into_owned()
    }

    /// The last few lines and any that tell the cause of a crash, safe to print.
    pub fn tail(&self) -> String {
        telling_tail(&String::from_utf8_lossy(&self.tail), TAIL_LINES, 200)
    }
}

/// `--trace`: every line to and from a process, shown on stderr after this name.
#[derive(Clone)]
pub struct Trace(pub String);

impl Trace {
    pub const SENT: char = '<';
    pub const RECEIVED: char = '>';
    pub const STDERR: char = '!';

    pub fn show(&self, mark: char, bytes: &[u8]) {
        let mut shown = String::new();
        for line in String::from_utf8_lossy(bytes).lines() {
            shown += &format!("{} {mark} {}\n", self.0, printable(line));
        }
        // A trace that nobody reads must not stop the game.
        let _ = io::stderr().write_all(shown.as_bytes());
    }
}
