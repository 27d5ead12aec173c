//! What players read, in English, Haitian Creole and French. The words are in the `.ftl` files of this folder.

mod catalogue;
mod phrases;

pub(crate) use catalogue::tr;
pub use catalogue::{Language, translate};
pub use phrases::{decimal, io_cause, is_word_for, listed, percentage, plain_letters};
