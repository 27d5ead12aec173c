//! What the whole table has seen of a round.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{End, Ends, Mode, PerSeat, PipSet, Seat, Tile};

/// One step of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// A seat played a tile.
    Play {
        /// Who played.
        seat: Seat,
        /// The tile.
        tile: Tile,
        /// The end that it joined.
        end: End,
    },
    /// A stuck seat drew a tile.
    Draw {
        /// Who drew.
        seat: Seat,
        /// The tile, known only to that seat.
        #[serde(skip_serializing_if = "Option::is_none")]
        tile: Option<Tile>,
    },
    /// A stuck seat passed.
    Pass {
        /// Who passed.
        seat: Seat,
    },
}

impl Default for Action {
    fn default() -> Self {
        Self::Pass { seat: Seat::default() }
    }
}

impl Action {
    /// The seat that acted.
    pub fn seat(self) -> Seat {
        let (Self::Play { seat, .. } | Self::Draw { seat, .. } | Self::Pass { seat }) = self;
        seat
    }
}

/// Room for 28 plays with three passes after each, and every draw.
pub const MAX_ACTIONS: usize = 128;

/// Holds no secret: a draw is recorded without its tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trail {
    pub history: tinyvec::ArrayVec<[Action; MAX_ACTIONS]>,
    pub ends: Ends,
    pub hand_sizes: PerSeat<u8>,
    pub lacks: [PipSet; 4],
    pub boneyard: u8,
}

impl Trail {
    pub fn new(mode: Mode) -> Self {
        let mut trail = Self::default();
        trail.reset(mode);
        trail
    }

    /// Readies it for a new round.
    pub fn reset(&mut self, mode: Mode) {
        self.history.set_len(0);
        self.hand_sizes = PerSeat::from_array_len([mode.hand_size() as u8; 4], mode.seat_count());
        (self.ends, self.lacks, self.boneyard) = (None, Default::default(), mode.boneyard_size() as u8);
    }

    /// Notes an action. Whether a drawn tile fits is no secret: the seat plays it at once if so.
    #[inline(always)]
    pub fn record(&mut self, action: Action, ends_after: Ends) {
        let seat = action.seat().index();
        let [left, right] = self.ends.unwrap_or_default();
        match action {
            Action::Play { .. } => {
                self.hand_sizes[seat] -= 1;
                self.ends = ends_after;
                self.history.push(action);
            }
            Action::Draw { seat: drawer, tile } => {
                self.hand_sizes[seat] += 1;
                self.boneyard -= 1;
                let fits = tile.is_some_and(|tile| tile.carries(left) || tile.carries(right));
                let kept = if fits { self.lacks[seat] } else { PipSet::default() };
                self.lacks[seat] = kept.with(left).with(right);
                self.history.push(Action::Draw { seat: drawer, tile: None });
            }
            Action::Pass { .. } => {
                self.lacks[seat] = self.lacks[seat].with(left).with(right);
                self.history.push(action);
            }
        }
    }
}
