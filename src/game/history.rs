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

/// An action as the whole table sees it, in one byte. It has no room for a drawn tile.
// The seat is in the top two bits. The rest is a move's index, `PASS` or `DRAW`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PublicAction(pub u8);

const PASS: u8 = 56;
const DRAW: u8 = 57;

/// Per [`PublicAction`].
const ACTIONS: [Action; 256] = {
    let mut actions = [Action::Pass { seat: Seat::ALL[0] }; 256];
    let mut byte = 0;
    while byte < 256 {
        let seat = Seat::ALL[byte / 64];
        actions[byte] = match byte as u8 % 64 {
            PASS => Action::Pass { seat },
            DRAW.. => Action::Draw { seat, tile: None },
            index => {
                let Move { tile, end } = Move::from_index(index as usize);
                Action::Play { seat, tile, end }
            }
        };
        byte += 1;
    }
    actions
};

impl PublicAction {
    #[inline(always)]
    pub fn of(action: Action) -> Self {
        let what = match action {
            Action::Play { tile, end, .. } => Move { tile, end }.index() as u8,
            Action::Pass { .. } => PASS,
            Action::Draw { .. } => DRAW,
        };
        Self(64 * action.seat().index() as u8 + what)
    }

    #[inline]
    pub fn action(self) -> Action {
        ACTIONS[usize::from(self.0)]
    }
}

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
    pub steps: tinyvec::ArrayVec<[PublicAction; MAX_ACTIONS]>,
    pub state: RoundState,
}

impl RoundHistory {
    pub fn new(mode: Mode) -> Self {
        Self { steps: Default::default(), state: RoundState::at_deal(mode) }
    }

    /// Starts a new round, without the cost of clearing the whole array.
    pub fn reset(&mut self, mode: Mode) {
        self.steps.set_len(0);
        self.state = RoundState::at_deal(mode);
    }

    pub fn actions(&self) -> impl DoubleEndedIterator<Item = Action> {
        self.steps.iter().map(|step| step.action())
    }

    /// The tiles on the table.
    pub fn played(&self) -> TileSet {
        // A move's index is its tile's bit or the next. Those of a pass and a draw lie past the last tile.
        let moves = self.steps.iter().fold(0, |bits, step| bits | 1 << (step.0 % 64));
        TileSet::from_bits(moves | moves >> 1)
    }

    /// See [`RoundState::record_play`].
    #[inline(always)]
    pub fn record_play(&mut self, seat: Seat, Move { tile, end }: Move, ends_after: Ends) {
        self.state.record_play(seat, ends_after);
        self.steps.try_push(PublicAction::of(Action::Play { seat, tile, end }));
    }

    #[inline(always)]
    pub fn record(&mut self, action: Action) {
        self.state.record(action);
        self.steps.try_push(PublicAction::of(action));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_action_keeps_all_but_a_drawn_tile() {
        for (seat, tile) in
            Seat::ALL.into_iter().flat_map(|seat| TileSet::ALL.iter().map(move |it| (seat, it)))
        {
            let plays = [End::Left, End::Right].map(|end| Action::Play { seat, tile, end });
            for action in plays.into_iter().chain([Action::Pass { seat }]) {
                assert_eq!(PublicAction::of(action).action(), action);
            }
            let draw = PublicAction::of(Action::Draw { seat, tile: Some(tile) });
            assert_eq!(draw.action(), Action::Draw { seat, tile: None });
        }
    }

    #[test]
    fn only_plays_put_a_tile_on_the_table() {
        let seat = Seat::ALL[3];
        for (tile, end) in TileSet::ALL.iter().flat_map(|tile| [(tile, End::Left), (tile, End::Right)]) {
            let mut history = RoundHistory::new(Mode::Teams);
            history.record(Action::Pass { seat });
            history.record(Action::Draw { seat, tile: Some(tile) });
            assert_eq!(history.played(), TileSet::EMPTY);
            history.record(Action::Play { seat, tile, end });
            assert_eq!(history.played(), tile.into());
        }
    }
}
