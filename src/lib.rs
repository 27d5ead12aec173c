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

// Some helpers serve only the commands.
#![cfg_attr(not(feature = "online"), allow(dead_code, unused_imports))]

// The layers. Each imports only from those before it, which `tests/layers.rs` checks.
mod text;

mod game;

mod protocol;

mod ai;

#[cfg(feature = "cli")]
mod sys;

#[cfg(feature = "cli")]
mod players;

#[cfg(feature = "cli")]
mod records;

#[cfg(feature = "cli")]
mod arena;

#[cfg(feature = "online")]
mod server;

#[cfg(feature = "cli")]
mod ui;

#[cfg(feature = "cli")]
mod tools;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use game::{
    Action, DekabesRule, End, Mode, Move, Moves, OpenerRule, Pip, PipSet, Rules, Seat, Side, TeamBlockRule,
    TiesRule, Tile, TileSet, Turn,
};
pub use protocol::run_bot;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use tools::lab;
