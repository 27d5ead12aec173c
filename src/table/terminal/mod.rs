//! Playing and reading games in a terminal.

pub mod board;
pub mod coach;
mod command;
mod console;
mod keyboard;
mod session;
pub mod stats;
pub mod style;
pub mod texts;
mod tile_drawing;
mod tips;
mod turn_clock;

pub use console::Console;
pub use session::{play_offline, play_online};
pub use style::OutputStyle;
