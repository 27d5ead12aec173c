//! What all our pages have in common.

use std::collections::BTreeMap;

/// The first line of every page that we write. A file that starts with it may be replaced without `--force`.
pub const PAGE_MARK: &str = "<!-- A page from dekabes. -->";

/// `text` as it can stand between tags.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `html` with each `{{id}}` replaced by that one of the `words`.
pub fn with_words(html: &str, words: &BTreeMap<&str, String>) -> String {
    let fill = |html: String, (id, text): (&&str, &String)| {
        html.replace(&format!("{{{{{id}}}}}"), &escaped(text).replace('"', "&quot;"))
    };
    words.iter().fold(html.to_owned(), fill)
}
