//! A tile, and the numbers on it.

use std::fmt;
use std::num::NonZeroU8;
use std::str::FromStr;

use crate::text::shortened;

/// One of the 28 tiles. It prints and parses as `6-3`.
// The index runs in the order of a sorted hand: 6-6 is 0, 6-5 is 1, 0-0 is 27. It is kept doubled, which is the
// tile's bit in a `TileSet`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tile(u8);

/// Each tile's `[high, low]`, padded to 32 so that a masked index needs no bounds check.
pub(super) const HALVES: [[u8; 2]; 32] = {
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
    pub(crate) const DOUBLE_BLANK: Self = Self::from_index(27);

    /// The tile with these two numbers, in either order.
    pub fn new(a: Pip, b: Pip) -> Self {
        let (high, low) = (a.max(b).number(), a.min(b).number());
        Self::from_index((27 - high * (high + 1) / 2 - low).into())
    }

    /// The inverse of `index`.
    pub(crate) const fn from_index(index: usize) -> Self {
        debug_assert!(index < 28);
        Self(2 * index as u8)
    }

    pub(crate) fn from_numbers(a: u8, b: u8) -> Option<Self> {
        Some(Self::new(Pip::new(a)?, Pip::new(b)?))
    }

    /// The larger number.
    pub fn high(self) -> Pip {
        Pip::of(HALVES[self.index()][0])
    }

    /// The smaller number.
    pub fn low(self) -> Pip {
        Pip::of(HALVES[self.index()][1])
    }

    /// The sum of the two numbers.
    pub fn weight(self) -> u32 {
        let [high, low] = HALVES[self.index()];
        u32::from(high + low)
    }

    /// Whether the two numbers are equal.
    pub fn is_double(self) -> bool {
        self.high() == self.low()
    }

    /// Whether either half shows `pip`.
    pub fn carries(self, pip: Pip) -> bool {
        HALVES[self.index()].contains(&pip.number())
    }

    /// The half opposite `pip`, which the tile must carry.
    pub(crate) fn other(self, pip: Pip) -> Pip {
        let [high, low] = HALVES[self.index()];
        Pip::of(high ^ low ^ pip.number())
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0) / 2 % 32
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
            let text = shortened(text, 40);
            format!("`{text}` is not a tile: a tile is two numbers from 0 to 6, like 6-3")
        })
    }
}

/// A number on half of a tile, 0 to 6.
// Bit 3 is always set, so that `Option<[Pip; 2]>` needs no tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pip(NonZeroU8);

impl Pip {
    pub(super) const fn of(number: u8) -> Self {
        Self(NonZeroU8::new(8 | number).unwrap())
    }

    /// The pip for `number`, if that is 0 to 6.
    pub fn new(number: u8) -> Option<Self> {
        (number <= 6).then_some(Self::of(number))
    }

    /// 0 to 6, ascending.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=6).map(Self::of)
    }

    /// The number, 0 to 6.
    pub fn number(self) -> u8 {
        self.0.get() & 7
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.number())
    }
}

impl fmt::Display for Pip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl fmt::Debug for Pip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Default for Pip {
    fn default() -> Self {
        Self::of(0)
    }
}
