//! Lets the network thread interrupt a person's move prompt, during which the main thread reads no messages.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct MovePrompt {
    is_open: AtomicBool,
    /// The latest turn has ended, though the main thread may not have read the message that says so.
    is_turn_over: AtomicBool,
}

impl MovePrompt {
    /// Runs `prompt`, unless the turn is already over. `prompt` is given a way to check whether it has ended since.
    pub fn run<T>(&self, prompt: impl FnOnce(&dyn Fn() -> bool) -> T) -> Option<T> {
        let is_turn_over = || self.is_turn_over.load(Ordering::SeqCst);
        self.is_open.store(true, Ordering::SeqCst);
        let answer = (!is_turn_over()).then(|| prompt(&is_turn_over));
        self.is_open.store(false, Ordering::SeqCst);
        answer
    }

    pub fn begin_turn(&self) {
        self.is_turn_over.store(false, Ordering::SeqCst);
    }

    /// Also prints `text` if the prompt is open.
    pub fn end_turn(&self, text: &str) {
        self.is_turn_over.store(true, Ordering::SeqCst);
        self.print_if_open(text);
    }

    /// Returns whether the prompt is open.
    pub fn print_if_open(&self, text: &str) -> bool {
        let is_open = self.is_open.load(Ordering::SeqCst);
        if is_open {
            let _ = write!(std::io::stdout(), "\r\n{text}\r\n");
        }
        is_open
    }
}
