//! Strings: lists and counts for messages, safe quoting of users' text, and cutting text into lines.

mod apart;
#[cfg(feature = "cli")]
pub mod columns;
mod errors;
mod format;
mod lines;
mod named_enum;
mod quote;
mod suggest;

pub use apart::shortened_apart;
pub use errors::{io_problem, json_problem};
pub use format::{count, hex, list};
pub use lines::{BYTE_ORDER_MARK, LineReader, MAX_TEXT, trimmed};
pub(crate) use named_enum::named_enum;
pub use quote::{excerpt, printable, shortened, without_folders};
pub use suggest::{closest, unknown};
