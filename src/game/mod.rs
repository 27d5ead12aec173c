//! The game: rules, events, a seat's view, seeds, and a game that is stepped. No I/O, clock or signal, and no
//! allocation per move.

mod deal;
mod event;
mod history;
mod json;
mod mode;
mod moves;
mod note;
mod rng;
mod round;
mod rules;
mod score;
mod state;
mod tile;
mod tile_set;
mod view;

pub use deal::{Boneyard, Deal, Hands};
pub use event::{Event, FORMAT, Fault, GameEnd, GameEndReason, GameStart, Reason, RoundEnd, RoundStart};
pub use history::{Action, MAX_ACTIONS, PublicAction, RoundHistory, RoundState, with_ends};
pub use json::TypedTile;
pub use mode::{Mode, PerSeat, Seat, Side};
pub use moves::{Attempt, End, Ends, Illegal, Move, Moves};
pub use note::{Decision, Note};
pub use rng::{GameRng, Purpose, Random, RngKey, Seed};
pub use round::{Finish, Opening, Outcome, Round};
pub use rules::{DekabesRule, OpenerRule, Rules, TeamBlockRule, TiesRule};
pub use score::Score;
pub use state::{Game, NextStep, PublicState};
pub use tile::{Pip, Tile};
pub use tile_set::{PipSet, TileSet};
pub use view::{EventView, PrivateState, SeatEvent, SeatState, Turn, Viewer};
