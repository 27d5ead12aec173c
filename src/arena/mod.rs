//! Playing many games: the referee, the pool of workers, and matches and tournaments with their statistics and reports.

pub mod bracket;
mod config;
mod entrants;
mod games;
mod knockout;
mod merge;
mod names;
mod pool;
mod referee;
mod repeats;
mod report;
mod results;
mod run;
mod schedule;
mod scoreboard;
mod seating;
mod setup;
pub mod standings;
pub mod stats;
mod summary;
mod tables;
mod warning;
mod worker;

pub use config::read_entrants;
pub use entrants::{
    BrokenEntrant, ReadyEntrant, exposure_of, start_all, start_each, with_settings, with_versions,
};
pub use games::{PlannedGame, PlayedGame};
pub use merge::{Merged, merge};
pub use names::{distinct_names, entrant_names};
pub use pool::{Lane, map_on_workers};
pub use referee::{NoPlayers, Observer, Players, Referee, Terms};
pub use report::report;
pub use results::RunResults;
pub use run::{Knockout, RunEnd, RunNotice, RunObserver, RunPlan, play_run};
pub use schedule::{MAX_GAMES, Schedule};
pub use scoreboard::Scoreboard;
pub use seating::{Seating, match_lineup};
pub use setup::{Keeps, Run, Setup, fresh_seed};
pub use summary::{Evidence, Summary};
pub use tables::{every_group, fewer_tables};
pub use warning::public_reason;
pub use worker::{BatchSize, GamePool, most_kept, play_in_order, with_workers};
