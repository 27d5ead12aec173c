//! Strings: lists and counts for messages, safe quoting of users' text, and cutting text into lines.

#[cfg(feature = "cli")]
pub mod columns;
mod lines;
mod message;
mod named_enum;
mod quote;

pub use lines::{BYTE_ORDER_MARK, LineReader, MAX_TEXT, trimmed};
pub use message::{closest, count, field_problem, hex, io_problem, json_problem, list, unknown};
pub(crate) use named_enum::named_enum;
pub use quote::{excerpt, printable, shortened, shortened_apart, without_folders};
