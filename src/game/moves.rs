//! Moves, the list of legal ones, and the check that turns an attempt into a move.

use std::fmt;
use std::hint::select_unpredictable as select;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tile::HALVES;
use super::tile_set::CARRYING;
use super::{Pip, Tile, TileSet};
use crate::text::{list, named_enum};

named_enum! {
    /// One of the two ends of the line.
    #[derive(Default)]
    pub enum End as "end" {
        /// The first of `ends`.
        #[default]
        Left = "left",
        /// The second of `ends`.
        Right = "right",
    }
}

/// The open numbers, `[left, right]`; `None` before the opening.
pub type Ends = Option<[Pip; 2]>;

/// A tile and where it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    /// The tile.
    pub tile: Tile,
    /// The end that it joins.
    pub end: End,
}

impl Move {
    pub(crate) fn index(self) -> usize {
        2 * self.tile.index() + self.end as usize
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self { tile: Tile::from_index(index / 2), end: if index & 1 == 0 { End::Left } else { End::Right } }
    }

    fn bit(self) -> u64 {
        1 << self.index()
    }

    /// The open numbers once this move, which must fit, is played on `ends`.
    #[inline]
    pub(crate) fn leaves(self, ends: Ends) -> [Pip; 2] {
        match (ends, self.end) {
            (None, _) => [self.tile.high(), self.tile.low()],
            (Some([left, right]), End::Left) => [self.tile.other(left), right],
            (Some([left, right]), End::Right) => [left, self.tile.other(right)],
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tile, self.end)
    }
}

/// The legal moves: tiles from high to low, `left` before `right`.
///
/// Only `left` is listed for an opening, and when both ends are equal.
// One bit per legal move, in the order of `iter`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moves(u64);

impl Moves {
    /// Any of `tiles`, as the opening.
    pub(crate) fn opening(tiles: TileSet) -> Self {
        Self(tiles.bits())
    }

    /// Every move that fits `ends`, whoever holds the tile.
    pub(crate) fn fitting([left, right]: [Pip; 2]) -> Self {
        Line::showing(left.number(), right.number()).moves(TileSet::ALL)
    }

    /// Those of these moves whose tile is in `hand`.
    pub(crate) fn within(self, hand: TileSet) -> Self {
        // Multiplying sets the bits of both ends for each tile.
        Self(self.0 & (hand.bits() * 0b11))
    }

    /// How many moves there are.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no move.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `candidate` is listed.
    pub fn contains(self, candidate: Move) -> bool {
        self.0 & candidate.bit() != 0
    }

    /// The moves, in order.
    pub fn iter(mut self) -> impl Iterator<Item = Move> + Clone {
        std::iter::from_fn(move || {
            let next = self.first()?;
            self = self.tail();
            Some(next)
        })
    }

    pub(crate) fn tiles(self) -> TileSet {
        TileSet::from_bits(self.0 | self.0 >> 1)
    }

    pub(crate) fn first(self) -> Option<Move> {
        (self.0 != 0).then(|| Move::from_index(self.0.trailing_zeros() as usize))
    }

    /// The move that lies `fraction / 2^32` of the way through them. There must be one.
    #[inline(always)]
    pub(crate) fn pick(self, fraction: u32) -> Move {
        self.skip_fraction(fraction).first().expect("there is a move")
    }

    /// These moves without those before [`Moves::pick`]'s.
    #[inline(always)]
    pub(crate) fn skip_fraction(self, fraction: u32) -> Self {
        let index_among = |count: usize| (u64::from(fraction) * count as u64) >> 32;
        let second = self.tail();
        let third = second.tail();
        let fourth = third.tail();
        if !fourth.tail().is_empty() {
            return (0..index_among(self.len())).fold(self, |moves, _| moves.tail());
        }
        // There are seldom more than four moves, and so few can be counted and picked from with no branch.
        let has_any = |moves: Self| usize::from(!moves.is_empty());
        let index = index_among(1 + has_any(second) + has_any(third) + has_any(fourth));
        select(index < 2, select(index == 0, self, second), select(index == 2, third, fourth))
    }

    /// These moves without the first.
    fn tail(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// The move, if there is just one.
    pub(crate) fn only(self) -> Option<Move> {
        self.first().filter(|_| self.tail().is_empty())
    }

    /// Checks an attempt by the seat that holds `hand` and has these legal moves.
    pub(crate) fn judge(self, attempt: Attempt, hand: TileSet, ends: Ends) -> Result<Move, Illegal> {
        let Attempt { tile, end } = attempt;
        if !hand.contains(tile) {
            return Err(Illegal::NotInHand(tile));
        }
        let of_tile = self.within(tile.into());
        let Some(first) = of_tile.first() else {
            return Err(match ends {
                Some(ends) => Illegal::FitsNeither { tile, ends },
                None => Illegal::WrongOpening { tile, required: self.tiles().first().unwrap_or(tile) },
            });
        };
        match (ends, end) {
            (Some(ends), Some(end)) if ends[0] != ends[1] => {
                let open = ends[end as usize];
                if tile.carries(open) {
                    Ok(Move { tile, end })
                } else {
                    Err(Illegal::WrongEnd { tile, end, open })
                }
            }
            (_, None) if of_tile.len() == 2 && hand.len() > 1 => Err(Illegal::WhichEnd(tile)),
            _ => Ok(first),
        }
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().fold(0, |bits, listed| bits | listed.bit()))
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&list(self.iter(), "or"))
    }
}

