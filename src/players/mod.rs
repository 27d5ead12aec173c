//! The kinds of player (built-in, script and program), and how each is started and timed.

mod advice;
mod builtin;
mod cause;
mod clock;
mod exit;
mod identity;
mod label;
mod languages;
mod launch;
mod play;
mod player;
pub mod program;
mod sandbox;
mod script;
mod script_file;
mod serve;
mod spec;
mod start_error;
mod stderr_log;
mod trace;
mod words;

pub use builtin::BuiltinPlayer;
pub use cause::FaultCause;
pub use clock::{Clock, ThinkTotals, TimeControl};
pub use exit::{KilledAtExit, end_copies};
pub use identity::{FileChange, FileRole, Identity};
pub use launch::Hosting;
pub use play::{ForfeitReport, GameDiagnostics, RefereeOptions, play_game};
pub use player::{Failure, Player, PlayerOptions};
pub use sandbox::Sandbox;
pub use script::Script;
pub use script_file::ScriptFile;
pub use serve::serve_spec;
pub use spec::BotSpec;
pub use start_error::StartError;
