//! What the policy notices about a move. Each observation picks one cell of a small table.
//!
//! Changing anything here moves the cells, so the weights must then be tuned again.

use super::world::{Known, Tally, World};
use crate::game::{DekabesRule, Mode, Move, Pip, PipSet, Rules, Seat, TeamBlockRule, Tile, TileSet};

/// Room for every cell.
pub const CELLS: usize = 2048;

/// One seat's outlook on its move: its own hand, and common knowledge.
pub struct Features<'a> {
    known: &'a Known,
    rules: &'a Rules,
    hand: TileSet,
    own: Tally,
    size: usize,
    unseen: TileSet,
    hidden: Tally,
    /// The next seat, the one after it (the partner in `teams`), and the one after that.
    others: [Other; 3],
    other_count: usize,
    /// The weight that this hand must stay under to be likely to win a block.
    weight_to_beat: usize,
}

#[derive(Clone, Copy, Default)]
struct Other {
    shown: PipSet,
    /// The tiles that it may hold.
    possible: TileSet,
    size: usize,
}

impl<'a> Features<'a> {
    #[inline]
    pub fn in_world(world: &'a World, rules: &'a Rules) -> Self {
        let seat = world.round.to_move();
        Self::new(&world.known, rules, seat, world.round.hand(seat), world.tallies[seat.index()])
    }

    #[inline(always)]
    pub fn new(known: &'a Known, rules: &'a Rules, seat: Seat, hand: TileSet, own: Tally) -> Self {
        let (unseen, hidden, mode) = (known.unplayed - hand, known.unplayed_tally - own, known.mode);
        let mut others = [Other::default(); 3];
        let mut other = seat;
        for slot in &mut others[..mode.seat_count() - 1] {
            other = mode.after(other);
            let seat = other.index();
            *slot = Other {
                shown: known.shown[seat],
                possible: unseen - known.denied[seat],
                size: known.sizes[seat].into(),
            };
        }
        let (next, across, last) = (others[0].size, others[1].size, others[2].size);
        let tiles_to_beat = match mode {
            Mode::Teams if rules.team_block == TeamBlockRule::TeamTotal => {
                (next + last).saturating_sub(across)
            }
            Mode::Teams => next.min(last),
            Mode::Cutthroat => next.min(across).min(last),
            Mode::Three => next.min(across),
            Mode::Draw | Mode::Block7 | Mode::Block14 => next,
        };
        let weight_to_beat = (hidden.weight() * tiles_to_beat) as u32 / unseen.len().max(1) as u32;
        let (size, other_count) = (known.sizes[seat.index()].into(), mode.seat_count() - 1);
        Self {
            known,
            rules,
            hand,
            own,
            size,
            unseen,
            hidden,
            others,
            other_count,
            weight_to_beat: weight_to_beat as usize,
        }
    }

