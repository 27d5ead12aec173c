//! The numbers on a tile.

use std::fmt;
use std::num::NonZeroU8;

/// A number on half of a tile, 0 to 6.
// Bit 3 is always set, so that `Option<[Pip; 2]>` needs no tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pip(NonZeroU8);

impl Pip {
    pub(super) fn of(number: u8) -> Self {
        const MARK: NonZeroU8 = NonZeroU8::new(8).unwrap();
        Self(MARK | number)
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
