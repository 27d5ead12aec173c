//! Numbers, tiles, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};
use std::str::FromStr;

/// A number on half of a tile, 0 to 6.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pip(u8);

impl Pip {
    /// The pip for `number`, if that is 0 to 6.
    pub fn new(number: u8) -> Option<Self> {
        (number <= 6).then_some(Self(number))
    }

    /// 0 to 6, ascending.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=6).map(Self)
    }

    /// The number, 0 to 6.
    pub fn number(self) -> u8 {
        self.0
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 7)
    }
}

impl fmt::Display for Pip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PipSet(u8);

impl PipSet {
    /// Whether `pip` is in the set.
    pub fn contains(self, pip: Pip) -> bool {
        self.0 >> pip.0 & 1 == 1
    }

    /// The numbers, ascending.
    pub fn iter(self) -> impl Iterator<Item = Pip> {
        Pip::all().filter(move |&pip| self.contains(pip))
    }

    /// Every tile that carries one of these numbers.
    pub fn tiles(self) -> TileSet {
        self.iter().fold(TileSet::EMPTY, |tiles, pip| tiles | TileSet::carrying(pip))
    }

    pub(crate) fn with(self, pip: Pip) -> Self {
        Self(self.0 | 1 << pip.0)
    }
}

impl FromIterator<Pip> for PipSet {
    fn from_iter<I: IntoIterator<Item = Pip>>(pips: I) -> Self {
        pips.into_iter().fold(Self::default(), Self::with)
    }
}

/// One of the 28 tiles. It prints and parses as `6-3`.
// The index runs in the order of a sorted hand: 6-6 is 0, 6-5 is 1, 0-0 is 27.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tile(u8);

/// Padded to 32 so that a masked index needs no bounds check.
const HALVES: [[u8; 2]; 32] = {
    let mut halves = [[0; 2]; 32];
    let (mut index, mut high, mut low) = (0, 6, 6);
    while high > 0 {
        halves[index] = [high, low];
        index += 1;
        (high, low) = if low == 0 { (high - 1, high - 1) } else { (high, low - 1) };
    }
    halves
};

impl Tile {
    pub(crate) const DOUBLE_BLANK: Self = Self(27);

    /// The tile with these two numbers, in either order.
    pub fn new(a: Pip, b: Pip) -> Self {
        let (high, low) = (a.0.max(b.0), a.0.min(b.0));
        Self(27 - high * (high + 1) / 2 - low)
    }

    /// The inverse of `index`.
    pub(crate) fn from_index(index: usize) -> Self {
        debug_assert!(index < 28);
        Self(index as u8)
    }

    pub(crate) fn from_numbers(a: u8, b: u8) -> Option<Self> {
        Some(Self::new(Pip::new(a)?, Pip::new(b)?))
    }

    /// The larger number.
    pub fn high(self) -> Pip {
        Pip(HALVES[self.index()][0])
    }

    /// The smaller number.
    pub fn low(self) -> Pip {
        Pip(HALVES[self.index()][1])
    }

    /// The sum of the two numbers.
    pub fn weight(self) -> u32 {
        u32::from(self.high().0 + self.low().0)
    }

    /// Whether the two numbers are equal.
    pub fn is_double(self) -> bool {
        self.high() == self.low()
    }

    /// Whether either half shows `pip`.
    pub fn carries(self, pip: Pip) -> bool {
        TileSet::carrying(pip).contains(self)
    }

    /// The half opposite `pip`, which the tile must carry.
    pub(crate) fn other(self, pip: Pip) -> Pip {
        Pip(self.high().0 ^ self.low().0 ^ pip.0)
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 31)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.high(), self.low())
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Tile {
    type Err = String;

    /// Takes `6-3`, `3|6`, `63`, `3 6` and `[6,3]`.
    fn from_str(text: &str) -> Result<Self, String> {
        let marks: Vec<char> = text.chars().filter(|&c| !c.is_whitespace() && !"[]".contains(c)).collect();
        let number = |c: char| c.to_digit(10).map(|digit| digit as u8);
        let tile = match marks[..] {
            [a, b] | [a, '-' | '|' | ',' | ':' | '/' | '–', b] => {
                number(a).zip(number(b)).and_then(|(a, b)| Self::from_numbers(a, b))
            }
            _ => None,
        };
        tile.ok_or_else(|| {
            let text = crate::text::shortened(text, 40);
            format!("`{text}` is not a tile: a tile is two numbers from 0 to 6, like 6-3")
        })
    }
}

/// A set of tiles, such as a hand. It iterates from high to low: 6-6, 6-5, ... 0-0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TileSet(u32);

/// The tiles that carry each number, then the doubles.
const FAMILIES: [u32; 8] = {
    let mut families = [0; 8];
    let mut index = 0;
    while index < 28 {
        let [high, low] = HALVES[index];
        families[high as usize] |= 1 << index;
        families[if high == low { 7 } else { low as usize }] |= 1 << index;
        index += 1;
    }
    families
};

/// For each seven bits of a set, and each value of them: what those tiles weigh.
const WEIGHTS: [[u8; 128]; 4] = {
    let mut weights = [[0; 128]; 4];
    let mut entry: usize = 0;
    while entry < 4 * 128 {
        let (part, bits) = (entry / 128, entry % 128);
        if bits > 0 {
            let [high, low] = HALVES[7 * part + bits.trailing_zeros() as usize];
            weights[part][bits] = weights[part][bits & (bits - 1)] + high + low;
        }
        entry += 1;
    }
    weights
};

impl TileSet {
    /// No tile.
    pub const EMPTY: Self = Self(0);
    pub(crate) const ALL: Self = Self((1 << 28) - 1);
    pub(crate) const DOUBLES: Self = Self(FAMILIES[7]);

    /// The seven tiles that carry `pip`.
    pub fn carrying(pip: Pip) -> Self {
        Self(FAMILIES[pip.index()])
    }

    /// How many tiles there are.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no tile.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `tile` is in the set.
    pub fn contains(self, tile: Tile) -> bool {
        self.0 >> tile.0 & 1 == 1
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
        (0..4).map(|part| u32::from(WEIGHTS[part][(self.0 >> (7 * part) & 127) as usize])).sum()
    }

    /// A bit for each tile, at its index.
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn first(self) -> Option<Tile> {
        (self.0 != 0).then(|| Tile(self.0.trailing_zeros() as u8))
    }

    /// The set of just the first tile, or none.
    pub(crate) fn only_first(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    pub(crate) fn with(self, tile: Tile) -> Self {
        Self(self.0 | 1 << tile.0)
    }

    pub(crate) fn without(self, tile: Tile) -> Self {
        Self(self.0 & !(1 << tile.0))
    }
}

impl From<Tile> for TileSet {
    fn from(tile: Tile) -> Self {
        Self::EMPTY.with(tile)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_run_from_high_to_low_and_parse_back() {
        let halves: Vec<_> = TileSet::ALL.iter().map(|t| (t.high().0, t.low().0)).collect();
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
}
