//! A referee for Haitian double-six dominoes, and what a bot in Rust needs to play in it.
//!
//! A whole bot is a function from a [`Turn`] to a [`Move`]:
//!
//! ```no_run
//! fn main() -> std::io::Result<()> {
//!     dekabes::run_bot("heaviest", |turn| {
//!         let heaviest = turn.legal().iter().max_by_key(|it| it.tile.weight());
//!         heaviest.expect("a turn has a legal move")
//!     })
//! }
//! ```

// Some helpers serve only the online commands.
#![cfg_attr(not(feature = "online"), allow(dead_code, unused_imports))]

mod ai;
mod arena;
mod bench;
mod chance;
mod cli;
mod error;
mod event;
mod exam;
mod folders;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab;
#[cfg(feature = "online")]
mod online;
mod os;
mod players;
mod protocol;
mod referee;
mod render;
mod repl;
mod review;
mod rules;
mod stats;
mod text;
mod transcript;
mod view;

#[cfg(test)]
mod properties;

#[doc(hidden)]
pub use cli::main as cli_main;
pub use players::run_bot;
pub use rules::{
    Action, DekabesRule, End, Mode, Move, Moves, OpenerRule, Pip, PipSet, Rules, Seat, Side, TeamBlockRule,
    TiesRule, Tile, TileSet,
};
pub use view::Turn;
