//! Untrusted text, made safe and short for a terminal or a log.

use std::collections::{BTreeMap, BTreeSet};

const EXCERPT_CHARS: usize = 80;

/// `text` with control characters, and those that reorder a line, written as escapes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// At most `limit` characters of [`printable`] text.
pub fn shortened(text: &str, limit: usize) -> String {
    let start: String = text.chars().take(limit + 1).collect();
    let shown = printable(&start);
    if shown.chars().count() <= limit {
        return shown;
    }
    shown.chars().take(limit - 3).chain("...".chars()).collect()
}

/// The start of `bytes`, in backquotes, with bytes that are not UTF-8 as `\xff`.
pub fn excerpt(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    let mut text = String::new();
    for chunk in bytes[..bytes.len().min(4 * EXCERPT_CHARS + 4)].utf8_chunks() {
        text += chunk.valid();
        text += &chunk.invalid().escape_ascii().to_string();
    }
    format!("`{}`", shortened(&text, EXCERPT_CHARS))
}

/// `text` with each absolute path cut down to its file name.
pub fn without_folders(text: &str) -> String {
    let is_boundary = |c: char| c.is_whitespace() || "\"'`=([<".contains(c);
    let is_absolute = |folders: &str| {
        matches!(
            folders.as_bytes(),
            [b'/' | b'~', ..] | [b'\\', b'\\', _, ..] | [b'A'..=b'Z' | b'a'..=b'z', b':'] | [_, b':', b'\\' | b'/', ..]
        )
    };
    text.split_inclusive(is_boundary)
        .map(|word| match word.rsplit_once(['/', '\\']) {
            Some((folders, file)) if is_absolute(folders) => file,
            _ => word,
        })
        .collect()
}

/// Each name in at most `limit` printable characters. Names that differ still do, and show where if they can.
pub fn shortened_apart(names: &[impl AsRef<str>], limit: usize) -> Vec<String> {
    let mut by_short_form: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for name in names.iter().map(AsRef::as_ref) {
        by_short_form.entry(shortened(name, limit)).or_default().insert(name);
    }
    let mut taken: BTreeSet<String> = by_short_form.keys().cloned().collect();
    let mut chosen = BTreeMap::new();
    for (short, alike) in &by_short_form {
        let shared = shared_start(alike);
        for &name in alike {
            let letters: Vec<char> = printable(name).chars().collect();
            let form = if alike.len() == 1 || letters.len() <= limit {
                short.clone()
            } else {
                untaken(&without_middle(&letters, shared, limit), &taken, limit)
            };
            taken.insert(form.clone());
            chosen.insert(name, form);
        }
    }
    names.iter().map(|name| chosen[name.as_ref()].clone()).collect()
}

/// How many printable characters all these names begin with.
fn shared_start(names: &BTreeSet<&str>) -> usize {
    let first = printable(names.first().unwrap_or(&""));
    let last = printable(names.last().unwrap_or(&""));
    first.chars().zip(last.chars()).take_while(|(a, b)| a == b).count()
}

/// The `form` itself, or else the form with a number at its end.
fn untaken(form: &str, taken: &BTreeSet<String>, limit: usize) -> String {
    let mut candidate = form.to_owned();
    for number in 2.. {
        if !taken.contains(&candidate) {
            break;
        }
        let mark = format!("#{number}");
        candidate = shortened(form, limit - mark.len()) + mark.as_str();
    }
    candidate
}

/// The start of the name, `...`, and as much as fits from just before the `shared` part ends.
fn without_middle(letters: &[char], shared: usize, limit: usize) -> String {
    let start = limit / 3;
    let room = limit - start - "...".len();
    let rest = shared.saturating_sub(2).min(letters.len() - room);
    letters[..start].iter().chain(&['.'; 3]).chain(&letters[rest..rest + room]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_bad_bytes_are_spelled_out() {
        assert_eq!(excerpt(b"\x1b[2J\xff\xc3\xa8\n"), r"`\u{1b}[2J\xffè`");
        assert_eq!(printable("a\u{202e}b\n"), r"a\u{202e}b\n");
        assert_eq!(shortened("abcdefgh", 7), "abcd...");
        assert_eq!(shortened("abcdefg", 7), "abcdefg");
    }

    #[test]
    fn folders_are_dropped_but_fractions_are_not() {
        let text = r#"File "/home/x/bot.py", line 3: 1/2 of ~/a/b.txt"#;
        assert_eq!(without_folders(text), r#"File "bot.py", line 3: 1/2 of b.txt"#);
    }

    #[test]
    fn names_that_differ_late_show_the_difference() {
        let names = ["cs101_assignment3_dominoes_ana", "cs101_assignment3_dominoes_joseph", "smart", "smart"];
        assert_eq!(
            shortened_apart(&names, 20),
            ["cs101_...ominoes_ana", "cs101_...noes_joseph", "smart", "smart"]
        );
        assert_eq!(shortened_apart(&names[..1], 20), ["cs101_assignment3..."]);
    }

    #[test]
    fn names_that_differ_in_two_far_places_stay_distinct_and_short() {
        let pad = "x".repeat(40);
        let names = ["aa", "ab", "ba", "bb"].map(|it| format!("{pad}{}{pad}{}", &it[..1], &it[1..]));
        let short = shortened_apart(&names, 16);
        assert_eq!(BTreeSet::from_iter(&short).len(), 4, "{short:?}");
        assert!(short.iter().all(|name| name.len() <= 16), "{short:?}");
    }
}
