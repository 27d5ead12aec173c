//! An imagined round: every hand filled in, beside what the table would know of it.

use std::ops::{Add, Sub};

use crate::game::{Action, End, Ends, Mode, Move, Pip, PipSet, Round, Seat, Tile, TileSet, Turn};

/// For some tiles: how many carry each number, a byte each, and their weight in the top byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally(u64);

impl Tally {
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

    /// How many different numbers there are.
    pub fn variety(self) -> usize {
        const ONES: u64 = 0x0001_0101_0101_0101;
        // Adding 7 carries into bit 3 of each byte that is not zero; multiplying sums the bytes.
        let present = (self.0 + 7 * ONES) >> 3 & ONES;
        usize::from((present.wrapping_mul(ONES) >> 48) as u8)
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Common knowledge, in the form that the policy reads fastest.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub mode: Mode,
    pub ends: Ends,
    pub unplayed: TileSet,
    pub unplayed_tally: Tally,
    /// Per seat: the tiles that carry a number which it lacks.
    pub denied: [TileSet; 4],
    /// Per seat: the numbers that its plays left open, and so probably likes.
    pub shown: [PipSet; 4],
    pub sizes: [u8; 4],
    pub boneyard: u8,
}

impl Known {
    pub fn at_deal(mode: Mode) -> Self {
        Self {
            mode,
            ends: None,
            unplayed: mode.tiles(),
            unplayed_tally: Tally::of_all(mode.tiles()),
            denied: Default::default(),
            shown: Default::default(),
            sizes: [mode.hand_size() as u8; 4],
            boneyard: mode.boneyard_size() as u8,
        }
    }

    /// It takes the turn's word for each field, so a turn typed without its history still works.
    pub fn of(turn: &Turn) -> Self {
        let mut known = Self::at_deal(turn.mode());
        for action in turn.history() {
            if let Action::Play { seat, tile, end } = action
                && known.ends.is_none_or(|ends| tile.carries(ends[end as usize]))
            {
                known.show(seat, Move { tile, end });
            }
        }
        known.unplayed = turn.unseen() | turn.hand();
        known.unplayed_tally = Tally::of_all(known.unplayed);
        for seat in turn.mode().seats() {
            known.denied[seat.index()] = turn.lacks(seat).tiles();
            known.sizes[seat.index()] = turn.hand_size(seat) as u8;
        }
        known.sizes[turn.seat().index()] = turn.hand().len() as u8;
        Self { ends: turn.ends(), boneyard: turn.boneyard() as u8, ..known }
    }

    #[inline]
    fn show(&mut self, seat: Seat, played: Move) {
        let ends = played.leaves(self.ends);
        self.shown[seat.index()] =
            self.shown[seat.index()].with(if played.end == End::Left { ends[0] } else { ends[1] });
        self.ends = Some(ends);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct World {
    pub round: Round,
    pub known: Known,
    /// Per seat: of its hand.
    pub tallies: [Tally; 4],
}

impl World {
    /// From a round that has not been opened yet.
    pub fn new(round: Round, known: Known) -> Self {
        Self { round, known, tallies: round.hands().into_inner().map(Tally::of_all) }
    }

    #[inline]
    pub fn play(&mut self, chosen: Move) {
        let (seat, tally) = (self.round.to_move(), Tally::of(chosen.tile));
        self.round.play(chosen);
        self.tallies[seat.index()] = self.tallies[seat.index()] - tally;
        self.known.show(seat, chosen);
        self.known.unplayed = self.known.unplayed.without(chosen.tile);
        self.known.unplayed_tally = self.known.unplayed_tally - tally;
        self.known.sizes[seat.index()] -= 1;
    }

    /// Draws and passes until a seat has a move. Returns false if the round is over instead.
    #[inline]
    pub fn advance(&mut self) -> bool {
        while !self.round.is_over() {
            if !self.round.legal().is_empty() {
                return true;
            }
            let (seat, open) = (self.round.to_move().index(), self.round.playable().tiles());
            if let Action::Draw { tile: Some(tile), .. } = self.round.draw_or_pass() {
                self.tallies[seat] = self.tallies[seat] + Tally::of(tile);
                self.known.sizes[seat] += 1;
                self.known.boneyard -= 1;
                if !open.contains(tile) {
                    self.known.denied[seat] = TileSet::EMPTY;
                }
            }
            self.known.denied[seat] = self.known.denied[seat] | open;
        }
        false
    }

    /// Plays to the end of the round, asking `choose` when there is a choice. Returns how many plays that took.
    #[inline]
    pub fn play_out(&mut self, mut choose: impl FnMut(&Self) -> Move) -> u32 {
        let mut plays = 0;
        while self.advance() {
            self.play(self.round.legal().only().unwrap_or_else(|| choose(self)));
            plays += 1;
        }
        plays
    }
}
