//! Sampling without draws: counts the ways to share out the unseen tiles, and picks one of them uniformly.

use tinyvec::ArrayVec;

use crate::ai::simulation::SampledDeal;
use crate::game::{Boneyard, Random, Seat, Tile, TileSet, Turn};

pub struct Counted {
    /// Per seat: the tiles that it is known to have been dealt.
    known: [TileSet; 4],
    /// Up to three, padded with empty ones.
    holders: [Holder; 3],
    unseen: ArrayVec<[Tile; 28]>,
    /// `[i][a][b]`: the ways to place `unseen[i..]` when the first two holders have room for `a` and `b` tiles.
    ways: Vec<[[f64; 15]; 15]>,
}

/// A place where unseen tiles can be.
#[derive(Clone, Copy, Default)]
struct Holder {
    /// `None` for the tiles that are out of play in `block7`.
    seat: Option<Seat>,
    room: usize,
    allowed: TileSet,
}

impl Counted {
    /// `played` and `not_dealt` are per seat. `None` if no deal fits.
    pub fn new(turn: &Turn, played: [TileSet; 4], not_dealt: [TileSet; 4]) -> Option<Self> {
        let mode = turn.mode();
        let unseen = turn.unseen();
        let mut known = played;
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
        let mut counted = Self { known, holders, unseen: unseen.iter().collect(), ways: Vec::new() };
        counted.count();
        let sizes_add_up = holders.iter().map(|holder| holder.room).sum::<usize>() == unseen.len();
        (sizes_add_up && counted.total() > 0.0).then_some(counted)
    }

    fn count(&mut self) {
        self.ways = vec![[[0.0; 15]; 15]; self.unseen.len() + 1];
        self.ways[self.unseen.len()][0][0] = 1.0;
        for index in (0..self.unseen.len()).rev() {
            for a in 0..=self.holders[0].room {
                for b in 0..=self.holders[1].room {
                    self.ways[index][a][b] = self.branches(index, a, b).iter().sum();
                }
            }
        }
    }

    /// How many deals fit. It is a whole number below 2^32.
    pub fn total(&self) -> f64 {
        self.ways[0][self.holders[0].room][self.holders[1].room]
    }

    /// The ways that follow from giving `unseen[index]` to each holder.
    #[inline(always)]
    fn branches(&self, index: usize, a: usize, b: usize) -> [f64; 3] {
        let later = &self.ways[index + 1];
        let may_hold = |holder: usize| self.holders[holder].allowed.contains(self.unseen[index]);
        [
            if may_hold(0) && a > 0 { later[a - 1][b] } else { 0.0 },
            if may_hold(1) && b > 0 { later[a][b - 1] } else { 0.0 },
            if may_hold(2) { later[a][b] } else { 0.0 },
        ]
    }

    /// Picks a random index into the list of all fitting deals, and builds the deal with that index.
    pub fn deal(&self, random: &mut Random) -> SampledDeal {
        let mut number = f64::from(random.below(self.total() as u32));
        let mut rooms = self.holders.map(|holder| holder.room);
        let mut given = [TileSet::EMPTY; 3];
        for (index, &tile) in self.unseen.iter().enumerate() {
            let [first, second, _] = self.branches(index, rooms[0], rooms[1]);
            let holder = usize::from(number >= first) + usize::from(number >= first + second);
            number -= [0.0, first, first + second][holder];
            rooms[holder] -= 1;
            given[holder] = given[holder].with(tile);
        }
        let mut hands = self.known;
        for (holder, tiles) in self.holders.iter().zip(given) {
            if let Some(seat) = holder.seat {
                hands[seat.index()] = hands[seat.index()] | tiles;
            }
        }
        SampledDeal { hands, boneyard: Boneyard::new(), weight: 1.0 }
    }

    /// Sets `chances[seat][tile]` for the other seats, by counting the deals in which that seat lacks that tile.
    pub fn fill_chances(&self, chances: &mut [[f64; 28]; 4]) {
        for (index, holder) in self.holders.iter().enumerate() {
            let Some(seat) = holder.seat else { continue };
            for tile in holder.allowed.iter() {
                let mut without = Self { ways: Vec::new(), ..*self };
                without.holders[index].allowed = holder.allowed.without(tile);
                without.count();
                chances[seat.index()][tile.index()] = 1.0 - without.total() / self.total();
            }
        }
    }
}
