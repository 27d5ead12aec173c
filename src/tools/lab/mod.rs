//! The project's own fuzzers and benchmarks, behind the `lab` feature. No part of the public API.

#[cfg(feature = "online")]
mod crowd;
mod flat;
pub mod fuzz;
mod solver;
mod strength;
mod suite;
mod tune;

use clap::Parser;

/// Tunes and measures the built-ins.
#[derive(Parser)]
enum Lab {
    /// Tune `smart` by self-play, and rewrite its weights
    Tune(tune::Args),
    /// Measure one strategy against another, which has every other seat
    Strength(strength::Args),
    /// Time the solver against plain alpha-beta
    Solver(solver::Args),
    /// Print the suite of test positions, scripts/positions.txt
    Suite(suite::Args),
    /// Hold many online tables at once
    #[cfg(feature = "online")]
    Crowd(crowd::Args),
}

/// The `lab` example.
pub fn main() {
    match Lab::parse() {
        Lab::Tune(args) => tune::run(&args),
        Lab::Strength(args) => strength::run(&args),
        #[cfg(feature = "online")]
        Lab::Crowd(args) => crowd::run(&args),
        Lab::Solver(args) => solver::run(&args),
        Lab::Suite(args) => suite::run(&args),
    }
}
