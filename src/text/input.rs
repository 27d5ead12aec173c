//! The one way in for every file we read, however an editor or a shell saved it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Codec;
use crate::error::{Error, Result, plain};

/// The longest line of a file, and the largest script or settings file, in bytes.
const MAX_TEXT: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The name to show for a path that may be `-`.
pub fn shown_path(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { super::printable(&path.to_string_lossy()) }
}

/// A whole small file as text with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let name = shown_path(path);
    let mut bytes = Vec::new();
    open(path)?
        .take(MAX_TEXT as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::path(format_args!("read {name}"), &cause))?;
    if bytes.len() > MAX_TEXT {
        return Err(Error::Input(format!("{name} is larger than 1 MiB")));
    }
    let text = std::str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
        Error::Input(format!("{name}:{line}: this is not UTF-8 or UTF-16 text; save it as UTF-8"))
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    let source: io::Result<Box<dyn Read>> = if path == Path::new("-") {
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path)
            .and_then(|file| if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(file) })
            .map(|file| Box::new(file) as _)
    };
    source.and_then(as_utf8).map_err(|cause| Error::path(format_args!("read {}", shown_path(path)), &cause))
}

/// The first bytes of `source`, and a reader that still yields all of it. An error will come again in its turn.
fn peek(mut source: Box<dyn Read>) -> (Vec<u8>, Box<dyn Read>) {
    struct Failing(io::Error);
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(self.0.kind(), plain(&self.0)))
        }
    }
    let mut head = Vec::new();
    if let Err(cause) = source.by_ref().take(2).read_to_end(&mut head) {
        source = Box::new(Failing(cause));
    }
    (head.clone(), Box::new(Cursor::new(head).chain(source)))
}

fn as_utf8(source: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let (head, source) = peek(source);
    let (head, source) = match Codec::for_first_bytes(&head) {
        Some(codec) => peek(codec.reader(source)?),
        None => (head, source),
    };
    let encoding = match head[..] {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => UTF_16BE,
        _ => return Ok(source),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source)))
}

/// Why a file's next line could not be had.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("this line is longer than 1 MiB")]
    TooLong,
    #[error("the file cannot be read from here on: {}", plain(.0))]
    Io(#[from] io::Error),
}

/// Streams the non-blank lines of a file, in bounded memory.
pub struct LineReader {
    name: String,
    source: BufReader<Box<dyn Read>>,
    line: Vec<u8>,
    lines_read: u64,
    number: u64,
    bytes_read: u64,
    has_hit_the_end: bool,
}

impl LineReader {
    /// Opens a file, or stdin for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::over_utf8(shown_path(path), open(path)?))
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        let source = as_utf8(Box::new(Cursor::new(bytes))).unwrap_or_else(|_| Box::new(io::empty()));
        Self::over_utf8(name.to_owned(), source)
    }

    fn over_utf8(name: String, source: Box<dyn Read>) -> Self {
        let source = BufReader::with_capacity(1 << 16, source);
        Self {
            name,
            source,
            line: Vec::new(),
            lines_read: 0,
            number: 0,
            bytes_read: 0,
            has_hit_the_end: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of the last line given out or refused, counting from 1; 0 before any.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// How much text has been read, unless that ran into the end of the file rather than a newline.
    pub fn whole_text(&self) -> Option<u64> {
        (!self.has_hit_the_end).then_some(self.bytes_read)
    }

    /// The next line that is not blank, trimmed.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, Unreadable> {
        loop {
            self.line.clear();
            let read = (&mut self.source).take(MAX_TEXT as u64 + 1).read_until(b'\n', &mut self.line);
            self.bytes_read += self.line.len() as u64;
            self.has_hit_the_end = match &read {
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
            return if is_too_long { Err(Unreadable::TooLong) } else { Ok(Some(trimmed(&self.line))) };
        }
    }
}

/// A line without its byte-order mark and the white space around it.
pub fn trimmed(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    line.strip_prefix(BYTE_ORDER_MARK).map_or(line, <[u8]>::trim_ascii)
}