/// The open numbers, and every move that fits them, whoever holds the tile.
// From the top: `UNOPENED`, the left number, that XOR the right, and a `Moves` with both ends. A play changes each
// part by an XOR that depends on the move alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line(u64);

const UNOPENED: u64 = 1 << 63;
const DIFFERENCE: u64 = 7 << 56;

/// Per move: the bits of a line that it flips. XOR with both halves turns the half that matches into the other.
const FLIPS: [u64; 64] = {
    let mut flips = [0; 64];
    let mut tile = 0;
    while tile < HALVES.len() {
        let [high, low] = HALVES[tile];
        flips[2 * tile] = Line::showing(high, 0).0 ^ Line::showing(low, 0).0;
        flips[2 * tile + 1] = Line::showing(0, high).0 ^ Line::showing(0, low).0;
        tile += 1;
    }
    flips
};

/// Per top byte of a line: its open numbers.
const ENDS: [Ends; 256] = {
    let mut ends = [None; 256];
    let mut top = 0;
    while top < 64 {
        ends[top as usize] = Some([Pip::of(top / 8), Pip::of((top / 8) ^ (top % 8))]);
        top += 1;
    }
    ends
};

impl Line {
    pub fn unopened(openings: Moves) -> Self {
        Self(UNOPENED | openings.0)
    }

    const fn showing(left: u8, right: u8) -> Self {
        let numbers = (8 * left + (left ^ right)) as u64;
        Self(numbers << 56 | CARRYING[left as usize] | CARRYING[right as usize] << 1)
    }

    pub fn ends(self) -> Ends {
        ENDS[(self.0 >> 56) as usize]
    }

    /// The moves that `hand` can make.
    pub fn moves(self, hand: TileSet) -> Moves {
        // Multiplying sets the bits of both ends for each tile.
        Moves(self.0 & select(self.0 & DIFFERENCE == 0, hand.bits(), hand.bits() * 0b11))
    }

    /// The line once `played`, which must fit, has joined it.
    pub fn after(self, played: Move) -> Self {
        if self.0 & UNOPENED != 0 {
            return Self::showing(played.tile.high().number(), played.tile.low().number());
        }
        Self(self.0 ^ FLIPS[played.index()])
    }
}

/// The move that a player asked for, before it is checked against the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub tile: Tile,
    pub end: Option<End>,
}

impl From<Move> for Attempt {
    fn from(Move { tile, end }: Move) -> Self {
        Self { tile, end: Some(end) }
    }
}

/// The rule that an attempt breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("{0} is not in the hand")]
    NotInHand(Tile),
    #[error("the round must open with {required}, not {tile}")]
    WrongOpening { tile: Tile, required: Tile },
    #[error("{tile} matches neither end: they show {} and {}", ends[0], ends[1])]
    FitsNeither { tile: Tile, ends: [Pip; 2] },
    #[error("{tile} does not match the {end} end, which shows {open}")]
    WrongEnd { tile: Tile, end: End, open: Pip },
    #[error("{0} fits both ends, so the move must say which")]
    WhichEnd(Tile),
    #[error("a seat that can play may not pass")]
    Pass,
    #[error("a seat that can play may not draw")]
    Draw,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_play_turns_its_end_to_the_other_half() {
        for ends in Pip::all().flat_map(|left| Pip::all().map(move |right| [left, right])) {
            let line = Line::showing(ends[0].number(), ends[1].number());
            for played in line.moves(TileSet::ALL).iter() {
                let mut expected = ends;
                expected[played.end as usize] = played.tile.other(ends[played.end as usize]);
                assert_eq!(
                    (line.after(played).ends(), played.leaves(Some(ends))),
                    (Some(expected), expected)
                );
            }
        }
    }

    #[test]
    fn each_move_is_picked_by_an_equal_share_of_the_fractions() {
        for count in 1..=14 {
            let moves: Moves = Moves::opening(TileSet::ALL).iter().take(count).collect();
            let boundary = |nth: usize| ((nth as u64) << 32).div_ceil(count as u64);
            for (nth, expected) in moves.iter().enumerate() {
                let fractions = [boundary(nth), boundary(nth + 1) - 1];
                assert_eq!(fractions.map(|fraction| moves.pick(fraction as u32)), [expected; 2]);
            }
        }
    }
}
