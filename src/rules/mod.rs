//! The rules of Dekabès. Pure: no I/O, no clock, no allocation per move.

mod deal;
mod game;
mod house;
mod json;
mod moves;
mod round;
mod score;
mod table;
mod tile;
mod tile_set;
mod trail;

pub use deal::{Boneyard, Deal, Hands};
pub use game::{Due, Ending, Game, GameEnd, Public, RoundEnd, RoundStart, Step};
pub use house::{DekabesRule, OpenerRule, Rules, TeamBlockRule, TiesRule};
pub use json::TypedTile;
pub use moves::{Attempt, End, Ends, Illegal, Move, Moves};
pub use round::{Finish, Opening, Outcome, Round};
pub use score::Score;
pub use table::{Mode, PerSeat, Seat, Side};
pub use tile::{Pip, PipSet, Tile};
pub use tile_set::TileSet;
pub use trail::{Action, MAX_ACTIONS, Trail};
