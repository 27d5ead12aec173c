//! Whoever can hold a seat, and how each kind is started.

mod builtin;
mod clock;
mod launch;
mod play;
mod player;
pub mod program;
mod sandbox;
mod script;
mod serve;
mod spec;
mod stderr_log;

pub use builtin::BuiltinPlayer;
pub use clock::{Clock, ThinkTotals, TimeControl};
pub use launch::{Hosting, StartError};
pub use play::{ForfeitReport, GameDiagnostics, RefereeOptions, play_game};
pub use player::{EXIT_TIME, Failure, Player, PlayerOptions, Shortcut};
pub use sandbox::Sandbox;
pub use script::Script;
pub use serve::serve_spec;
pub use spec::BotSpec;
