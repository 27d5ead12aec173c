//! Who is where: in a queue, at a private table, or in a game. `state` has the data, and the other files act on it.

mod chat;
mod games;
mod private_table;
mod queues;
mod state;
mod tables;
mod visits;

pub use games::{Ending, Stored};
pub use state::{EndedGame, Lobby};
