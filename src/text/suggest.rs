//! "Did you mean" for a mistyped name.

use super::{list, shortened};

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
