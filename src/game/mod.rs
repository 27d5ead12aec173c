//! The game: rules, events, a seat's view, seeds, and a game that is stepped. No I/O, clock or signal, and no
//! allocation per move.

mod deal;
mod event;
mod fault;
mod history;
mod json;
mod mode;
mod moves;
mod pip;
mod pip_set;
mod rng;
mod round;
mod rules;
mod score;
mod seed;
mod state;
mod tile;
mod tile_set;
mod view;

pub use deal::{Boneyard, Deal, Hands};
pub use event::{Event, FORMAT, GameEnd, GameEndReason, GameStart, RoundEnd, RoundStart};
pub use fault::{Fault, Reason};
pub use history::{Action, MAX_ACTIONS, RoundHistory, RoundState};
pub use json::TypedTile;
pub use mode::{Mode, PerSeat, Seat, Side};
pub use moves::{Attempt, End, Ends, Illegal, Move, Moves};
pub use pip::Pip;
pub use pip_set::PipSet;
pub use rng::{GameRng, Purpose, Random, RngKey};
pub use round::{Finish, Opening, Outcome, Round};
pub use rules::{DekabesRule, OpenerRule, Rules, TeamBlockRule, TiesRule};
pub use score::Score;
pub use seed::Seed;
pub use state::{Game, NextStep, PublicState};
pub use tile::Tile;
pub use tile_set::TileSet;
pub use view::{EventView, PrivateState, SeatEvent, SeatState, Turn, Viewer};
