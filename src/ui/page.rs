//! What all our pages have in common.

/// The first line of every page that we write, by which we know one when asked to replace it.
pub const PAGE_MARK: &str = "<!-- A page from dekabes. -->";
