//! How the command begins.

use std::ffi::OsString;
use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::process::Command;

use glob::{MatchOptions, glob_with};
use windows_sys::Win32::System::Console::GetConsoleProcessList;

/// As much as Linux gives the first thread. Windows gives an eighth of that.
const STACK_BYTES: usize = 8 << 20;

pub fn run_as_command(main: fn(Vec<OsString>) -> u8) -> u8 {
    let words = std::env::args_os().flat_map(expanded).collect();
    let thread = std::thread::Builder::new().name("main".to_owned()).stack_size(STACK_BYTES);
    let ended = thread.spawn(move || main(words)).expect("a first thread can start").join();
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// No shell here expands `subs\*`. A word that matches nothing stays as it is.
fn expanded(word: OsString) -> Vec<OsString> {
    let pattern = word.to_str().filter(|it| it.contains('*')).map(|it| it.replace('[', "[[]"));
    let options =
        MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    let matches = pattern.and_then(|pattern| glob_with(&pattern, options).ok());
    let paths: Vec<OsString> = matches.into_iter().flatten().flatten().map(Into::into).collect();
    if paths.is_empty() { vec![word] } else { paths }
}

/// Windows does not let a running program's file be replaced, so its path will do.
pub fn running_binary(_name: &Path) -> Option<Command> {
    None
}

pub fn was_double_clicked() -> bool {
    // SAFETY: there is room for the one id that it may write.
    stdin().is_terminal() && stdout().is_terminal() && unsafe { GetConsoleProcessList(&mut 0, 1) } == 1
}
