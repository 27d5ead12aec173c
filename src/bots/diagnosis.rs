//! Finds why a bot failed in what its compiler or its runtime printed.
//!
//! The result is published, so it is one line, with no line of source, no folder of the host and no seed.

use std::fmt;
use std::path::Path;

use super::languages::is_code;
use crate::protocol::without_note;
use crate::text::shortened;

const MESSAGE_CHARS: usize = 200;
/// The most that is shown of a line of output that tells the cause. A path in it may be long.
const TELLING_LINE_CHARS: usize = 1000;
/// A number with this many digits may be a seed.
const SEED_DIGITS: usize = 7;
/// How runtimes and compilers say that a module, a package or a header is missing.
const MISSING: [&str; 8] = [
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "ClassNotFoundException",
    "NoClassDefFoundError",
    "unresolved import",
    "no matching package",
    "' file not found",
];
/// Parts of the paths of code that the bot's author did not write.
const LIBRARIES: [&str; 7] =
    ["/lib/python", "/lib64/python", "\\Lib\\", "-packages", "node_modules", "node:", "<"];

#[derive(Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// Like `bot.py:3`.
    place: Option<String>,
    message: String,
    /// The lines of the output that it was read from.
    lines: Vec<usize>,
}

impl Diagnosis {
    pub fn of(output: &str) -> Option<Self> {
        Self::of_lines(&output.lines().collect::<Vec<_>>())
    }

    fn of_lines(lines: &[&str]) -> Option<Self> {
        [python, python_encoding, python_missing_file, node, java, rust_panic, cpp_abort, compiler]
            .iter()
            .find_map(|reader| reader(lines))
    }

    fn new(line: usize, message: &str, place: Option<(usize, String)>) -> Self {
        let (place_line, place) = place.unzip();
        let message = shortened(&publishable(&without_host_path(message.trim())), MESSAGE_CHARS);
        Self { place, message, lines: [line].into_iter().chain(place_line).collect() }
    }

    fn also_from(mut self, line: usize) -> Self {
        self.lines.push(line);
        self
    }

    /// Whether the bot uses a module, a package or a header that is not there.
    pub fn is_missing_module(&self) -> bool {
        let message = &self.message;
        MISSING.iter().any(|words| message.contains(words))
            || (message.starts_with("package ") && message.ends_with(" does not exist"))
            || (self.place.is_some() && message.ends_with(": No such file or directory"))
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        f.write_str(&self.message)
    }
}

/// The last few lines of `output`, safe to print, after any earlier ones that tell the cause of a failure.
pub fn telling_tail(output: &str, most_lines: usize, most_chars: usize) -> String {
    let output = output.replace('\t', " ");
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let telling = Diagnosis::of_lines(&lines).map(|it| it.lines).unwrap_or_default();
    let start = lines.len().saturating_sub(most_lines);
    let mut shown: Vec<String> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if telling.contains(&index) {
            shown.push(shortened(line, TELLING_LINE_CHARS));
        } else if index >= start {
            shown.push(shortened(line, most_chars));
        } else if shown.last().is_some_and(|last| last != "...") {
            shown.push("...".to_owned());
        }
    }
    shown.join("\n")
}

/// Frames like `File "bot.py", line 3, in choose`, innermost last, and then the exception.
fn python(lines: &[&str]) -> Option<Diagnosis> {
    let frame = |index: usize| {
        let (file, rest) = lines[index].strip_prefix("  File \"")?.rsplit_once("\", line ")?;
        Some((file, rest.split(',').next()?))
    };
    let last_frame = (0..lines.len()).rfind(|&index| frame(index).is_some())?;
    let exception = (last_frame..lines.len()).find(|&index| lines[index].starts_with(is_in_a_name))?;
    let own_frame = (0..=last_frame).rev().find_map(|index| {
        let (file, line) = frame(index).filter(|(file, _)| !is_library(file))?;
        Some((index, place(file, line)?))
    });
    starts_with_a_type(lines[exception])
        .then(|| Diagnosis::new(exception, lines[exception], own_frame).also_from(last_frame))
}

/// A file that is not UTF-8 fails before there is any frame.
fn python_encoding(lines: &[&str]) -> Option<Diagnosis> {
    let index = lines.iter().rposition(|line| line.starts_with("SyntaxError: Non-UTF-8 code"))?;
    Some(Diagnosis::new(index, lines[index].split("; see ").next()?, None))
}

/// As `python3: can't open file '/a/mian.py': [Errno 2] No such file or directory`.
fn python_missing_file(lines: &[&str]) -> Option<Diagnosis> {
    let start = lines.last()?.find("can't open file '")?;
    Some(Diagnosis::new(lines.len() - 1, &lines.last()?[start..], None))
}

