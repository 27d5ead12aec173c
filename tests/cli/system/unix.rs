use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use crate::desk::Desk;
use crate::support::PROJECT;

/// The variables that move the user's folders, each with a folder of the desk.
pub const USER_FOLDERS: [(&str, &str); 3] =
    [("XDG_CONFIG_HOME", "config"), ("XDG_DATA_HOME", "data"), ("XDG_CACHE_HOME", "cache")];
/// The one that a printed command has.
pub const QUOTE: char = '\'';
pub const CONFIG: &str = "config/dekabes";
pub const HOME_VARIABLE: &str = "HOME";
pub const TEMPORARY_VARIABLE: &str = "TMPDIR";

pub fn furnish(desk: &Path) {
    for folder in ["scripts", "fixtures"] {
        symlink(Path::new(PROJECT).join(folder), desk.join(folder)).unwrap();
    }
}

pub fn fetch_what_is_named(_desk: &Path, _text: &str) {}

pub fn mark_executable(file: &Path) {
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
}

pub fn call_it_dekabes(command: &mut Command) {
    command.arg0("dekabes");
}

/// The paths that a word with a `*` fits, as the shell would give them.
pub fn expanded(word: String, folder: &Path) -> Vec<String> {
    let pattern = folder.join(&word);
    let found = word.contains('*').then(|| glob::glob(pattern.to_str()?).ok()).flatten();
    let start = if Path::new(&word).is_absolute() { Path::new("") } else { folder };
    let paths = found.into_iter().flatten().flatten();
    let names: Vec<String> = paths.map(|it| it.strip_prefix(start).unwrap().display().to_string()).collect();
    if names.is_empty() { vec![word] } else { names }
}

pub fn allowed_here(words: Vec<String>) -> Vec<String> {
    words
}

pub fn as_on_unix(output: String) -> String {
    output
}

pub fn with_own_console(command: &mut Command) -> &mut Command {
    command
}

pub fn pasted(desk: &Desk, line: &str) -> Command {
    desk.shell(line)
}

pub fn signal(process: &Child, name: &str) {
    use rustix::process::{Pid, Signal, kill_process};
    let signals = [
        ("INT", Signal::INT),
        ("TERM", Signal::TERM),
        ("KILL", Signal::KILL),
        ("HUP", Signal::HUP),
        ("QUIT", Signal::QUIT),
        ("STOP", Signal::STOP),
        ("CONT", Signal::CONT),
    ];
    let (_, signal) = signals.into_iter().find(|(known, _)| *known == name).unwrap();
    kill_process(Pid::from_child(process), signal).unwrap();
}

/// Puts a program that `puppet` runs on the desk's `PATH`.
pub fn write_command(desk: &Desk, name: &str, code: &str) {
    desk.write_program(&format!("bin/{name}"), code);
}
