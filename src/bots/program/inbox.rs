//! A bot's output, cut into lines, in bounded memory.

use std::io::{self, Read};
use std::ops::Range;

use crate::protocol::MAX_LINE;
use crate::text::trimmed;

const READ_BYTES: usize = 1 << 14;

#[derive(Default)]
pub struct Inbox {
    buffer: Vec<u8>,
    /// The bytes of `buffer` that are read but not yet taken.
    waiting: Range<usize>,
    /// How many of those are known to hold no newline.
    searched: usize,
}

pub struct LineTooLong;

impl Inbox {
    /// Reads once. Zero bytes means the end of the stream.
    pub fn fill(&mut self, source: &mut impl Read) -> io::Result<usize> {
        if self.waiting.start > 0 {
            self.buffer.copy_within(self.waiting.clone(), 0);
            self.waiting = 0..self.waiting.len();
        }
        if self.buffer.len() < self.waiting.end + READ_BYTES {
            self.buffer.resize(self.waiting.end + READ_BYTES, 0);
        }
        let count = source.read(&mut self.buffer[self.waiting.end..])?;
        self.waiting.end += count;
        Ok(count)
    }

    /// Takes the next whole line that is not blank. [`Inbox::line`] gives its text until the next fill.
    pub fn take_line(&mut self) -> Result<Option<Range<usize>>, LineTooLong> {
        loop {
            let Range { start, end } = self.waiting;
            let newline = memchr::memchr(b'\n', &self.buffer[start + self.searched..end]);
            let length = newline.map_or(end - start, |at| self.searched + at);
            if length > MAX_LINE {
                return Err(LineTooLong);
            }
            if newline.is_none() {
                self.searched = length;
                return Ok(None);
            }
            self.searched = 0;
            self.waiting.start += length + 1;
            if !self.line(start..start + length).is_empty() {
                return Ok(Some(start..start + length));
            }
        }
    }

    pub fn line(&self, range: Range<usize>) -> &[u8] {
        trimmed(&self.buffer[range])
    }

    /// What has come since the last whole line.
    pub fn unfinished(&self) -> &[u8] {
        self.line(self.waiting.clone())
    }
}
