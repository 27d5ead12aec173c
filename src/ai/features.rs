//! The features of a move that the policy scores. Each feature picks one cell of a small table.
//!
//! Changing a table, or their order, moves the cells, so the weights must then be tuned again.

use super::simulation::{CommonKnowledge, PipCounts, Simulation};
use crate::game::{DekabesRule, Mode, Move, Pip, PipSet, Rules, Seat, TeamBlockRule, Tile, TileSet};

/// At least the number of cells in all the tables together.
pub const CELLS: usize = 2048;

/// What the seat to move knows: its own hand, and common knowledge.
pub struct Features<'a> {
    common: &'a CommonKnowledge,
    rules: &'a Rules,
    hand: TileSet,
    hand_counts: PipCounts,
    hand_size: usize,
    unseen: TileSet,
    unseen_counts: PipCounts,
    /// The next seat, the one after it (the partner in `teams`), and the one after that.
    others: [OtherSeat; 3],
    other_count: usize,
    /// The weight that this hand must stay under to be likely to win a block.
    weight_to_beat: usize,
}

#[derive(Clone, Copy, Default)]
struct OtherSeat {
    left_open: PipSet,
    may_hold: TileSet,
    hand_size: usize,
}

impl<'a> Features<'a> {
    #[inline]
    pub fn in_simulation(simulation: &'a Simulation, rules: &'a Rules) -> Self {
        let Simulation { round, common, hand_counts } = simulation;
        let seat = round.to_move();
        Self::new(common, rules, seat, round.hand(seat), hand_counts[seat.index()])
    }

    #[inline(always)]
    pub fn new(
        common: &'a CommonKnowledge,
        rules: &'a Rules,
        seat: Seat,
        hand: TileSet,
        hand_counts: PipCounts,
    ) -> Self {
        let (unseen, unseen_counts) = (common.unplayed - hand, common.unplayed_counts - hand_counts);
        let mode = common.mode;
        let mut others = [OtherSeat::default(); 3];
        let mut other = seat;
        for slot in &mut others[..mode.seat_count() - 1] {
            other = mode.after(other);
            *slot = OtherSeat {
                left_open: common.left_open[other.index()],
                may_hold: unseen - common.state.lacks[other.index()].tiles(),
                hand_size: common.state.hand_sizes[other.index()].into(),
            };
        }
        let (next, across, last) = (others[0].hand_size, others[1].hand_size, others[2].hand_size);
        let tiles_to_beat = match mode {
            Mode::Teams if rules.team_block == TeamBlockRule::TeamTotal => {
                (next + last).saturating_sub(across)
            }
            Mode::Teams => next.min(last),
            Mode::Cutthroat => next.min(across).min(last),
            Mode::Three => next.min(across),
            Mode::Draw | Mode::Block7 | Mode::Block14 => next,
        };
        let weight_to_beat = (unseen_counts.weight() * tiles_to_beat) as u32 / unseen.len().max(1) as u32;
        Self {
            common,
            rules,
            hand,
            hand_counts,
            hand_size: common.state.hand_sizes[seat.index()].into(),
            unseen,
            unseen_counts,
            others,
            other_count: mode.seat_count() - 1,
            weight_to_beat: weight_to_beat as usize,
        }
    }

