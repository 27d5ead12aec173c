//! The terminal on stdin and stdout.

use std::io::{IsTerminal, stdin, stdout};

use super::os::takes_escape_codes;
pub use super::os::{HiddenTyping, SignalHandlers, discard_keys};

pub fn is_screen() -> bool {
    stdout().is_terminal()
}

/// Whether a person both reads our output and types our input.
pub fn is_interactive() -> bool {
    is_screen() && stdin().is_terminal()
}

/// Whether the terminal takes no escape codes.
pub fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb") || !takes_escape_codes()
}

/// The columns and rows of the terminal on stdout, if it is one and knows them.
pub fn size() -> Option<(usize, usize)> {
    let (width, height) = terminal_size::terminal_size_of(stdout())?;
    Some((width.0.into(), height.0.into()))
}
