//! A person at the keyboard.

mod command;
mod console;
mod help;
mod human;
mod save;
mod sitting;

pub use console::Console;
pub use human::{Decision, Human};
pub use save::{Lineup, Save, last_finished_game};
pub use sitting::Sitting;
