//! Commands as people write them here. What we print is for PowerShell, and in the form that `cmd` shares with it.

use std::os::windows::process::CommandExt;
use std::process::Command;

use super::Ending;

pub const NOT_FOUND: Ending = Ending::Code(9009);
pub const PATH_SEPARATOR: &str = ";";

/// A backslash is part of a path, and so is an apostrophe inside a word, as in `C:\Users\O'Neil`. Single quotes
/// serve inside the double ones that the shell takes.
pub fn split(text: &str) -> Option<Vec<String>> {
    let mut words: Vec<String> = Vec::new();
    let mut quote = None;
    let mut last = ' ';
    for (at, c) in text.char_indices() {
        let is_between = quote.is_none() && last.is_ascii_whitespace();
        if is_between && !c.is_ascii_whitespace() {
            words.push(String::new());
        }
        match (quote, c) {
            (None, '"') => quote = Some(c),
            (None, '\'') if is_between || "=\"".contains(last) => quote = Some(c),
            (None, _) if c.is_ascii_whitespace() => {}
            (Some('\''), '\'') if text[at + 1..].starts_with(char::is_alphabetic) => {
                words.last_mut()?.push(c)
            }
            (Some(open), _) if open == c => quote = None,
            _ => words.last_mut()?.push(c),
        }
        last = c;
    }
    quote.is_none().then_some(words)
}

pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = |word: &str| match split(word) {
        Some(words) if words == [word] => word.to_owned(),
        _ if word.contains('\'') && !word.contains('"') => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', "'\"'\"'")),
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// No form means `$` to both shells. `cmd` then passes on a stray backtick, but neither runs any of the text.
pub fn word(text: &str) -> String {
    // PowerShell cuts a word like `-a.b` or `-a:b` in two.
    let is_cut = text.starts_with('-') && !text.starts_with("--") && text.contains(['.', ':']);
    if !text.is_empty() && !is_cut && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars().chain(['"']) {
        // Before a quote, backslashes count in pairs.
        let backslashes = quoted.len() - quoted.trim_end_matches('\\').len();
        match c {
            '"' => quoted.extend(std::iter::repeat_n('\\', backslashes).chain(['"'])),
            '$' | '`' | '“' | '”' | '„' => quoted.push('`'),
            _ => {}
        }
        quoted.push(c);
    }
    quoted.pop();
    quoted
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || r"_-./\:=+".contains(c)
}

pub fn line(words: &[String]) -> String {
    let Some((program, arguments)) = words.split_first() else { return String::new() };
    // `cmd` takes a slash for an option, and PowerShell takes a line that starts with a quote for a string.
    let program = program.replace('/', "\\");
    let plain =
        program.find(|c| !is_plain(c)).map_or(program.len(), |at| program[..at].rfind('\\').unwrap_or(at));
    let (start, rest) = program.split_at(plain);
    let program = if rest.is_empty() { start.to_owned() } else { format!("{start}{}", word(rest)) };
    [program].into_iter().chain(arguments.iter().map(|it| word(it))).collect::<Vec<_>>().join(" ")
}

/// The two shells join commands in different ways, so these are three lines.
pub fn in_folder(folder: &str, line: &str) -> String {
    format!("pushd {}\n{line}\npopd", word(&folder.replace('/', "\\")))
}

pub fn fed_with(_input: &[&str], _line: &str) -> Option<String> {
    None
}

pub fn how_to_cut(bytes: u64) -> String {
    format!(" by cutting a whole copy with `fsutil file seteof COPY {bytes}`")
}

/// Runs a script in `cmd`.
pub fn command(script: &str) -> Command {
    let mut command =
        Command::new(std::env::var_os("ComSpec").unwrap_or(r"C:\Windows\System32\cmd.exe".into()));
    let lines: Vec<&str> = script.lines().filter(|line| !line.trim().is_empty()).collect();
    // With `/s`, it takes off the outer quotes and reads the rest as if typed.
    command.raw_arg(format!("/d /s /c \"{}\"", lines.join("& ")));
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_backslashes_and_apostrophes() {
        let words = split(r#" py "C:\my bots\a.py"  C:\O'Neil\w.txt --k='a "b"' '' \\host\x\ "#).unwrap();
        assert_eq!(words, ["py", r"C:\my bots\a.py", r"C:\O'Neil\w.txt", r#"--k=a "b""#, "", r"\\host\x\"]);
        assert_eq!(split("py 'a.py"), None);
        assert_eq!(split(r"py 'Zoé's bots'\a.py").unwrap(), ["py", r"Zoé's bots\a.py"]);
        let awkward = [r"C:\a b\", "it's here", "'", "\"", "'a\"'", "", "a='b"];
        assert_eq!(split(&join(awkward)).unwrap(), awkward);
    }

    #[test]
    fn a_printed_word_stays_text() {
        let words = [r"C:\Jo Ann\dekabes.exe", "-20,0", r"a b\", "a&b", r#"say \"hi""#, "$(calc)", r"x\è.py"];
        let expected = r#"C:"\Jo Ann\dekabes.exe" "-20,0" "a b\\" "a&b" "say \\""hi""" "`$(calc)" x\è.py"#;
        assert_eq!(line(&words.map(String::from)), expected);
    }
}
