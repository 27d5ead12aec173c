//! The project's own fuzzers and benchmarks, behind the `lab` feature. No part of the public API.

pub mod fuzz;
