//! The messages between an online server and its clients. During a game they also exchange those of the bot protocol.

mod line;
mod name;
mod notice;
mod refusal;
mod request;

pub use line::{SeatlessEvent, ServerMessage, to_line};
pub use name::{name_key, tidy_name};
pub use notice::{Notice, OnlinePlayer, Place, QueueLength, Standing, StoredGame, TableState, Welcome};
pub use refusal::{Refusal, RefusalCode};
pub use request::{BotFailure, Login, MAX_CHAT_CHARS, Phrase, Request, Speech, Start};
