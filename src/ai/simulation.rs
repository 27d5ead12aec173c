//! A round with every hand filled in, and the counts that the policy reads, kept in step with each play.

use std::ops::{Add, Sub};

use crate::game::{
    Action, Boneyard, End, Ends, Mode, Move, Pip, PipSet, Round, RoundState, Seat, Tile, TileSet, Turn,
};

/// What every seat knows of a round.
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
        let mut replayed = RoundState::at_deal(turn.mode());
        let mut left_open = [PipSet::default(); 4];
        for action in turn.history() {
            if let Action::Play { seat, tile, end } = action
                && replayed.ends.is_none_or(|ends| tile.carries(ends[end as usize]))
            {
                replayed.record(action);
                record_left_open(&mut left_open, seat, end, replayed.ends);
            }
        }
        let unplayed = turn.unseen() | turn.hand();
        let mut state = turn.public.history.state;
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

/// Counts over a set of tiles, packed so that adding or removing a tile is one operation.
/// Bytes 0 to 6 hold how many of the tiles carry that number, and byte 7 holds their total weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PipCounts(u64);

impl PipCounts {
    #[inline]
    pub fn of(tile: Tile) -> Self {
        let one_in_byte_of = |pip: Pip| 1 << (8 * pip.index());
        Self(one_in_byte_of(tile.high()) | one_in_byte_of(tile.low()) | u64::from(tile.weight()) << 56)
    }

    pub fn of_all(tiles: TileSet) -> Self {
        tiles.iter().map(Self::of).fold(Self(0), Add::add)
    }

    pub fn carrying(self, pip: Pip) -> usize {
        usize::from((self.0 >> (8 * pip.index())) as u8)
    }

    pub fn weight(self) -> usize {
        (self.0 >> 56) as usize
    }

    /// How many different numbers the tiles carry.
    pub fn distinct_numbers(self) -> usize {
        const ONES: u64 = 0x0001_0101_0101_0101;
        // Adding 7 carries into bit 3 of each byte that is not zero; multiplying sums the bytes.
        let present = (self.0 + 7 * ONES) >> 3 & ONES;
        usize::from((present.wrapping_mul(ONES) >> 48) as u8)
    }
}

impl Add for PipCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for PipCounts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    pub round: Round,
    pub common: CommonKnowledge,
    /// Per seat.
    pub hand_counts: [PipCounts; 4],
}

impl Simulation {
    /// `round` must not have been opened yet, and `at_deal` is [`CommonKnowledge::at_deal`] for its mode.
    pub fn new(round: Round, at_deal: CommonKnowledge) -> Self {
        Self { round, common: at_deal, hand_counts: round.hands().into_inner().map(PipCounts::of_all) }
    }

    #[inline]
    pub fn play(&mut self, chosen: Move) {
        let seat = self.round.to_move();
        self.round.play(chosen);
        self.hand_counts[seat.index()] = self.hand_counts[seat.index()] - PipCounts::of(chosen.tile);
        self.common.record_play(seat, chosen, self.round.ends());
    }

    /// Draws and passes until a seat has a move. Returns false if the round is over instead.
    #[inline]
    pub fn advance(&mut self) -> bool {
        while !self.round.is_over() {
            if !self.round.legal().is_empty() {
                return true;
            }
            let action = self.round.draw_or_pass();
            if let Action::Draw { seat, tile: Some(tile) } = action {
                self.hand_counts[seat.index()] = self.hand_counts[seat.index()] + PipCounts::of(tile);
            }
            self.common.state.record(action);
        }
        false
    }

    /// Plays to the end of the round, asking `choose` when there is a choice. Returns how many plays that took.
    #[inline]
    pub fn play_out(&mut self, mut choose: impl FnMut(&Self) -> Move) -> u32 {
        let mut plays = 0;
        while self.advance() {
            self.play(self.round.legal().only().unwrap_or_else(|| choose(self)));
            plays += 1;
        }
        plays
    }
}

/// One way that the round may have been dealt.
#[derive(Clone, Copy, Debug)]
pub struct SampledDeal {
    pub hands: [TileSet; 4],
    pub boneyard: Boneyard,
    /// The importance weight: counted by it, samples are uniform over the deals that fit. Without draws it is 1.
    pub weight: f32,
}
