//! Which names a server takes, and when two are the same.

use unicode_normalization::UnicodeNormalization;

use super::refusal::{Refusal, RefusalCode};

const MAX_CHARS: usize = 24;
/// What keyboards give for one.
const APOSTROPHES: [char; 5] = ['\'', '’', '‘', 'ʼ', '´'];

#[derive(Debug, thiserror::Error)]
#[error(
    "a name is 1 to 24 Latin letters, digits, spaces, apostrophes, `_`, `-` and `.`, and starts with a letter or digit"
)]
pub struct BadName;

impl From<BadName> for Refusal {
    fn from(error: BadName) -> Self {
        RefusalCode::BadName.because(error)
    }
}

/// The name as it is shown: without stray spaces, and with each accent joined to its letter.
pub fn tidy_name(typed: &str) -> Result<String, BadName> {
    let words: Vec<&str> = typed.split_whitespace().collect();
    let name: String = words.join(" ").nfc().collect();
    let is_allowed = |c: char| is_letter_or_digit(c) || " _-.".contains(c) || APOSTROPHES.contains(&c);
    let is_valid = name.chars().count() <= MAX_CHARS
        && name.starts_with(is_letter_or_digit)
        && name.chars().all(is_allowed);
    is_valid.then_some(name).ok_or(BadName)
}

/// Names with the same key are the same account. Databases and token files hold keys, so none may ever change.
pub fn name_key(typed: &str) -> Result<String, BadName> {
    Ok(tidy_name(typed)?.replace(' ', "-").replace(APOSTROPHES, "'").to_uppercase().to_lowercase())
}

/// Latin letters only, so that nobody can imitate a name with look-alike letters from another alphabet.
fn is_letter_or_digit(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || (matches!(c, 'À'..='ž' | 'Ơ'..='ơ' | 'Ư'..='ư' | 'Ș'..='ț' | 'Ḁ'..='ỹ') && c.is_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_apostrophes_hyphens_and_the_way_an_accent_is_typed_make_no_other_name() {
        for (key, names) in [
            ("jean-marie", &["Jean Marie", "jean-marie", " JEAN\u{a0} marie "][..]),
            ("d'arcy", &["D'Arcy", "D’Arcy", "d‘arcy"]),
            ("dédé", &["Dédé", "De\u{301}de\u{301}"]),
            ("dede", &["Dede"]),
            ("phương", &["Phương"]),
        ] {
            names.iter().for_each(|name| assert_eq!(name_key(name).unwrap(), key));
        }
        assert_eq!(tidy_name(" Ti  D’Arcy ").unwrap(), "Ti D’Arcy");
        for bad in ["", " ", "'ana", "smart (built-in)", "аna", "a\u{202e}b", &"a".repeat(25)] {
            assert!(name_key(bad).is_err(), "{bad}");
        }
    }
}
