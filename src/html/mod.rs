//! What all our pages have in common.

use std::collections::BTreeMap;

use serde::Serialize;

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

/// JSON for a `<script>` element. Every `<` is escaped, so that a name such as `</script>` cannot end the element.
pub fn script_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a page's data is valid JSON").replace('<', "\\u003c")
}
