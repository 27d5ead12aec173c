//! The console's modes.

use std::io::{stdin, stdout};
use std::os::windows::io::AsRawHandle;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::System::Console::{
    CONSOLE_MODE, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, INPUT_RECORD, KEY_EVENT,
    ReadConsoleInputW, SetConsoleMode,
};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use super::calls::check;

/// The first call asks the console to take them.
pub fn takes_escape_codes() -> bool {
    static TAKES_THEM: LazyLock<bool> = LazyLock::new(|| {
        // A terminal such as Git's mintty is no console, and takes them unasked.
        let Some(mode) = mode_of(&stdout()) else { return true };
        // SAFETY: it takes no pointer.
        unsafe { SetConsoleMode(stdout().as_raw_handle(), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0 }
    });
    *TAKES_THEM
}

pub fn discard_keys(time: Duration) -> bool {
    let (console, deadline) = (stdin().as_raw_handle(), Instant::now() + time);
    let mut has_key = false;
    loop {
        let left = if has_key { Duration::ZERO } else { deadline.saturating_duration_since(Instant::now()) };
        let (mut record, mut count) = (INPUT_RECORD::default(), 0);
        // SAFETY: there is room for the one record that is asked for, and its kind tells which of its forms it has.
        unsafe {
            if WaitForSingleObject(console, left.as_millis() as u32) != WAIT_OBJECT_0
                || ReadConsoleInputW(console, &mut record, 1, &mut count) == 0
            {
                return has_key;
            }
            // A key's release and the mouse come this way too.
            has_key |= u32::from(record.EventType) == KEY_EVENT && record.Event.KeyEvent.bKeyDown != 0;
        }
    }
}

/// A console echoes only while it is being read, so there is nothing to hide. Dropping this undoes the modes of a
/// prompt that is still open.
pub struct HiddenTyping(CONSOLE_MODE);

impl HiddenTyping {
    pub fn start() -> Option<Self> {
        mode_of(&stdin()).map(Self)
    }
}

impl Drop for HiddenTyping {
    fn drop(&mut self) {
        // SAFETY: it takes no pointer.
        unsafe { SetConsoleMode(stdin().as_raw_handle(), self.0) };
    }
}

fn mode_of(stream: &impl AsRawHandle) -> Option<CONSOLE_MODE> {
    let mut mode = 0;
    // SAFETY: it only fills in `mode`.
    check(unsafe { GetConsoleMode(stream.as_raw_handle(), &mut mode) }).ok().map(|()| mode)
}

/// The line editor takes over no handler here.
#[derive(Clone, Copy)]
pub struct SignalHandlers;

impl SignalHandlers {
    pub fn save() -> Self {
        Self
    }

    pub fn restore(&self) {}
}
