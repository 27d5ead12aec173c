//! Grading what was played: one seat in one game, or a bot over whole logs.

mod bot;
mod game;
mod kind;
mod losses;
mod sample;

pub use bot::{BotReview, Mistake};
pub use game::{Review, only_person};
pub use losses::Losses;
pub use sample::{GameSample, SampleOptions};
