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
//!
//! Depend on it with `default-features = false`, which leaves out the `dekabes` command and most dependencies.
//!
//! # Testing a bot
//!
//! [`Turn::from_position`] makes a turn from one line of text:
//!
//! ```
//! use dekabes::{Move, Turn};
//!
//! fn heaviest(turn: &Turn) -> Move {
//!     turn.legal().iter().max_by_key(|it| it.tile.weight()).expect("a turn has a legal move")
//! }
//!
//! # /*
//! #[test]
//! # */
//! fn plays_its_heaviest_tile() {
//!     let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass").unwrap();
//!     assert_eq!(heaviest(&turn).to_string(), "6-3 right");
//! }
//! # plays_its_heaviest_tile();
//! ```
//!
//! # Searching
//!
//! A [`Sampler`] fills in the unseen tiles to make a [`PossibleDeal`], which can be played on, played out or
//! solved. This bot tries each move on the same 200 deals:
//!
//! ```
//! use dekabes::{BotRng, Move, Sampler, Turn};
//!
//! fn monte_carlo(turn: &Turn) -> Move {
//!     let sampler = Sampler::new(turn).expect("the referee's turns always fit a deal");
//!     let mut rng = BotRng::new(turn.seed());
//!     let deals: Vec<_> = (0..200).map(|_| sampler.sample(&mut rng)).collect();
//!     let points = |&candidate: &Move| -> i32 {
//!         deals.iter().map(|deal| deal.after(candidate).expect("it is legal").playout(&mut rng)).sum()
//!     };
//!     turn.legal().iter().max_by_key(points).expect("a turn has a legal move")
//! }
//!
//! let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
//! assert!(turn.legal().contains(monte_carlo(&turn)));
//! # Ok::<(), dekabes::PositionError>(())
//! ```

// Some helpers serve only the commands.
#![cfg_attr(not(feature = "online"), allow(dead_code, unused_imports))]

// The layers. Each imports only from those before it, which `tests/layers.rs` checks.
mod text;

#[cfg(feature = "cli")]
mod language;

#[cfg(feature = "cli")]
mod html;

mod game;

mod protocol;

mod ai;

#[cfg(feature = "cli")]
mod sys;

#[cfg(feature = "cli")]
mod bots;

#[cfg(feature = "cli")]
mod transcript;

#[cfg(feature = "cli")]
mod arena;

#[cfg(feature = "cli")]
mod check;

#[cfg(feature = "cli")]
mod table;

#[cfg(feature = "cli")]
mod review;

#[cfg(feature = "cli")]
mod tune;

#[cfg(feature = "cli")]
mod league;

#[cfg(feature = "online")]
mod server;

#[cfg(feature = "cli")]
mod tools;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "python")]
mod python;

/// Runs the manual's Rust examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/scripting.md")]
struct RustPage;

pub use ai::{BotRng, MoveError, PositionError, PossibleDeal, SampleError, Sampler};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use game::{
    Action, DekabesRule, End, Mode, Move, Moves, OpenerRule, Pip, PipSet, Rules, Seat, Side, TeamBlockRule,
    TiesRule, Tile, TileSet, Turn,
};
pub use protocol::{run_batched_bot, run_bot, run_bot_with_notes};
#[cfg(feature = "python")]
#[doc(hidden)]
pub use python::fill_module as fill_python_module;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use sys::CountingAllocator;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use tools::lab;
