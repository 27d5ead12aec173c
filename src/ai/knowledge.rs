//! What every seat knows of a round: its public state, and the extra facts that the policy reads.

use super::pip_counts::PipCounts;
use crate::game::{Action, End, Ends, Mode, Move, PipSet, RoundState, Seat, TileSet, Turn};

#[derive(Clone, Copy, Debug)]
pub struct CommonKnowledge {
    pub mode: Mode,
    pub state: RoundState,
    pub unplayed: TileSet,
    pub unplayed_counts: PipCounts,
    /// Per seat: the numbers that its plays left open, which it is likely to hold more of.
    pub left_open: [PipSet; 4],
}

impl CommonKnowledge {
    pub fn at_deal(mode: Mode) -> Self {
        Self {
            mode,
            state: RoundState::at_deal(mode),
            unplayed: mode.tiles(),
            unplayed_counts: PipCounts::of_all(mode.tiles()),
            left_open: Default::default(),
        }
    }

    /// Only `left_open` is replayed from the history, so a turn typed by hand without one still works.
    pub fn of(turn: &Turn) -> Self {
        let (mut replayed, mut left_open) = (RoundState::at_deal(turn.mode()), [PipSet::default(); 4]);
        for action in turn.history() {
            if let Action::Play { seat, tile, end } = action
                && replayed.ends.is_none_or(|ends| tile.carries(ends[end as usize]))
            {
                replayed.record(action);
                record_left_open(&mut left_open, seat, end, replayed.ends);
            }
        }
        let (mut state, unplayed) = (turn.public.history.state, turn.unseen() | turn.hand());
        state.hand_sizes[turn.seat().index()] = turn.hand().len() as u8;
        Self { mode: turn.mode(), state, unplayed, unplayed_counts: PipCounts::of_all(unplayed), left_open }
    }

    #[inline(always)]
    pub fn record_play(&mut self, seat: Seat, played: Move, ends_after: Ends) {
        self.state.record_play(seat, ends_after);
        record_left_open(&mut self.left_open, seat, played.end, ends_after);
        self.unplayed = self.unplayed.without(played.tile);
        self.unplayed_counts = self.unplayed_counts - PipCounts::of(played.tile);
    }
}

/// Records the number that a play on `end` left open.
#[inline(always)]
fn record_left_open(left_open: &mut [PipSet; 4], seat: Seat, end: End, ends_after: Ends) {
    let [left, right] = ends_after.unwrap_or_default();
    left_open[seat.index()] = left_open[seat.index()].with(if end == End::Left { left } else { right });
}
