//! Sets of tiles and sets of numbers, as bits.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use super::tile::HALVES;
use super::{Pip, Tile};

/// A set of tiles, such as a hand. It iterates from high to low: 6-6, 6-5, ... 0-0.
// Tile `i` is bit `2 * i`. `Moves` uses the same bit for its play on the left, and the next for the right.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TileSet(u64);

/// The tiles that carry each number, then the doubles.
pub(super) const CARRYING: [u64; 8] = {
    let mut carrying = [0; 8];
    let mut index = 0;
    while index < 28 {
        let [high, low] = HALVES[index];
        carrying[high as usize] |= 1 << (2 * index);
        carrying[if high == low { 7 } else { low as usize }] |= 1 << (2 * index);
        index += 1;
    }
    carrying
};

/// `[part][bits]`: the weight of the tiles in one 7-bit part of [`TileSet::packed`].
const WEIGHTS: [[u8; 128]; 4] = {
    let mut weights = [[0; 128]; 4];
    let mut entry: usize = 0;
    while entry < 4 * 128 {
        let (part, bits) = (entry / 128, entry % 128);
        if bits > 0 {
            let lowest = 7 * part + bits.trailing_zeros() as usize;
            let others = bits & (bits - 1);
            let [high, low] = HALVES[lowest / 2 + lowest % 2 * 14];
            weights[part][bits] = high + low + weights[part][others];
        }
        entry += 1;
    }
    weights
};

impl TileSet {
    /// No tile.
    pub const EMPTY: Self = Self(0);
    pub(crate) const ALL: Self = Self(0x55_5555_5555_5555);
    pub(crate) const DOUBLES: Self = Self(CARRYING[7]);

    /// The seven tiles that carry `pip`.
    pub fn carrying(pip: Pip) -> Self {
        Self(CARRYING[pip.index()])
    }

    /// How many tiles there are.
    pub fn len(self) -> usize {
        // A population count without its first step, which is not needed as the odd bits are clear.
        let fours = (self.0 + (self.0 >> 2)) & 0x3333_3333_3333_3333;
        let bytes = (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
        (bytes.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
    }

    /// Whether there is no tile.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `tile` is in the set.
    pub fn contains(self, tile: Tile) -> bool {
        self.0 >> (2 * tile.index()) & 1 == 1
    }

    /// The tiles, from high to low.
    pub fn iter(mut self) -> impl Iterator<Item = Tile> + Clone {
        std::iter::from_fn(move || {
            let tile = self.first()?;
            self.0 &= self.0 - 1;
            Some(tile)
        })
    }

    /// The sum of the tiles' weights.
    pub fn weight(self) -> u32 {
        let bits_of = |part: usize| (self.packed() >> (7 * part) & 127) as usize;
        (0..4).map(|part| u32::from(WEIGHTS[part][bits_of(part)])).sum()
    }

    /// The tiles of the even bits; the odd ones are ignored.
    pub(super) const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::ALL.0)
    }

    pub(super) const fn bits(self) -> u64 {
        self.0
    }

    /// In 28 bits: the first 14 tiles in the even ones, and the rest in the odd ones.
    pub(crate) fn packed(self) -> u32 {
        (self.0 | self.0 >> 27) as u32 & ((1 << 28) - 1)
    }

    pub(crate) fn first(self) -> Option<Tile> {
        (self.0 != 0).then(|| Tile::from_index(self.0.trailing_zeros() as usize / 2))
    }

    pub(crate) fn with(self, tile: Tile) -> Self {
        Self(self.0 | 1 << (2 * tile.index()))
    }

    pub(crate) fn without(self, tile: Tile) -> Self {
        Self(self.0 & !(1 << (2 * tile.index())))
    }
}

impl From<Tile> for TileSet {
    fn from(tile: Tile) -> Self {
        Self::EMPTY.with(tile)
    }
}

impl Extend<Tile> for TileSet {
    fn extend<I: IntoIterator<Item = Tile>>(&mut self, tiles: I) {
        *self = tiles.into_iter().fold(*self, Self::with);
    }
}

impl FromIterator<Tile> for TileSet {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        tiles.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl BitAnd for TileSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for TileSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for TileSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for TileSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// For each set of numbers, the tiles that carry one of them. The search reads this at every imagined move.
const CARRYING_ANY: [TileSet; 128] = {
    let mut tiles = [TileSet::EMPTY; 128];
    let mut set: usize = 1;
    while set < 128 {
        let lowest = set.trailing_zeros() as usize;
        let others = set & (set - 1);
        tiles[set] = TileSet(CARRYING[lowest] | tiles[others].0);
        set += 1;
    }
    tiles
};

/// A set of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PipSet(u8);

impl PipSet {
    /// Whether `pip` is in the set.
    pub fn contains(self, pip: Pip) -> bool {
        self.0 >> pip.number() & 1 == 1
    }

    /// The numbers, ascending.
    pub fn iter(self) -> impl Iterator<Item = Pip> {
        Pip::all().filter(move |&pip| self.contains(pip))
    }

    /// Every tile that carries one of these numbers.
    pub fn tiles(self) -> TileSet {
        CARRYING_ANY[usize::from(self.0 & 127)]
    }

    pub(crate) fn with(self, pip: Pip) -> Self {
        Self(self.0 | 1 << pip.number())
    }
}

impl Extend<Pip> for PipSet {
    fn extend<I: IntoIterator<Item = Pip>>(&mut self, pips: I) {
        *self = pips.into_iter().fold(*self, Self::with);
    }
}

impl FromIterator<Pip> for PipSet {
    fn from_iter<I: IntoIterator<Item = Pip>>(pips: I) -> Self {
        pips.into_iter().fold(Self::default(), Self::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_run_from_high_to_low_and_parse_back() {
        let halves: Vec<_> = TileSet::ALL.iter().map(|t| (t.high().number(), t.low().number())).collect();
        let expected: Vec<_> = (0..=6).rev().flat_map(|h| (0..=h).rev().map(move |l| (h, l))).collect();
        assert_eq!(halves, expected);
        for tile in TileSet::ALL.iter() {
            assert_eq!(format!("{}|{}", tile.low(), tile.high()).parse(), Ok(tile));
            assert_eq!(TileSet::DOUBLES.contains(tile), tile.is_double());
        }
        for text in ["7-1", "6", "6-3-1", "", "6+3", "-63"] {
            assert!(text.parse::<Tile>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_size_and_the_weight_are_those_of_the_tiles() {
        let some = |nth: u64| TileSet::from_bits(nth.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for set in (0..1000).map(some).chain([TileSet::ALL]) {
            assert_eq!((set.len(), set.weight()), (set.iter().count(), set.iter().map(Tile::weight).sum()));
        }
    }
}
