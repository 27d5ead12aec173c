//! Benchmarks, fuzz hooks, trainers and property tests. They use the product, and are no part of it.

pub mod bench;
#[cfg(feature = "lab")]
pub mod lab;
#[cfg(test)]
mod properties;
