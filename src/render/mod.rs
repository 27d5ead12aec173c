//! Results and games, for people to read.

mod columns;
pub mod review;
pub mod summary;
