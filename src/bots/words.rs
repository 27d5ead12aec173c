//! A command, split into words as a shell would: with quotes, `~/` and leading `NAME=VALUE` words.

use std::path::Path;

use crate::sys::expand_home;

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
        for (typed, word) in typed_words(text).into_iter().zip(shlex::split(text)?) {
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
    let (mut words, mut start) = (Vec::new(), 0);
    for end in text.match_indices([' ', '\t', '\n']).map(|(at, _)| at).chain([text.len()]) {
        if shlex::split(&text[start..end]).is_some_and(|words| words.len() == 1) {
            words.push(text[start..end].trim_start_matches([' ', '\t', '\n']));
            start = end;
        }
    }
    words
}

fn with_home(typed: &str, word: &str, folder: &Path) -> String {
    if typed == "~" || typed.starts_with("~/") {
        expand_home(word.as_ref(), folder).to_string_lossy().into_owned()
    } else {
        word.to_owned()
    }
}

/// A variable's value may be a list of paths, like `~/a:~/b`.
fn list_with_home(typed: &str, value: &str, folder: &Path) -> String {
    let mut start = 0;
    let parts = typed.split(':').zip(value.split(':')).map(|(typed_part, part)| {
        let is_quoted = shlex::split(&typed[..start]).is_none();
        start += typed_part.len() + 1;
        if is_quoted { part.to_owned() } else { with_home(typed_part, part, folder) }
    });
    parts.collect::<Vec<_>>().join(":")
}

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
