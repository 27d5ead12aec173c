//! A person at the keyboard.

pub mod board;
mod command;
mod console;
mod help;
mod human;
pub mod review;
mod session;
pub mod story;

pub use console::Console;
pub use human::{Decision, Human};
pub use session::PlaySession;
