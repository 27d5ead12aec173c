//! A deal that has been checked against its mode.

use super::{Mode, PerSeat, Tile, TileSet};
use crate::text::count;

/// A hand for each seat.
pub type Hands = PerSeat<TileSet>;
/// Tiles in the order they are drawn.
pub type Boneyard = tinyvec::ArrayVec<[Tile; 14]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Its slots past the last seat are empty.
    hands: Hands,
    boneyard: Boneyard,
}

impl Deal {
    /// Deals a shuffled set of the mode's tiles: a hand at a time, then the boneyard.
    #[inline(always)]
    pub fn from_order(mode: Mode, order: &[Tile]) -> Self {
        let (dealt, undealt) = order.split_at(mode.seat_count() * mode.hand_size());
        let hands = match mode.hand_size() {
            // With the usual size as a constant, the loops are unrolled.
            7 => hands_of(dealt, 7),
            size => hands_of(dealt, size),
        };
        Self {
            hands: Hands::from_array_len(hands, mode.seat_count()),
            boneyard: match mode.boneyard_size() {
                0 => Boneyard::from_array_empty([Tile::default(); 14]),
                size => undealt[..size].iter().copied().collect(),
            },
        }
    }

    /// Checks a deal that was read from a file.
    pub fn checked(mode: Mode, hands: &[Vec<Tile>], boneyard: &[Tile]) -> Result<Self, String> {
        if hands.len() != mode.seat_count() {
            let (found, seats) = (count(hands.len(), "hand"), mode.seat_count());
            return Err(format!("this deal has {found}, but {mode} has {seats} seats"));
        }
        let order: Vec<Tile> = hands.iter().flatten().chain(boneyard).copied().collect();
        let mut seen = TileSet::EMPTY;
        for &tile in &order {
            if seen.contains(tile) {
                return Err(format!("{tile} is dealt twice"));
            }
            if !mode.tiles().contains(tile) {
                return Err(format!("{tile} is dealt, but {mode} is played without it"));
            }
            seen = seen.with(tile);
        }
        let left_out = match (mode.tiles() - seen).first() {
            Some(tile) if mode != Mode::Block7 => format!("; {tile} is not dealt"),
            _ => String::new(),
        };
        if let Some(seat) = hands.iter().position(|hand| hand.len() != mode.hand_size()) {
            let (found, size) = (count(hands[seat].len(), "tile"), mode.hand_size());
            return Err(format!("seat {seat} has {found}, but {mode} deals {size}{left_out}"));
        }
        if boneyard.len() != mode.boneyard_size() {
            let (found, size) = (count(boneyard.len(), "tile"), mode.boneyard_size());
            return Err(format!("`boneyard` has {found}, but in {mode} it has {size}{left_out}"));
        }
        Ok(Self::from_order(mode, &order))
    }

    /// Like [`Deal::checked`], for hands that are already sets.
    pub fn from_sets(mode: Mode, hands: Hands, boneyard: Boneyard) -> Result<Self, String> {
        let undealt: TileSet = boneyard.iter().copied().collect();
        let all = hands.iter().fold(undealt, |all, &hand| all | hand);
        let is_possible = hands.len() == mode.seat_count()
            && hands.iter().all(|hand| hand.len() == mode.hand_size())
            && boneyard.len() == mode.boneyard_size()
            && (all & mode.tiles()).len() == hands.len() * mode.hand_size() + boneyard.len();
        if is_possible {
            return Ok(Self { hands: hands.into_iter().collect(), boneyard });
        }
        let hands: Vec<Vec<Tile>> = hands.iter().map(|hand| hand.iter().collect()).collect();
        Self::checked(mode, &hands, &boneyard)
    }

    pub fn hands(&self) -> Hands {
        self.hands
    }

    pub fn boneyard(&self) -> Boneyard {
        self.boneyard
    }
}

/// A seat past the last gets an empty hand.
#[inline(always)]
fn hands_of(dealt: &[Tile], size: usize) -> [TileSet; 4] {
    let hand = |seat: usize| {
        dealt
            .get(seat * size..(seat + 1) * size)
            .map_or(TileSet::EMPTY, |tiles| tiles.iter().copied().collect())
    };
    [hand(0), hand(1), hand(2), hand(3)]
}
