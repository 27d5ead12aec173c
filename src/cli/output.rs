//! Results go to stdout and the rest to stderr, with no panic when either is closed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde::Serialize;

use super::progress::new_bar;
use crate::language::tr;
use crate::sys::{Error, Result, is_same_file, read_lines};
use crate::text::LineReader;
use crate::transcript::Log;

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_ref()).and_then(|()| stdout.flush());
    written.map_err(|cause| Error::host("write to stdout", &cause))
}

/// Prints a result, on stderr if stdout is taken by a log or a page.
pub fn print_unless_taken(text: &str, is_stdout_taken: bool) -> Result<()> {
    if !is_stdout_taken {
        return print(text);
    }
    note(text.trim_end());
    Ok(())
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our results are valid JSON") + "\n"
}

pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    note(tr!("warning", message));
}

/// The bar shows only on a terminal, and is cleared when `work` ends.
pub fn with_progress<T>(template: &str, total: usize, work: impl FnOnce(&ProgressBar) -> T) -> T {
    work(&new_bar(template, total as u64))
}

/// Writes a page or a table. It replaces an older one, known by its first line, but nothing else unless forced.
pub fn write_file(path: &Path, text: &str, force: bool, inputs: &[PathBuf]) -> Result<()> {
    claim_file(path, text.lines().next().unwrap_or_default(), force, inputs)?.append(text.as_bytes())
}

/// Opens the file as [`write_file`] would, so that a command can fail before its work rather than after.
pub fn claim_file(path: &Path, first_line: &str, force: bool, inputs: &[PathBuf]) -> Result<Log> {
    refuse_to_overwrite(path, inputs)?;
    Log::claim(path, force || starts_with(path, first_line))
}

/// Whether `path` is a file with this first line.
pub fn starts_with(path: &Path, first_line: &str) -> bool {
    // Reading it as any input is read skips a byte-order mark and undoes compression.
    let starts_alike =
        |mut lines: LineReader| lines.next_line().is_ok_and(|line| line == Some(first_line.as_bytes()));
    path != Path::new("-") && path.is_file() && read_lines(path).is_ok_and(starts_alike)
}

pub fn refuse_to_overwrite(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    if inputs.iter().any(|input| is_same_file(input, output)) {
        return Err(Error::Input(format!(
            "this command has another use for {}; write somewhere else",
            output.display()
        )));
    }
    Ok(())
}

/// A finished command's exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    /// It found a fault in what it was checking.
    Fault,
}
