//! Playing and reading games in a terminal.

pub mod ask;
pub mod board;
mod command;
mod console;
mod help;
mod human;
pub mod review;
mod session;
pub mod story;
mod style;
mod summaries;

pub use console::Console;
pub use human::{Decision, Human};
pub use session::PlaySession;
pub use style::OutputStyle;