    /// Calls `visit` with each cell that describes `candidate`.
    #[inline(always)]
    pub fn describe(&self, candidate: Move, visit: impl FnMut(usize)) {
        let tile = candidate.tile;
        let [next, across, last] = self.others;
        // The hand and the ends as they will be after the move.
        let (kept, kept_counts) = (self.hand.without(tile), self.hand_counts - PipCounts::of(tile));
        let kept_size = self.hand_size - 1;
        let [left, right] = candidate.leaves(self.common.state.ends);
        let fitting = TileSet::carrying(left) | TileSet::carrying(right);
        let own_replies = (kept & fitting).len();
        let replies = |other: OtherSeat| (other.may_hold & fitting).len();
        let has_double =
            |tiles: TileSet, pip: Pip| !(tiles & TileSet::DOUBLES & TileSet::carrying(pip)).is_empty();
        let stage = usize::from(kept_size > 1) + usize::from(kept_size > 3) + usize::from(kept_size > 6);
        let stage = Axis::up_to(3, stage);
        let is_double = Axis::flag(tile.is_double());
        let mut tables = Tables { start: 0, visit };

        // The tile played: its weight, and what the hand keeps of its numbers.
        tables.look_up([stage, Axis::up_to(12, tile.weight() as usize)]);
        let numbers_kept = Axis::up_to(7, kept_counts.distinct_numbers());
        tables.look_up([is_double, Axis::up_to(7, kept_size), numbers_kept]);
        tables.look_up_both(
            [tile.high(), tile.low()],
            #[inline(always)]
            |pip| {
                let held = Axis::up_to(3, kept_counts.carrying(pip));
                let unseen = Axis::up_to(6, self.unseen_counts.carrying(pip));
                [is_double, Axis::flag(has_double(kept, pip)), held, unseen]
            },
        );

        // Each number left open: who lacks it, who has left it open before, and where its double is.
        tables.look_up_both(
            [left, right],
            #[inline(always)]
            |pip| {
                let lacks = |other: OtherSeat| (other.may_hold & TileSet::carrying(pip)).is_empty();
                let who_lacks_it =
                    Axis::per_seat([lacks(next), lacks(across), lacks(last)], self.other_count);
                let held = Axis::up_to(3, kept_counts.carrying(pip));
                let unseen = Axis::up_to(5, self.unseen_counts.carrying(pip));
                [Axis::flag(left == right), who_lacks_it, held, unseen]
            },
        );
        tables.look_up_both(
            [left, right],
            #[inline(always)]
            |pip| {
                let did = |other: OtherSeat| other.left_open.contains(pip);
                let who_left_it_open = Axis::per_seat([did(next), did(across), did(last)], self.other_count);
                // 0 if the double is played, 1 if it is kept, 2 if it is unseen.
                let double =
                    usize::from(has_double(kept, pip)) + 2 * usize::from(has_double(self.unseen, pip));
                [who_left_it_open, Axis::up_to(2, double), stage, Axis::up_to(1, kept_counts.carrying(pip))]
            },
        );

        // How many tiles each seat may be able to reply with, and how near it is to going out.
        let spare_tiles = |other: OtherSeat| other.hand_size.saturating_sub(1);
        let next_replies = replies(next);
        tables.look_up([
            Axis::up_to(3, own_replies),
            Axis::up_to(8, next_replies),
            Axis::up_to(4, spare_tiles(next)),
        ]);
        if self.other_count > 1 {
            let is_ahead = Axis::flag(across.hand_size <= kept_size);
            tables.look_up([is_ahead, Axis::up_to(7, replies(across)), Axis::up_to(3, spare_tiles(across))]);
            tables.look_up([Axis::up_to(7, replies(last)), Axis::up_to(2, spare_tiles(last))]);
        } else {
            let boneyard = Axis::up_to(3, usize::from(self.common.state.boneyard).div_ceil(4));
            tables.look_up([boneyard, Axis::up_to(7, next_replies), Axis::up_to(1, own_replies)]);
            // 4 when the two hands are the same size.
            let size_difference = Axis::up_to(7, (kept_size + 4).saturating_sub(next.hand_size));
            tables.look_up([Axis::up_to(2, own_replies), size_difference]);
        }

        // How near a block is, and whether this hand is light enough to win it.
        let unseen_replies = Axis::up_to(4, (self.unseen & fitting).len());
        let lightness = Axis::up_to(7, (self.weight_to_beat + 16).saturating_sub(kept_counts.weight()) / 4);
        tables.look_up([unseen_replies, Axis::up_to(2, own_replies), lightness]);

        // Going out: how many ends a last tile would match, and whether it could be a dekabès.
        let last_tile = kept.first().unwrap_or(Tile::DOUBLE_BLANK);
        let ends_matched = usize::from(last_tile.carries(left)) + usize::from(last_tile.carries(right));
        let may_be_dekabes = !last_tile.is_double() && self.rules.dekabes != DekabesRule::Off;
        let finish = if kept_size == 1 { 1 + ends_matched + 3 * usize::from(may_be_dekabes) } else { 0 };
        tables.look_up([Axis::up_to(6, finish), Axis::up_to(5, next_replies)]);
        let doubles_kept = Axis::up_to(2, (kept & TileSet::DOUBLES).len());
        tables.look_up([Axis::up_to(4, kept_size), doubles_kept, Axis::up_to(2, own_replies)]);
    }
}

/// One dimension of a table, and where a move falls along it.
#[derive(Clone, Copy)]
struct Axis {
    index: usize,
    length: usize,
}

impl Axis {
    /// A count from 0 to `max`. Larger values share the cell of `max`.
    #[inline(always)]
    fn up_to(max: usize, value: usize) -> Self {
        Self { index: value.min(max), length: max + 1 }
    }

    #[inline(always)]
    fn flag(is_set: bool) -> Self {
        Self { index: is_set.into(), length: 2 }
    }

    /// One bit for each other seat. Only the first `other_count` are at the table.
    #[inline(always)]
    fn per_seat([a, b, c]: [bool; 3], other_count: usize) -> Self {
        let bits = usize::from(a) | usize::from(b) << 1 | usize::from(c) << 2;
        Self { index: bits & ((1 << other_count) - 1), length: 8 }
    }
}

/// Lays the tables end to end, in the order that they are looked up. Once inlined, every offset is a constant.
struct Tables<F> {
    start: usize,
    visit: F,
}

impl<F: FnMut(usize)> Tables<F> {
    /// Visits one cell of the next table.
    #[inline(always)]
    fn look_up<const N: usize>(&mut self, axes: [Axis; N]) {
        self.visit(axes);
        self.start += axes.iter().map(|axis| axis.length).product::<usize>();
    }

    /// Visits two cells of the next table, one for each number.
    #[inline(always)]
    fn look_up_both<const N: usize>(&mut self, [first, second]: [Pip; 2], axes: impl Fn(Pip) -> [Axis; N]) {
        self.visit(axes(first));
        self.look_up(axes(second));
    }

    #[inline(always)]
    fn visit<const N: usize>(&mut self, axes: [Axis; N]) {
        let cell = self.start + axes.iter().fold(0, |cell, axis| cell * axis.length + axis.index);
        debug_assert!(cell < CELLS);
        (self.visit)(cell % CELLS);
    }
}
