//! Tells `LABEL=SPEC` from a command that starts with `VARIABLE=VALUE`.

use std::path::Path;

use super::languages::Language;
use super::words::{Words, assignment};
use crate::sys::{expand_home, find_program};

/// Programs on every PATH that no bot is run by, and that are common values of variables.
const NOT_PROGRAMS: [&str; 4] = ["true", "false", "yes", "test"];
/// A value that starts like this is an interpreter, even on a machine that lacks it.
const INTERPRETERS: [&str; 3] = ["python", "pypy", "node"];

/// The label, if `text` has one, and the spec.
pub fn split_label<'a>(text: &'a str, folder: &Path) -> (Option<&'a str>, &'a str) {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    match text.split_once('=') {
        Some((label, spec))
            if is_label(label) && !folder.join(text).is_file() && !sets_a_variable(text, folder) =>
        {
            (Some(label), spec)
        }
        _ => (None, text),
    }
}

/// A label wins whenever what follows it can run, or may be a program that is missing. Otherwise `new=pypy3 bot.py`
/// would quietly run under another Python.
fn sets_a_variable(text: &str, folder: &Path) -> bool {
    let Some((name, rest)) = assignment(text) else { return false };
    let Some(Words { assignments, command }) = Words::split(text, folder) else { return false };
    let (Some((_, value)), Some(next)) = (assignments.first(), command.first()) else { return false };
    let can_run =
        |word: &str| !NOT_PROGRAMS.contains(&word) && find_program(word.as_ref(), folder, None).is_some();
    // `X= ./bot` has always been a label, but `X="" ./bot` names no program.
    let is_spec = rest.starts_with(char::is_whitespace)
        || can_run(value)
        || assignment(rest).is_some()
        || folder.join(expand_home(rest.as_ref(), folder)).is_file();
    if is_spec || next.starts_with('-') {
        return false;
    }
    let file = folder.join(value);
    let is_data = !value.contains(char::is_alphabetic)
        || NOT_PROGRAMS.contains(&value.as_str())
        || file.is_dir()
        || (file.is_file()
            && Language::of(&file).is_none()
            && find_program(&Path::new(".").join(value), folder, None).is_none());
    let program = file.file_name().unwrap_or_default().to_string_lossy();
    let is_interpreter =
        INTERPRETERS.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    is_data || (!name.contains(char::is_lowercase) && !is_interpreter && can_run(next))
}