/// `file:line`, its source and a caret, the error with its frames, and then node's version.
fn node(lines: &[&str]) -> Option<Diagnosis> {
    let footer = lines.iter().rposition(|line| line.starts_with("Node.js v"))?;
    let is_caret = |line: &str| line.contains('^') && line.trim().chars().all(|c| c == '^');
    let is_error = |line: &str| {
        starts_with_a_type(line) && line.split([':', ' ']).next().is_some_and(|it| it.ends_with("Error"))
    };
    let caret = lines[..footer].iter().rposition(|line| is_caret(line));
    // Anything can be thrown, so an error's name is only the second-best sign.
    let error = match caret {
        Some(caret) => (caret + 1..footer).find(|&index| !lines[index].trim().is_empty())?,
        None => lines[..footer].iter().rposition(|line| is_error(line))?,
    };
    let own_place =
        |index: usize| Some((index, place_in(lines[index]).filter(|_| !is_library(path_in(lines[index])))?));
    let is_heading =
        |index: &usize| Path::new(lines[*index]).has_root() || lines[*index].starts_with("file:");
    let heading = (error.saturating_sub(4)..error).find(is_heading);
    let frames = (error..footer).filter(|&index| is_frame(lines[index]));
    let place = heading.into_iter().chain(frames).find_map(own_place);
    let message = lines[error].split(" imported from ").next()?;
    let found = Diagnosis::new(error, message, place).also_from(footer);
    Some(caret.into_iter().fold(found, Diagnosis::also_from))
}

/// The exception, and then any that caused it, each with its frames.
fn java(lines: &[&str]) -> Option<Diagnosis> {
    let (index, exception) = lines.iter().enumerate().rev().find_map(|(index, line)| {
        let uncaught = || Some(line.strip_prefix("Exception in thread \"")?.split_once("\" ")?.1);
        Some((index, line.strip_prefix("Caused by: ").or_else(uncaught).filter(|it| starts_with_a_type(it))?))
    })?;
    // Java's own frames name their module, as in `java.base/`.
    let mut own_frames = (index..lines.len()).filter(|&it| is_frame(lines[it]) && !lines[it].contains('/'));
    Some(Diagnosis::new(index, exception, own_frames.find_map(|it| Some((it, place_in(lines[it])?)))))
}

/// `thread 'main' panicked at src/main.rs:3:5:`, and then the message.
fn rust_panic(lines: &[&str]) -> Option<Diagnosis> {
    let index =
        lines.iter().rposition(|line| line.starts_with("thread '") && line.contains(" panicked at "))?;
    let place = place_in(lines[index].split_once(" panicked at ")?.1).map(|place| (index, place));
    let message = format!("panic: {}", lines.get(index + 1)?);
    Some(Diagnosis::new(index + 1, &message, place).also_from(index))
}

/// An uncaught exception, in the words of GCC's library or of Clang's, or a failed `assert`.
fn cpp_abort(lines: &[&str]) -> Option<Diagnosis> {
    lines.iter().enumerate().rev().find_map(|(index, line)| {
        if let Some(name) = line.strip_prefix("terminate called after throwing an instance of ") {
            let what = lines.get(index + 1).and_then(|next| next.trim_start().strip_prefix("what():"));
            let what = what.map(|what| format!(": {}", what.trim())).unwrap_or_default();
            let message = format!("{}{what}", name.trim_matches('\''));
            return Some(Diagnosis::new(index, &message, None).also_from(index + 1));
        }
        if let Some((_, exception)) = line.split_once("uncaught exception of type ") {
            return Some(Diagnosis::new(index, exception, None));
        }
        let (before, assertion) =
            line.split_at(line.find("Assertion `").filter(|_| line.ends_with("failed."))?);
        let place = before.split(": ").find_map(place_in).map(|place| (index, place));
        Some(Diagnosis::new(index, assertion.trim_end_matches('.'), place))
    })
}

