//! What a bot chooses, and how well: `ask`, positions, and `review` over whole logs.

mod ask;
pub mod ask_text;
mod bot;
mod bot_text;
mod losses;
mod positions;
mod sample;
mod versus;
mod versus_text;

pub use ask::{Answer, NamedBot, Question, start_bots};
pub use bot::BotReview;
pub use bot_text::bot_review;
pub use positions::{ListedPosition, read_positions};
pub use sample::{GameSample, SampleOptions};
pub use versus::Comparison;
pub use versus_text::versus_review;