    /// Calls `visit` with each cell that describes `candidate`.
    #[inline(always)]
    pub fn describe(&self, candidate: Move, visit: impl FnMut(usize)) {
        let (tile, hidden) = (candidate.tile, self.hidden);
        let (hand, own, size) = (self.hand.without(tile), self.own - Tally::of(tile), self.size - 1);
        let [left, right] = candidate.leaves(self.known.ends);
        let fitting = TileSet::carrying(left) | TileSet::carrying(right);
        let ways_in = (hand & fitting).len();
        let stage = usize::from(size > 1) + usize::from(size > 3) + usize::from(size > 6);
        let is_double = usize::from(tile.is_double());
        let holds_double =
            |pip: Pip| usize::from(!(hand & TileSet::DOUBLES & TileSet::carrying(pip)).is_empty());
        let mut tables = Tables { start: 0, visit };

        // Shed weight and doubles, and keep a choice of numbers.
        tables.look_up([(stage, 4), (tile.weight() as usize, 13)]);
        tables.look_up([(is_double, 2), (size, 8), (own.variety(), 8)]);
        tables.look_up_both(
            [tile.high(), tile.low()],
            #[inline(always)]
            |pip| [(is_double, 2), (holds_double(pip), 2), (own.carrying(pip), 4), (hidden.carrying(pip), 7)],
        );

        // Leave open what we and the partner hold, and what rivals lack.
        let is_squared = usize::from(left == right);
        let [next, across, last] = self.others;
        let seated = (1 << self.other_count) - 1;
        let pattern =
            |[a, b, c]: [bool; 3]| (usize::from(a) | usize::from(b) << 1 | usize::from(c) << 2) & seated;
        tables.look_up_both(
            [left, right],
            #[inline(always)]
            |pip| {
                let lacks = |other: Other| (other.possible & TileSet::carrying(pip)).is_empty();
                let lacking = pattern([lacks(next), lacks(across), lacks(last)]);
                [(is_squared, 2), (lacking, 8), (own.carrying(pip), 4), (hidden.carrying(pip), 6)]
            },
        );
        tables.look_up_both(
            [left, right],
            #[inline(always)]
            |pip| {
                let liking =
                    pattern([next.shown.contains(pip), across.shown.contains(pip), last.shown.contains(pip)]);
                let is_double_out =
                    usize::from(!(self.unseen & TileSet::DOUBLES & TileSet::carrying(pip)).is_empty());
                [(liking, 8), (holds_double(pip) + 2 * is_double_out, 3), (stage, 4), (own.carrying(pip), 2)]
            },
        );

        // Keep a way in, and weigh each other seat's chance of playing by how near it is to going out.
        let answers = |other: Other| (other.possible & fitting).len();
        tables.look_up([(ways_in, 4), (answers(next), 9), (next.size.saturating_sub(1), 5)]);
        if self.other_count > 1 {
            tables.look_up([
                (usize::from(across.size <= size), 2),
                (answers(across), 8),
                (across.size - 1, 4),
            ]);
            tables.look_up([(answers(last), 8), (last.size.saturating_sub(1), 3)]);
        } else {
            tables.look_up([
                (usize::from(self.known.boneyard).div_ceil(4), 4),
                (answers(next), 8),
                (ways_in, 2),
            ]);
            tables.look_up([(ways_in, 3), ((size + 4).saturating_sub(next.size), 8)]);
        }

        // Block when light, and not when heavy.
        let lightness = (self.weight_to_beat + 16).saturating_sub(own.weight()) / 4;
        tables.look_up([((self.unseen & fitting).len(), 5), (ways_in, 3), (lightness, 8)]);

        // Keep a last tile that can go out, and best of all as a dekabès.
        let kept = hand.first().unwrap_or(Tile::DOUBLE_BLANK);
        let matches = usize::from(kept.carries(left)) + usize::from(kept.carries(right));
        let may_double = !kept.is_double() && self.rules.dekabes != DekabesRule::Off;
        let finish = if size == 1 { 1 + matches + 3 * usize::from(may_double) } else { 0 };
        tables.look_up([(finish, 7), (answers(next), 6)]);
        tables.look_up([(size, 5), ((hand & TileSet::DOUBLES).len(), 3), (ways_in, 3)]);
    }
}

/// Lays the tables end to end. Once inlined, every offset is a constant.
struct Tables<F> {
    start: usize,
    visit: F,
}

/// A value along one side of a table, and that side's length. Larger values share the last cell.
type Axis = (usize, usize);

impl<F: FnMut(usize)> Tables<F> {
    #[inline(always)]
    fn look_up<const N: usize>(&mut self, axes: [Axis; N]) {
        self.visit(axes);
        self.start += axes.iter().map(|(_, length)| length).product::<usize>();
    }

    /// Two cells of the same table.
    #[inline(always)]
    fn look_up_both<const N: usize>(&mut self, [first, second]: [Pip; 2], axes: impl Fn(Pip) -> [Axis; N]) {
        self.visit(axes(first));
        self.look_up(axes(second));
    }

    #[inline(always)]
    fn visit<const N: usize>(&mut self, axes: [Axis; N]) {
        let cell =
            self.start + axes.iter().fold(0, |cell, &(value, length)| cell * length + value.min(length - 1));
        debug_assert!(cell < CELLS);
        (self.visit)(cell % CELLS);
    }
}
