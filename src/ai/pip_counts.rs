//! Counts over a set of tiles, packed so that adding or removing a tile is one operation.

use std::ops::{Add, Sub};

use crate::game::{Pip, Tile, TileSet};

/// Bytes 0 to 6 hold how many of the tiles carry that number, and byte 7 holds their total weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PipCounts(u64);

impl PipCounts {
    #[inline]
    pub fn of(tile: Tile) -> Self {
        Self(1 << (8 * tile.high().index()) | 1 << (8 * tile.low().index()) | u64::from(tile.weight()) << 56)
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
