//! The words of `[LABEL=]SPEC`. A command is split as a shell would: with quotes, `~/` and leading `NAME=VALUE` words.

use std::path::{Path, is_separator};

use super::languages::{Language, without_version};
use crate::sys::{expand_home, find_program, shell, spells_a_file};

/// Programs on every PATH that no bot is run by, and that are common values of variables.
const NOT_PROGRAMS: [&str; 4] = ["true", "false", "yes", "test"];
/// A value that starts like this is an interpreter, even on a machine that lacks it.
const INTERPRETERS: [&str; 3] = ["python", "pypy", "node"];

pub struct Words {
    /// The variables that it sets for its program.
    pub assignments: Vec<(String, String)>,
    /// The program and its arguments.
    pub command: Vec<String>,
}

impl Words {
    /// `None` if a quote is not closed. The command will run in `folder`.
    pub fn split(text: &str, folder: &Path) -> Option<Self> {
        let mut words = Self { assignments: Vec::new(), command: Vec::new() };
        for (typed, word) in typed_words(text).into_iter().zip(shell::split(text)?) {
            let Some((name, typed_value)) = assignment(typed) else {
                words.command.push(with_home(typed, &word, folder));
                continue;
            };
            let value = list_with_home(typed_value, &word[name.len() + 1..], folder);
            // A program's path may have an `=` in it.
            if words.command.is_empty() && !folder.join(&word).is_file() {
                words.assignments.push((name.to_owned(), value));
            } else {
                words.command.push(format!("{name}={value}"));
            }
        }
        Some(words)
    }
}

/// The name and the value of `NAME=VALUE`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// Each word with its quotes still on.
fn typed_words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    for end in text.match_indices([' ', '\t', '\n']).map(|(at, _)| at).chain([text.len()]) {
        if shell::split(&text[start..end]).is_some_and(|words| words.len() == 1) {
            words.push(text[start..end].trim_start_matches([' ', '\t', '\n']));
            start = end;
        }
    }
    words
}

fn with_home(typed: &str, word: &str, folder: &Path) -> String {
    if typed.strip_prefix('~').is_some_and(|rest| rest.is_empty() || rest.starts_with(is_separator)) {
        expand_home(word.as_ref(), folder).to_string_lossy().into_owned()
    } else {
        word.to_owned()
    }
}

/// A variable's value may be a list of paths, like `~/a:~/b`.
fn list_with_home(typed: &str, value: &str, folder: &Path) -> String {
    let mut start = 0;
    let parts = typed.split(shell::PATH_SEPARATOR).zip(value.split(shell::PATH_SEPARATOR)).map(
        |(typed_part, part)| {
            let is_quoted = shell::split(&typed[..start]).is_none();
            start += typed_part.len() + 1;
            if is_quoted { part.to_owned() } else { with_home(typed_part, part, folder) }
        },
    );
    parts.collect::<Vec<_>>().join(shell::PATH_SEPARATOR)
}

/// The label, if `text` has one, and the spec.
pub fn split_label<'a>(text: &'a str, folder: &Path) -> (Option<&'a str>, &'a str) {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    match text.split_once('=') {
        Some((label, spec))
            if is_label(label) && !spells_a_file(text, folder) && !sets_a_variable(text, folder) =>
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
        || spells_a_file(rest, folder);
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
    let is_interpreter = INTERPRETERS.contains(&without_version(&program));
    is_data || (!name.contains(char::is_lowercase) && !is_interpreter && can_run(next))
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unquoted_tilde_is_the_home_folder() {
        let home = std::env::home_dir().unwrap().display().to_string();
        let text =
            r#"A=~/a:~/b B="~/a:~/b" C='x y' run ~/"a b" '~/c' \~/d e~/f ~g "h ~/i" D=~/j --k=~/l '' # it's"#;
        let Words { assignments, command } = Words::split(text, Path::new("/")).unwrap();
        let assignments: Vec<String> =
            assignments.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let expected = |words: &str| words.replace("HOME", home.trim_end_matches('/'));
        assert_eq!(assignments.join("|"), expected("A=HOME/a:HOME/b|B=~/a:~/b|C=x y"));
        assert_eq!(command.join("|"), expected("run|HOME/a b|~/c|~/d|e~/f|~g|h ~/i|D=HOME/j|--k=~/l|"));
    }
}
