//! Text from outside: reading it in any common encoding, and showing it safely.

mod codec;
mod input;
mod names;
mod quote;

pub use codec::Codec;
pub use input::{LineReader, read_text, shown_path, trimmed};
pub(crate) use names::named_enum;
pub use names::{closest, count, hex, list, unknown};
pub use quote::{excerpt, json_problem, printable, shortened, without_folders};
