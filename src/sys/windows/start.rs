//! How the command begins.

use std::ffi::OsString;
use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::process::Command;

use windows_sys::Win32::System::Console::GetConsoleProcessList;

/// As much as Linux gives the first thread. Windows gives an eighth of that.
const STACK_BYTES: usize = 8 << 20;

pub fn run_as_command(main: fn(Vec<OsString>) -> u8) -> u8 {
    // No shell here expands `subs/*`.
    let words = wild::args_os().collect();
    let thread = std::thread::Builder::new().name("main".to_owned()).stack_size(STACK_BYTES);
    let ended = thread.spawn(move || main(words)).expect("a first thread can start").join();
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Windows does not let a running program's file be replaced, so its path will do.
pub fn running_binary(_name: &Path) -> Option<Command> {
    None
}

pub fn was_double_clicked() -> bool {
    // SAFETY: there is room for the one id that it may write.
    stdin().is_terminal() && stdout().is_terminal() && unsafe { GetConsoleProcessList(&mut 0, 1) } == 1
}
