//! A run's summary as text, JSON, CSV and a page.

mod csv;
mod page;
mod text;
mod verdict;
mod warnings;

pub use csv::CSV_HEADER;
