//! The order around a table. It changes from set to set, because sitting after a weak player is an advantage.

use std::collections::HashMap;

use crate::game::{Mode, PerSeat};

/// The entrant in each seat.
pub type Seating = PerSeat<usize>;

/// Every order of four sides that begins with the first. A table of three uses the first two.
const ORDERS: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 2, 1], [0, 3, 1, 2], [0, 1, 3, 2], [0, 2, 3, 1]];
/// How much more an uneven seat counts than an uneven neighbour, of which there are many more.
const PLACE_WEIGHT: i64 = 8;

/// How `bots` entrants fill a table in a match.
pub fn match_lineup(mode: Mode, bots: usize) -> Result<Seating, String> {
    let seats = mode.seat_count();
    match bots {
        _ if bots == seats => Ok((0..seats).collect()),
        2 if mode == Mode::Teams => Ok([0, 1, 0, 1].into()),
        2 => Ok((0..seats).map(|seat| seat.min(1)).collect()),
        _ if seats == 2 => Err(format!("a match in {mode} takes 2 bots, not {bots}")),
        _ => Err(format!("a match in {mode} takes 2 or {seats} bots, not {bots}")),
    }
}

/// The seating in the first game of a table's `nth` set.
pub fn in_set(mode: Mode, seating: Seating, nth: u64) -> Seating {
    let order = ORDERS[(nth % order_count(mode) as u64) as usize];
    (0..seating.len()).map(|seat| seating[order[seat]]).collect()
}

/// In how many ways the sides can sit around the table, if turning it changes nothing.
fn order_count(mode: Mode) -> usize {
    (1..mode.side_count()).product()
}

/// Arranges each table of a tournament so that seats and neighbours even out over the tables too,
/// however few sets each gets to play.
pub struct SeatBalancer {
    mode: Mode,
    /// `[entrant][side]`: how often it has sat there in a table's first game.
    places: Vec<[i64; 4]>,
    /// By an entrant and the `next`, for those that have met.
    excess: HashMap<(usize, usize), Excess>,
}

/// `[n]`: how much more than its fair share an entrant has sat just before another, if each table plays `n + 1` sets.
type Excess = [i64; ORDERS.len()];

impl SeatBalancer {
    pub fn new(mode: Mode, entrants: usize) -> Self {
        Self { mode, places: vec![[0; 4]; entrants], excess: HashMap::new() }
    }

    /// The order of these sides that best evens out the tables arranged so far.
    pub fn arrange(&mut self, sides: Seating) -> Seating {
        let mode = self.mode;
        // The orders are of indices into `sides`, so that each pair is looked up only once.
        let indices: Seating = (0..sides.len()).collect();
        let mut excess = [[Excess::default(); 4]; 4];
        for (own, next) in (1..sides.len()).flat_map(|ahead| pairs(indices, ahead)) {
            excess[own][next] = self.excess.get(&(sides[own], sides[next])).copied().unwrap_or_default();
        }
        let orders = (0..order_count(mode) as u64).flat_map(|nth| {
            (0..sides.len()).map(move |turned| {
                let mut order = in_set(mode, indices, nth);
                order.rotate_right(turned);
                order
            })
        });
        let best = orders.min_by_key(|&order| self.unevenness(sides, order, &excess)).unwrap_or(indices);
        let chosen: Seating = best.iter().map(|&index| sides[index]).collect();
        self.count_seats(chosen);
        chosen
    }

    fn count_seats(&mut self, order: Seating) {
        for (side, &entrant) in order.iter().enumerate() {
            self.places[entrant][side] += 1;
        }
        for (set, seated) in uneven_sets(self.mode, order) {
            // Adds to the next seat's excess, and takes as much from the other seats' together.
            let shares = [order.len() as i64 - 2, -1, -1];
            for (ahead, share) in (1..order.len()).zip(shares) {
                for pair in pairs(seated, ahead) {
                    let from_this_set_on = &mut self.excess.entry(pair).or_default()[set..];
                    from_this_set_on.iter_mut().for_each(|excess| *excess += share);
                }
            }
        }
    }

    fn unevenness(&self, sides: Seating, order: Seating, excess: &[[Excess; 4]; 4]) -> i64 {
        let places = order.iter().enumerate().map(|(side, &index)| self.places[sides[index]][side]);
        let last = order_count(self.mode) - 1;
        let neighbours = uneven_sets(self.mode, order).flat_map(|(set, seated)| {
            pairs(seated, 1).flat_map(move |(own, next)| &excess[own][next][set..last])
        });
        places.sum::<i64>() * PLACE_WEIGHT + neighbours.sum::<i64>()
    }
}

/// A table's sets before its last order. Once that is played too, its neighbours are even.
fn uneven_sets(mode: Mode, order: Seating) -> impl Iterator<Item = (usize, Seating)> {
    (0..order_count(mode) - 1).map(move |set| (set, in_set(mode, order, set as u64)))
}

/// Each entrant, with the one so many seats further on.
fn pairs(seated: Seating, ahead: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..seated.len()).map(move |seat| (seated[seat], seated[(seat + ahead) % seated.len()]))
}
