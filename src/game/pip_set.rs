//! Sets of numbers, as bits.

use super::tile_set::CARRYING;
use super::{Pip, TileSet};

/// For each set of numbers, the tiles that carry one of them. The search reads this at every imagined move.
const TILES: [TileSet; 128] = {
    let mut tiles = [TileSet::EMPTY; 128];
    let mut set: usize = 1;
    while set < 128 {
        tiles[set] =
            TileSet::from_bits(tiles[set & (set - 1)].bits() | CARRYING[set.trailing_zeros() as usize]);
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
        TILES[usize::from(self.0 & 127)]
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
