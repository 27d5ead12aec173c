//! Text cut into lines, from any reader.

use std::io::{self, BufRead, BufReader, Read};

use super::io_problem;

/// The longest line of a file, and the largest script or settings file, in bytes.
pub const MAX_TEXT: usize = 1 << 20;
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Why the next line could not be read.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("this line is longer than 1 MiB")]
    TooLong,
    #[error("the file cannot be read from here on: {}", io_problem(.0))]
    Io(#[from] io::Error),
}

/// Streams the non-blank lines of UTF-8 text, in bounded memory.
pub struct LineReader {
    name: String,
    source: BufReader<Box<dyn Read + Send>>,
    line: Vec<u8>,
    lines_read: u64,
    number: u64,
    bytes_read: u64,
    is_at_end: bool,
    /// Why not even the first bytes could be read.
    first_error: Option<io::Error>,
}

impl LineReader {
    pub fn new(name: String, source: Box<dyn Read + Send>) -> Self {
        let source = BufReader::with_capacity(1 << 16, source);
        Self {
            name,
            source,
            line: Vec::new(),
            lines_read: 0,
            number: 0,
            bytes_read: 0,
            is_at_end: false,
            first_error: None,
        }
    }

    /// A file that fails at its first line.
    #[cfg(feature = "cli")]
    pub fn damaged(name: String, cause: io::Error) -> Self {
        Self { first_error: Some(cause), ..Self::new(name, Box::new(io::empty())) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of the last line returned or rejected, counting from 1; 0 before any.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// How many bytes have been read, or `None` if the last read stopped at the end of the file, not at a newline.
    pub fn complete_bytes(&self) -> Option<u64> {
        (!self.is_at_end).then_some(self.bytes_read)
    }

    /// The next line that is not blank, trimmed.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, LineError> {
        loop {
            self.line.clear();
            let read = match self.first_error.take() {
                Some(cause) => Err(cause),
                None => (&mut self.source).take(MAX_TEXT as u64 + 1).read_until(b'\n', &mut self.line),
            };
            self.bytes_read += self.line.len() as u64;
            self.is_at_end = match &read {
                Ok(_) => !self.line.ends_with(b"\n") && self.line.len() <= MAX_TEXT,
                Err(cause) => cause.kind() == io::ErrorKind::UnexpectedEof,
            };
            if matches!(read, Ok(0)) {
                return Ok(None);
            }
            self.lines_read += 1;
            let is_too_long = self.line.len() > MAX_TEXT && !self.line.ends_with(b"\n");
            if read.is_ok() && !is_too_long && trimmed(&self.line).is_empty() {
                continue;
            }
            self.number = self.lines_read;
            read?;
            return if is_too_long { Err(LineError::TooLong) } else { Ok(Some(trimmed(&self.line))) };
        }
    }
}

/// A line without its byte-order mark and the white space around it.
pub fn trimmed(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).map_or(line, <[u8]>::trim_ascii)
}
