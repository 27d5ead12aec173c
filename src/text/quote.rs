//! Untrusted text, made safe for a terminal or a log.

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
    text.split_inclusive(is_boundary)
        .map(|word| match word.rsplit_once('/') {
            Some((folders, file)) if folders.starts_with(['/', '~']) => file,
            _ => word,
        })
        .collect()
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
}
