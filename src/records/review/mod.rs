//! Grading what was played: one seat in one game, or a bot over whole logs.

mod accuracy;
mod bot;
mod game;
mod kind;
mod losses;
mod sample;

pub use accuracy::Accuracy;
pub use bot::{BotReview, Mistake};
pub use game::{PLAYERS_EFFORT, Review};
pub use losses::Losses;
pub use sample::{GameSample, SampleOptions};
