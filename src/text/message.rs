//! Parts of messages: lists, counts, "did you mean", and other libraries' errors, tidied.

use std::fmt::Display;

use super::shortened;

/// "a, b and c".
pub fn list(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => "none".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// "1 game", "2 games".
pub fn count(number: impl Display, noun: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {noun}"),
        many => format!("{many} {noun}s"),
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The choice that `word` is most likely a typo of.
pub fn closest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed_edits = (word.chars().count() / 3).clamp(1, 3);
    choices
        .into_iter()
        .map(|choice| (strsim::damerau_levenshtein(&word, choice), choice))
        .filter(|&(edits, choice)| edits <= allowed_edits || (word.len() >= 3 && choice.starts_with(&word)))
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, choice)| choice)
}

/// The message for a `word` that is not one of the `choices` of some `kind`.
pub fn unknown(kind: &str, word: &str, choices: &[&str]) -> String {
    let guess = closest(word, choices.iter().copied())
        .map(|choice| format!(" Did you mean `{choice}`?"))
        .unwrap_or_default();
    let word = shortened(word, 40);
    format!("unknown {kind} `{word}`.{guess} The choices are {}", list(choices, "and"))
}

/// An I/O error without its "(os error 2)". The common ones read the same on every system, since a transcript may
/// hold them.
pub fn io_problem(cause: &std::io::Error) -> String {
    use std::io::ErrorKind;
    let text = cause.to_string();
    match cause.raw_os_error().map(|_| cause.kind()) {
        Some(ErrorKind::NotFound) => "No such file or directory",
        Some(ErrorKind::PermissionDenied) => "Permission denied",
        Some(ErrorKind::AddrInUse) => "Address already in use",
        Some(ErrorKind::ConnectionRefused) => "Connection refused",
        _ => text.split(" (os error").next().unwrap_or(&text).trim_end_matches('.'),
    }
    .to_owned()
}

/// As [`json_problem`], after the path to the field that is wrong, if one is.
pub fn field_problem(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let problem = json_problem(error.inner());
    if error.path().iter().next().is_some() { format!("\"{}\": {problem}", error.path()) } else { problem }
}

/// What serde found wrong with one line of JSON, without its "at line 1".
pub fn json_problem(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
    let problem = shortened(problem, 200);
    if error.is_data() {
        problem
    } else {
        format!("not valid JSON ({problem}, at column {})", error.column())
    }
}
