//! The terminal's modes.

use std::io::stdin;
use std::time::Duration;

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr};

pub fn takes_escape_codes() -> bool {
    true
}

/// Throws away what has been typed, whole line or not, waiting up to `time` for a key. Returns whether there was any.
pub fn discard_keys(time: Duration) -> bool {
    let Ok(before) = tcgetattr(stdin()) else { return false };
    let mut timed = before.clone();
    timed.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
    timed.special_codes[SpecialCodeIndex::VMIN] = 0;
    // It is in tenths of a second.
    timed.special_codes[SpecialCodeIndex::VTIME] = (time.as_millis() / 100).try_into().unwrap_or(u8::MAX);
    let read = tcsetattr(stdin(), OptionalActions::Now, &timed)
        .and_then(|()| rustix::io::read(stdin(), &mut [0; 4096]));
    let _ = tcsetattr(stdin(), OptionalActions::Now, &before);
    read.is_ok_and(|count| count > 0)
}

/// While it lives, the terminal does not echo, so what is typed between prompts does not show in the middle of our
/// output. Dropping it also undoes the modes of a prompt that is still open.
pub struct HiddenTyping(Termios);

impl HiddenTyping {
    pub fn start() -> Option<Self> {
        let before = tcgetattr(stdin()).ok()?;
        let mut silent = before.clone();
        silent.local_modes.remove(LocalModes::ECHO);
        tcsetattr(stdin(), OptionalActions::Now, &silent).ok().map(|()| Self(before))
    }
}

impl Drop for HiddenTyping {
    fn drop(&mut self) {
        let _ = tcsetattr(stdin(), OptionalActions::Now, &self.0);
    }
}

/// The handlers of the two signals that the line editor takes over while it reads. It expects them to interrupt its
/// own thread, so on any but the main one it would swallow them.
#[derive(Clone, Copy)]
pub struct SignalHandlers([(libc::c_int, libc::sigaction); 2]);

#[expect(unsafe_code, reason = "no safe wrapper saves and restores a handler")]
impl SignalHandlers {
    pub fn save() -> Self {
        Self([libc::SIGINT, libc::SIGWINCH].map(|signal| {
            // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
            unsafe {
                let mut action = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut action);
                (signal, action)
            }
        }))
    }

    pub fn restore(&self) {
        for (signal, action) in &self.0 {
            // SAFETY: the action was this process's own for this signal, and its handler is a function that still exists.
            unsafe { libc::sigaction(*signal, action, std::ptr::null_mut()) };
        }
    }
}
