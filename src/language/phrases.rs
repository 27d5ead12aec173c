//! Lists, numbers and typed words, which each language writes in its own way.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use super::catalogue::{Language, tr};
use crate::text::{io_problem, list};

/// "a, b and c". `conjunction` is the id of the last word but one.
pub fn listed(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    list(items, &tr!(conjunction))
}

pub fn decimal(number: f64, places: usize) -> String {
    format!("{number:.places$}").replace('.', &tr!("decimal-mark"))
}

/// Only a `share` of exactly 0 or 1 is shown as 0% or 100%, which read as certain.
pub fn percentage(share: f64, places: usize) -> String {
    let step = 0.1_f64.powi(places as i32);
    let is_certain = !(1e-9..=1.0 - 1e-9).contains(&share);
    let number = if is_certain { 100.0 * share } else { (100.0 * share).clamp(step, 100.0 - step) };
    tr!("percentage", number = decimal(number, places))
}

/// `text` in lower case and without accents, which are hard to type on many keyboards.
pub fn plain_letters(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase()
}

/// Whether `typed` is the message `id`, or one of those listed in its `.also`, in any language.
pub fn is_word_for(id: &str, typed: &str) -> bool {
    let (typed, also) = (plain_letters(typed), format!("{id}.also"));
    let lists =
        Language::ALL.iter().flat_map(|language| [language.message(id, &[]), language.message(&also, &[])]);
    lists.flatten().any(|words| words.split(", ").any(|word| plain_letters(word) == typed))
}

/// The causes that a player often meets are translated. Others are in the system's own words.
pub fn io_cause(cause: &io::Error) -> String {
    match cause.kind() {
        _ if Language::current() == Language::English => io_problem(cause),
        ErrorKind::NotFound => tr!("cause-not-found"),
        ErrorKind::PermissionDenied => tr!("cause-not-allowed"),
        ErrorKind::IsADirectory => tr!("cause-is-a-folder"),
        ErrorKind::StorageFull => tr!("cause-disk-full"),
        ErrorKind::ConnectionRefused => tr!("cause-refused"),
        ErrorKind::TimedOut => tr!("cause-timed-out"),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => tr!("cause-closed"),
        _ => io_problem(cause),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_is_never_rounded_to_a_certainty() {
        let shown = [0.0, 0.001, 0.5, 0.999, 1.0].map(|share| percentage(share, 0));
        assert_eq!(shown, ["0%", "1%", "50%", "99%", "100%"]);
        assert_eq!(Language::French.use_in(|| percentage(0.99999, 1)), "99,9 %");
    }
}
