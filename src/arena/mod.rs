//! Runs of many games: schedules, workers, resuming, shards and conformance checks.

pub mod ask;
mod batch;
mod chunk;
mod config;
pub mod conformance;
mod entrants;
mod knockout;
mod league;
mod merge;
mod names;
mod pool;
mod queue;
mod run;
mod schedule;
mod scoreboard;
mod seating;
mod setup;
mod tables;
mod threads;
mod tune;
mod workers;

pub use chunk::{Chunk, PlayedGame};
pub use config::read_entrants;
pub use entrants::{start_all, with_settings};
pub use league::{LeaguePlan, Listed, play_league};
pub use merge::{Merged, merge};
pub use names::distinct_names;
pub use run::{Knockout, RunEnd, RunNotice, RunObserver, RunPlan, play_run};
pub use schedule::{MAX_GAMES, Schedule};
pub use scoreboard::Scoreboard;
pub use seating::match_lineup;
pub use setup::Run;
pub use tune::{TuningPlan, tune};
pub use workers::play_chunks;
