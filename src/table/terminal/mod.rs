//! Playing and reading games in a terminal.

pub mod board;
pub mod coach;
mod command;
mod console;
mod help;
mod human;
mod keyboard;
mod piped;
pub mod save_copy;
mod seat_log;
mod session;
pub mod stats;
pub mod story;
pub mod style;
mod summaries;
mod tile_drawing;
mod typed_move;

pub use command::Keyword;
pub use console::{Console, Input};
pub use human::{Decision, Human, Stage};
pub use save_copy::save_copy;
pub use session::PlaySession;
pub use style::OutputStyle;
