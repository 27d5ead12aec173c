//! Results and games, for people to read.

pub mod board;
pub mod columns;
pub mod onlooker;
pub mod replay;
pub mod review;
pub mod standings;
pub mod story;
pub mod summary;
mod verdict;

/// The first line of every page that we write, by which we know one when asked to replace it.
pub const PAGE_MARK: &str = "<!-- A page from dekabes. -->";
