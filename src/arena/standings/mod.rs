//! A run's summary as text, JSON, CSV and a page.

mod bracket;
mod csv;
pub mod page;
mod text;
mod verdict;

pub use csv::csv_headers;
pub use text::{NAME_CHARS, signed};
