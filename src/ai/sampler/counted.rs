//! Without draws: counts the ways to share out the unseen tiles, and so picks one uniformly.

use tinyvec::ArrayVec;

use super::Guess;
use crate::game::{Boneyard, Random, Seat, Tile, TileSet, Turn};

pub struct Counted {
    /// What each seat is known to have been dealt.
    known: [TileSet; 4],
    /// Up to three, padded with empty ones. The tiles out of play in block7 are a holder with no seat.
    holders: [Holder; 3],
    tiles: ArrayVec<[Tile; 28]>,
    /// `[i][a + 1][b + 1]`: the ways to place `tiles[i..]` when the first two holders have room for `a` and `b`.
    /// The zeros before them spare a test for a full hand.
    ways: Vec<[[u32; 16]; 16]>,
}

#[derive(Clone, Copy, Default)]
struct Holder {
    seat: Option<Seat>,
    room: usize,
    allowed: TileSet,
}

impl Counted {
    pub fn new(turn: &Turn, mut known: [TileSet; 4], not_dealt: [TileSet; 4]) -> Option<Self> {
        let (mode, unseen) = (turn.mode(), turn.unseen());
        known[turn.seat().index()] = known[turn.seat().index()] | turn.hand();
        let mut holders = [Holder::default(); 3];
        for (holder, seat) in holders.iter_mut().zip(mode.seats_from(turn.seat()).skip(1)) {
            let allowed = unseen - turn.lacks(seat).tiles() - not_dealt[seat.index()];
            *holder = Holder {
                seat: Some(seat),
                room: mode.hand_size().checked_sub(known[seat.index()].len())?,
                allowed,
            };
        }
        let undealt = mode.tiles().len() - mode.seat_count() * mode.hand_size();
        if undealt > 0 {
            holders[1] = Holder { seat: None, room: undealt, allowed: unseen };
        }
        let mut counted = Self { known, holders, tiles: unseen.iter().collect(), ways: Vec::new() };
        counted.count();
        let is_whole = holders.iter().map(|holder| holder.room).sum::<usize>() == unseen.len();
        (is_whole && counted.total() > 0).then_some(counted)
    }

    fn count(&mut self) {
        self.ways = vec![[[0; 16]; 16]; self.tiles.len() + 1];
        self.ways[self.tiles.len()][1][1] = 1;
        for index in (0..self.tiles.len()).rev() {
            for a in 0..=self.holders[0].room {
                for b in 0..=self.holders[1].room {
                    self.ways[index][a + 1][b + 1] = self.branches(index, a, b).iter().sum();
                }
            }
        }
    }

    pub fn total(&self) -> u32 {
        self.ways[0][self.holders[0].room + 1][self.holders[1].room + 1]
    }

    /// The ways that follow from giving `tiles[index]` to each holder.
    #[inline(always)]
    fn branches(&self, index: usize, a: usize, b: usize) -> [u32; 3] {
        let later = &self.ways[index + 1];
        let may = |holder: usize| u32::from(self.holders[holder].allowed.contains(self.tiles[index]));
        [may(0) * later[a][b + 1], may(1) * later[a + 1][b], may(2) * later[a + 1][b + 1]]
    }

    /// Numbers the deals, picks a number, and walks down to the deal that has it.
    pub fn guess(&self, random: &mut Random) -> Guess {
        let mut number = random.below(self.total());
        let [mut a, mut b, _] = self.holders.map(|holder| holder.room);
        let mut given = [TileSet::EMPTY; 3];
        for (index, &tile) in self.tiles.iter().enumerate() {
            let [first, second, _] = self.branches(index, a, b);
            let (skips_first, skips_second) = (number >= first, number >= first + second);
            number -= u32::from(skips_first) * first + u32::from(skips_second) * second;
            let holder = usize::from(skips_first) + usize::from(skips_second);
            (a, b) = (a - usize::from(holder == 0), b - usize::from(holder == 1));
            given[holder] = given[holder].with(tile);
        }
        let mut hands = self.known;
        for (seat, tiles) in
            self.holders.iter().zip(given).filter_map(|(holder, tiles)| Some((holder.seat?, tiles)))
        {
            hands[seat.index()] = hands[seat.index()] | tiles;
        }
        Guess { hands, boneyard: Boneyard::new(), weight: 1.0 }
    }

    pub fn add_chances(&self, chances: &mut [[f64; 28]; 4]) {
        for (index, holder) in self.holders.iter().enumerate() {
            for (seat, tile) in
                holder.seat.into_iter().flat_map(|seat| holder.allowed.iter().map(move |tile| (seat, tile)))
            {
                let mut without = Self { ways: Vec::new(), ..*self };
                without.holders[index].allowed = holder.allowed.without(tile);
                without.count();
                chances[seat.index()][tile.index()] =
                    1.0 - f64::from(without.total()) / f64::from(self.total());
            }
        }
    }
}
