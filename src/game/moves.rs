//! Moves, the list of legal ones, and the check that turns an attempt into a move.

use std::fmt;
use std::hint::select_unpredictable as select;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    fn bit(self) -> u64 {
        1 << (2 * self.tile.index() + self.end as usize)
    }

    /// The open numbers once this move, which must fit, is played on `ends`.
    #[inline]
    pub(crate) fn leaves(self, ends: Ends) -> [Pip; 2] {
        let Some([left, right]) = ends else {
            return [self.tile.high(), self.tile.low()];
        };
        // A branch on the end would often be mispredicted, so both outcomes are computed.
        let is_left = self.end == End::Left;
        [select(is_left, self.tile.other(left), left), select(is_left, right, self.tile.other(right))]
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
        Self(TileSet::carrying(left).bits() | select(left == right, 0, TileSet::carrying(right).bits() << 1))
    }

    /// Those of these moves whose tile is in `hand`.
    pub(crate) fn within(self, hand: TileSet) -> Self {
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
        let bit = self.0.trailing_zeros() as usize;
        let end = if bit & 1 == 0 { End::Left } else { End::Right };
        (self.0 != 0).then(|| Move { tile: Tile::from_index(bit / 2), end })
    }

    /// The move that lies `fraction / 2^32` of the way through them. There must be one.
    #[inline(always)]
    pub(crate) fn pick(self, fraction: u32) -> Move {
        let index = |count: usize| ((u64::from(fraction) * count as u64) >> 32) as usize;
        // There are seldom more than four moves, and that case is faster without a loop.
        let (second, third, fourth) = (self.tail(), self.tail().tail(), self.tail().tail().tail());
        let rest = if fourth.tail().is_empty() {
            let index = index(1 + [second, third, fourth].iter().filter(|rest| !rest.is_empty()).count());
            select(index < 2, select(index == 0, self, second), select(index == 2, third, fourth))
        } else {
            (0..index(self.len())).fold(self, |moves, _| moves.tail())
        };
        rest.first().expect("there is a move")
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
        let Some(first) = self.within(tile.into()).first() else {
            return Err(match ends {
                Some(ends) => Illegal::FitsNeither { tile, ends },
                None => Illegal::WrongOpening { tile, required: self.tiles().first().unwrap_or(tile) },
            });
        };
        match (ends, end) {
            (Some(ends), Some(end)) if ends[0] != ends[1] => {
                let open = ends[end as usize];
                let fits = tile.carries(open);
                fits.then_some(Move { tile, end }).ok_or(Illegal::WrongEnd { tile, end, open })
            }
            (_, None) if self.within(tile.into()).len() == 2 && hand.len() > 1 => {
                Err(Illegal::WhichEnd(tile))
            }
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
