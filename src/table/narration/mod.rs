//! Turns a seat's events into words: first into typed facts, and only then into a language.

pub mod advice;
mod facts;
mod lessons;
mod names;
mod narrator;
mod wording;

pub use facts::Fact;
pub use lessons::Lesson;
pub use names::easy_names;
pub use narrator::Narrator;
pub use wording::{EndNames, explain, house_rules, move_name, outcome_name, rules_text, tiles};
