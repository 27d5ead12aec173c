//! What all our pages have in common.

/// The first line of every page that we write. A file that starts with it may be replaced without `--force`.
pub const PAGE_MARK: &str = "<!-- A page from dekabes. -->";

/// `text` as it can stand between tags.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
