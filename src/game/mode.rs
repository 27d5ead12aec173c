//! Modes, seats and sides.

use std::fmt;

use super::{Tile, TileSet};
use crate::text::named_enum;

/// One value for each seat, or for each side, without allocation.
pub type PerSeat<T> = tinyvec::ArrayVec<[T; 4]>;

macro_rules! place {
    ($(#[$doc:meta])* $Place:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Place(u8);

        impl $Place {
            pub(crate) fn new(index: usize) -> Option<Self> {
                (index < 4).then_some(Self(index as u8))
            }

            /// Its number, from 0.
            pub fn index(self) -> usize {
                usize::from(self.0 & 3)
            }
        }

        impl fmt::Display for $Place {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

place! {
    /// A place at the table. Seats are numbered from 0 in order of play.
    Seat
}
place! {
    /// What wins: a seat, or in `teams` a pair of them.
    Side
}

impl Seat {
    /// The seats of the largest table.
    pub(super) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
}

named_enum! {
    /// The kind of table.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Mode as "mode" {
        /// Two seats, 7 tiles each, and a boneyard of 14.
        Draw = "draw",
        /// Two seats, 7 tiles each; the other 14 are out of play.
        Block7 = "block7",
        /// Two seats, 14 tiles each.
        Block14 = "block14",
        /// Three seats, 9 tiles each, without 0-0.
        Three = "three",
        /// Four seats, 7 tiles each; seats 0 and 2 against seats 1 and 3.
        #[default]
        Teams = "teams",
        /// Four seats, 7 tiles each, every seat for itself.
        Cutthroat = "cutthroat",
    }
}

impl Mode {
    /// The seats, in order of play.
    pub fn seats(self) -> impl Iterator<Item = Seat> + Clone {
        (0..self.seat_count() as u8).map(Seat)
    }

    /// The side that `seat` plays for.
    pub fn side_of(self, seat: Seat) -> Side {
        Side(if self == Self::Teams { seat.0 % 2 } else { seat.0 })
    }

    /// The seat that plays after `seat`.
    pub fn after(self, seat: Seat) -> Seat {
        // Per number of seats.
        const NEXT: [[u8; 4]; 5] = [[0; 4], [0; 4], [1, 0, 0, 0], [1, 2, 0, 0], [1, 2, 3, 0]];
        Seat(NEXT[self.seat_count()][seat.index()])
    }

    pub(crate) fn seat_count(self) -> usize {
        match self {
            Self::Draw | Self::Block7 | Self::Block14 => 2,
            Self::Three => 3,
            Self::Teams | Self::Cutthroat => 4,
        }
    }

    pub(crate) fn side_count(self) -> usize {
        if self == Self::Teams { 2 } else { self.seat_count() }
    }

    pub(crate) fn sides(self) -> impl Iterator<Item = Side> + Clone {
        (0..self.side_count() as u8).map(Side)
    }

    pub(crate) fn seats_of(self, side: Side) -> impl Iterator<Item = Seat> + Clone {
        self.seats().filter(move |&seat| self.side_of(seat) == side)
    }

    /// Every seat once, in order of play, beginning with `first`.
    pub(crate) fn seats_from(self, first: Seat) -> impl Iterator<Item = Seat> + Clone {
        std::iter::successors(Some(first), move |&seat| Some(self.after(seat))).take(self.seat_count())
    }

    /// The seat numbered `index`, or why this table has none.
    pub(crate) fn seat(self, index: usize) -> Result<Seat, String> {
        self.seats().nth(index).ok_or_else(|| {
            format!("there is no seat {index}: {self} has seats 0 to {}", self.seat_count() - 1)
        })
    }

    pub(crate) fn hand_size(self) -> usize {
        match self {
            Self::Block14 => 14,
            Self::Three => 9,
            _ => 7,
        }
    }

    pub(crate) fn boneyard_size(self) -> usize {
        if self == Self::Draw { 14 } else { 0 }
    }

    /// The tiles that are shuffled.
    pub(crate) fn tiles(self) -> TileSet {
        if self == Self::Three { TileSet::ALL.without(Tile::DOUBLE_BLANK) } else { TileSet::ALL }
    }
}
