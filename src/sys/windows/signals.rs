//! Ctrl-C, Ctrl-Break and a closed console, and the referee's word to a script that its time is up.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Threading::{INFINITE, SetEvent, WaitForSingleObject};
use windows_sys::core::BOOL;

use super::HiddenTyping;
use super::calls::{check, event};
use crate::sys::{Error, lock, stop_flag};

/// The console's modes as they were, since a prompt that is still open has changed them.
static MODES: Mutex<Option<HiddenTyping>> = Mutex::new(None);

pub fn watch_for_interrupts() -> io::Result<()> {
    /// Windows calls it on a thread of its own. If the console has been closed, it ends the process once this returns.
    extern "system" fn on_event(_kind: u32) -> BOOL {
        stop_flag::request_and_wait();
        drop(lock(&MODES).take());
        // The bots die as their jobs are closed.
        std::process::exit(Error::Interrupted.exit_code().into())
    }
    *lock(&MODES) = HiddenTyping::start();
    // SAFETY: the handler is a function that lasts as long as the process.
    check(unsafe { SetConsoleCtrlHandler(Some(on_event), 1) })
}

pub fn watch_for_time_up(flag: Arc<AtomicBool>) -> io::Result<()> {
    let event = time_up_event(std::process::id())?;
    let watcher = move || {
        // SAFETY: it takes no pointer, and this thread owns the handle.
        unsafe { WaitForSingleObject(event.as_raw_handle(), INFINITE) };
        flag.store(true, Ordering::Relaxed);
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(watcher).map(drop)
}

/// It does nothing to a process that is not watching.
pub fn say_time_is_up(process: u32) {
    if let Ok(event) = time_up_event(process) {
        // SAFETY: it takes no pointer, and the handle is open.
        unsafe { SetEvent(event.as_raw_handle()) };
    }
}

fn time_up_event(process: u32) -> io::Result<OwnedHandle> {
    event(Some(&format!("dekabes-time-up-{process}")))
}
