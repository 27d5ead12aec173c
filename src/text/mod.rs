//! Strings: lists and counts for messages, safe quoting of users' text, and cutting text into lines.

mod lines;
mod named_enum;
mod names;
mod quote;

pub use lines::{LineReader, MAX_TEXT, trimmed};
pub(crate) use named_enum::named_enum;
pub use names::{closest, count, hex, list, unknown};
pub use quote::{excerpt, json_problem, plain, printable, shortened, without_folders};
