//! Commands as `sh` reads them.

use std::process::Command;

use super::Ending;

/// How a shell ends when it lacks a command.
pub const NOT_FOUND: Ending = Ending::Code(127);
/// What stands between the paths in a variable like `PATH`.
pub const PATH_SEPARATOR: &str = ":";

/// The words of a bot's command; `None` if a quote is not closed.
pub fn split(text: &str) -> Option<Vec<String>> {
    shlex::split(text)
}

/// What [`split`] reads back as these words.
pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join(words).unwrap_or_default()
}

/// An argument for a person to paste into a shell.
pub fn word(text: &str) -> String {
    join([text])
}

/// A command for a person to paste into a shell.
pub fn line(words: &[String]) -> String {
    join(words.iter().map(String::as_str))
}

/// A command that runs that `line` in `folder`.
pub fn in_folder(folder: &str, line: &str) -> String {
    format!("(cd {} && {line})", word(folder))
}

/// A command that pipes these lines of JSON to that `line`, if this shell has a way to write one.
pub fn fed_with(input: &[&str], line: &str) -> Option<String> {
    let quoted: Vec<String> = input.iter().map(|text| format!("'{}'", text.replace('\'', r"'\''"))).collect();
    Some(format!("printf '%s\\n' {} | {line}", quoted.join(" ")))
}

/// Runs a script. Its stderr goes to its stdout.
pub fn command(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("exec 2>&1 </dev/null\n{script}")]);
    command
}

/// Words that follow "copy the start of a file", for so many `bytes` of it.
pub fn how_to_cut(bytes: u64) -> String {
    format!(" with `head -c {bytes}`")
}
