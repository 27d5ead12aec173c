//! `--trace`: every line to and from a copy, shown on stderr.

use std::io::{self, Write};

use crate::text::printable;

/// Holds the copy's name, which starts each line.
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
