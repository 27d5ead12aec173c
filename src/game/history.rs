//! What the whole table has seen of a round.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{End, Ends, Mode, Move, PipSet, Seat, Tile, TileSet};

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
    /// The move, if this is a play.
    pub(crate) fn played(self) -> Option<Move> {
        if let Self::Play { tile, end, .. } = self { Some(Move { tile, end }) } else { None }
    }

    /// The seat that acted.
    pub fn seat(self) -> Seat {
        let (Self::Play { seat, .. } | Self::Draw { seat, .. } | Self::Pass { seat }) = self;
        seat
    }
}

/// Each of a round's `actions`, with the ends as they were before it.
pub fn with_ends(actions: impl Iterator<Item = Action>) -> impl Iterator<Item = (Action, Ends)> {
    let mut ends = None;
    actions.map(move |action| {
        let before = ends;
        if let Some(played) = action.played() {
            ends = Some(played.leaves(before));
        }
        (action, before)
    })
}

/// Room for 28 plays with three passes after each, and every draw.
pub const MAX_ACTIONS: usize = 128;

/// What everyone at the table can work out about the round. The referee, a seat's view and the search all
/// keep it with [`RoundState::record`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoundState {
    pub ends: Ends,
    /// Per seat, and 0 past the last one.
    pub hand_sizes: [u8; 4],
    /// Per seat: the numbers that it provably does not hold. Exact whenever a seat has a move to make.
    pub lacks: [PipSet; 4],
    /// How many tiles can still be drawn.
    pub boneyard: u8,
    /// Whether the last action was a draw.
    is_drawing: bool,
}

impl RoundState {
    pub fn new(ends: Ends, hand_sizes: [u8; 4], lacks: [PipSet; 4], boneyard: u8) -> Self {
        Self { ends, hand_sizes, lacks, boneyard, is_drawing: false }
    }

    pub fn at_deal(mode: Mode) -> Self {
        let hand_sizes =
            [0, 1, 2, 3].map(|seat| if seat < mode.seat_count() { mode.hand_size() as u8 } else { 0 });
        Self { hand_sizes, boneyard: mode.boneyard_size() as u8, ..Self::default() }
    }

    /// It never looks at a drawn tile, and never panics, since a client folds whatever a server sends.
    #[inline(always)]
    pub fn record(&mut self, action: Action) {
        let seat = action.seat().index();
        if let Action::Play { tile, end, .. } = action {
            return self.record_play(action.seat(), Some(Move { tile, end }.leaves(self.ends)));
        }
        // A seat that is still stuck after a draw drew a tile that does not fit, which may carry any other number.
        let known = if self.is_drawing { PipSet::default() } else { self.lacks[seat] };
        let [left, right] = self.ends.unwrap_or_default();
        self.lacks[seat] = known.with(left).with(right);
        self.is_drawing = matches!(action, Action::Draw { .. });
        if self.is_drawing {
            self.hand_sizes[seat] = self.hand_sizes[seat].wrapping_add(1);
            self.boneyard = self.boneyard.saturating_sub(1);
        }
    }

    /// [`RoundState::record`] for a play, which is faster for a caller that has the new ends already.
    #[inline(always)]
    pub fn record_play(&mut self, seat: Seat, ends_after: Ends) {
        self.hand_sizes[seat.index()] = self.hand_sizes[seat.index()].wrapping_sub(1);
        self.ends = ends_after;
        self.is_drawing = false;
    }
}

/// A round's actions, and the state that they lead to. It holds no secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoundHistory {
    pub actions: tinyvec::ArrayVec<[Action; MAX_ACTIONS]>,
    pub state: RoundState,
}

impl RoundHistory {
    pub fn new(mode: Mode) -> Self {
        Self { actions: Default::default(), state: RoundState::at_deal(mode) }
    }

    /// Starts a new round, without the cost of clearing the whole array.
    pub fn reset(&mut self, mode: Mode) {
        self.actions.set_len(0);
        self.state = RoundState::at_deal(mode);
    }

    /// The tiles on the table.
    pub fn played(&self) -> TileSet {
        self.actions.iter().filter_map(|action| action.played()).map(|played| played.tile).collect()
    }

    /// See [`RoundState::record_play`].
    #[inline(always)]
    pub fn record_play(&mut self, seat: Seat, Move { tile, end }: Move, ends_after: Ends) {
        self.state.record_play(seat, ends_after);
        self.actions.try_push(Action::Play { seat, tile, end });
    }

    /// A draw is recorded without its tile.
    #[inline(always)]
    pub fn record(&mut self, action: Action) {
        self.state.record(action);
        self.actions.try_push(match action {
            Action::Draw { seat, .. } => Action::Draw { seat, tile: None },
            _ => action,
        });
    }
}