/// The first error, since the rest often follow from it.
fn compiler(lines: &[&str]) -> Option<Diagnosis> {
    lines.iter().enumerate().find_map(|(index, line)| {
        // GCC, Clang and javac.
        if let Some((before, message)) = line.split_once(": fatal error: ").or(line.split_once(": error: ")) {
            // A bot's own log line may start with a time, which looks like a place.
            let place = place_in(before)
                .filter(|it| it.split(':').next().is_some_and(|file| is_code(file.as_ref())))?;
            return Some(Diagnosis::new(index, message, Some((index, place))));
        }
        if let Some(start) = line.find("undefined reference to ") {
            return Some(Diagnosis::new(index, &line[start..], None));
        }
        let (_, message) =
            line.split_once(": ").filter(|(it, _)| *it == "error" || it.starts_with("error["))?;
        // rustc.
        if let Some(next) = lines.get(index + 1).and_then(|next| next.trim_start().strip_prefix("--> ")) {
            return Some(Diagnosis::new(index, message, place_in(next).map(|place| (index + 1, place))));
        }
        // Our own process for a script, whose message names the file, and Cargo.
        let is_cause = message.contains(".rhai") || MISSING.iter().any(|words| message.starts_with(words));
        is_cause.then(|| Diagnosis::new(index, message, None))
    })
}

fn is_frame(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ")
}

fn is_library(path: &str) -> bool {
    LIBRARIES.iter().any(|part| path.contains(part))
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// As `KeyError: 3` and `java.io.EOFException` do, and a line of prose does not.
fn starts_with_a_type(line: &str) -> bool {
    let name = line.split(':').next().unwrap_or_default().split(" [").next().unwrap_or_default();
    !name.is_empty() && name.chars().all(|c| is_in_a_name(c) || ".$<>".contains(c))
}

/// A frame like `at choose (/a/bot.js:3:9)` without its function.
fn path_in(frame: &str) -> &str {
    frame.split_once('(').map_or(frame, |(_, path)| path)
}

/// `bot.js:3`, from text that ends like `/a/bot.js:3:9` or `(Bot.java:3)`.
fn place_in(text: &str) -> Option<String> {
    let name = text.rsplit(['/', '\\']).next()?;
    let name = if is_frame(name) { path_in(name) } else { name };
    let mut parts = name.split([':', ')']);
    place(parts.next()?, parts.next()?)
}

fn place(file: &str, line: &str) -> Option<String> {
    let name = file.rsplit(['/', '\\']).next()?;
    Some(format!("{}:{}", shortened(name, 100), line.parse::<u32>().ok()?))
}

/// A folder's name may hold anything, so this drops all from the start of an absolute path to the last separator.
fn without_host_path(text: &str) -> String {
    let starts_a_path = |&(at, _): &(usize, char)| {
        let rest = &text[at..];
        let is_absolute = rest.starts_with("~/")
            || rest.starts_with("file:/")
            || matches!(rest.as_bytes(), [b'/', next, ..] if next.is_ascii_alphanumeric() || !next.is_ascii() || b"._".contains(next))
            || matches!(rest.as_bytes(), [b'A'..=b'Z', b':', b'\\', ..]);
        is_absolute && !text[..at].ends_with(|c| is_in_a_name(c) || "./".contains(c))
    };
    match text.char_indices().find(starts_a_path).zip(text.rfind(['/', '\\'])) {
        Some(((start, _), last)) => [&text[..start], &text[last + 1..]].concat(),
        None => text.to_owned(),
    }
}

/// A bot's own words, without what may be a seed or a note.
pub fn publishable(text: &str) -> String {
    let characters: Vec<char> = String::from_utf8_lossy(&without_note(text.as_bytes())).chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.flat_map(|run| if run.len() < SEED_DIGITS { run } else { &['#'] }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case is `== ` and the cause, and then what a real tool printed.
    const CASES: &str = include_str!("../../fixtures/failures.txt");

    #[test]
    fn the_cause_is_found_in_the_output_and_in_its_tail() {
        for case in CASES.split("\n== ").skip(1) {
            let (heading, output) = case.split_once('\n').unwrap();
            let expected = heading.trim_start_matches("(missing) ");
            let chatter = "thinking about a move\n".repeat(20);
            let output = format!("{chatter}{output}");
            for shown in [&output, &telling_tail(&output, 12, 200), &telling_tail(&output, 1, 200)] {
                let found = Diagnosis::of(shown);
                assert_eq!(found.as_ref().map_or("none".into(), Diagnosis::to_string), expected, "{shown}");
                assert_eq!(found.is_some_and(|it| it.is_missing_module()), heading != expected, "{heading}");
            }
        }
    }

    #[test]
    fn only_absolute_paths_lose_their_folders() {
        for (text, expected) in [
            ("open \"/home/Jo's files/subs/w.json\" failed", "open \"w.json\" failed"),
            ("see file:///tmp/a/b.js", "see b.js"),
            (r"no C:\Users\Jo Ann\w.txt", "no w.txt"),
            (
                "bad type for /: 1/2 in data/w.txt or ../w.txt",
                "bad type for /: 1/2 in data/w.txt or ../w.txt",
            ),
        ] {
            assert_eq!(without_host_path(text), expected);
        }
    }
}
