use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, TerminateProcess};

use super::copy_all;
use crate::desk::Desk;
use crate::support::{PROJECT, Ran};

pub const USER_FOLDERS: [(&str, &str); 2] = [("APPDATA", "data"), ("LOCALAPPDATA", "cache")];
pub const QUOTE: char = '"';
pub const CONFIG: &str = "data/dekabes";
pub const HOME_VARIABLE: &str = "USERPROFILE";
pub const TEMPORARY_VARIABLE: &str = "TMP";

pub fn furnish(_desk: &Path) {}

/// Only an administrator may make a link, and copying everything to every desk would take most of the time.
pub fn fetch_what_is_named(desk: &Path, text: &str) {
    for folder in ["scripts", "fixtures/bots", "fixtures/cases", "fixtures/deals", "fixtures/released"] {
        if text.contains(folder) && !desk.join(folder).exists() {
            copy_all(&Path::new(PROJECT).join(folder), &desk.join(folder));
        }
    }
}

pub fn mark_executable(_file: &Path) {}

pub fn call_it_dekabes(_command: &mut Command) {}

/// That is left to `dekabes`.
pub fn expanded(word: String, _folder: &Path) -> Vec<String> {
    vec![word]
}

/// `tests/cli/windows.rs` checks that these commands refuse without the flag.
pub fn allowed_here(mut words: Vec<String>) -> Vec<String> {
    let needs_it = words.first().is_some_and(|command| command == "league" || command == "tournament");
    if needs_it && !words.iter().any(|word| word.ends_with("-sandbox") || word == "--help" || word == "-h") {
        words.insert(1, "--no-sandbox".to_owned());
    }
    words
}

/// Without the warning that there is no sandbox, and with our binary called as it is there.
pub fn as_on_unix(output: String) -> String {
    // Wine ends only the thread whose stack overflows, which the standard library does not expect.
    let is_kept =
        |line: &&str| !line.starts_with("warning: bots run unconfined") && !line.contains("std/src/thread/");
    let binary = crate::support::BINARY.display().to_string();
    let output: String = output.split_inclusive('\n').filter(is_kept).collect();
    output
        .replace(&binary.replace('\\', r"\\"), "dekabes")
        .replace(&binary, "dekabes")
        .replace("dekabes.exe", "dekabes")
}

pub fn with_own_console(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NO_WINDOW)
}

pub fn pasted(desk: &Desk, line: &str) -> Command {
    let mut command = desk.program("cmd");
    command.raw_arg(format!("/d /s /c \"{}\"", line.replace('\n', " && ")));
    command
}

/// Any signal but KILL stands for Ctrl-C.
#[expect(unsafe_code, reason = "`Child::kill` needs the child itself")]
pub fn signal(process: &Child, name: &str) {
    if name == "KILL" {
        // SAFETY: it takes no pointer, and the handle is open.
        unsafe { TerminateProcess(process.as_raw_handle(), 1) };
        return;
    }
    let desk = Desk::new();
    desk.write("press", format!("press_ctrl_c({})", process.id()));
    Ran::of(desk.program("puppet").arg("press")).ok();
}

pub fn write_command(desk: &Desk, name: &str, code: &str) {
    desk.write_program(&format!("bin/{name}.code"), code);
    desk.write(&format!("bin/{name}.bat"), format!("@puppet \"%~dp0{name}.code\" %*\r\n"));
}
