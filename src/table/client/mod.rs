//! One person's side of any table. The terminal and the page both draw it, offline and online.
//!
//! ```text
//! OfflineTable --Message-->        --News--> the terminal
//!   or a server <--Action-- Client <-Action--  or the page
//! ```
//!
//! Something new that a person can do is an [`Action`]. The [`Client`] says when it is allowed, and a [`Table`]
//! carries it out. Something new that they are told is a [`Message`], which the client remembers and puts into words.
//! The terminal then needs only a command for it, and the page a button.
//!
//! An online page sends its requests straight to the server, so its client only listens.

mod chat;
pub mod lobby_text;
mod messages;
mod seen_game;
mod state;

pub use messages::{Action, KeptAt, Message, Screen, Table};
pub use seen_game::SeenGame;
pub use state::{Client, Hint, News, Stage};
