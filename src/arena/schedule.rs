//! Which entrant sits where in each game.

use std::ops::{Range, RangeInclusive};

use crate::rules::{Mode, PerSeat};

/// The entrant in each seat.
pub type Lineup = PerSeat<usize>;

/// The ways to seat three more sides after the first. The first two also serve a table of three.
const ORDERS: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 2, 1], [0, 3, 1, 2], [0, 1, 3, 2], [0, 2, 3, 1]];

/// How `bots` entrants fill a table in a match.
pub fn match_lineup(mode: Mode, bots: usize) -> Result<Lineup, String> {
    let seats = mode.seat_count();
    match bots {
        _ if bots == seats => Ok((0..seats).collect()),
        2 if mode == Mode::Teams => Ok([0, 1, 0, 1].into()),
        2 => Ok((0..seats).map(|seat| seat.min(1)).collect()),
        _ if seats == 2 => Err(format!("a match in {mode} takes 2 bots, not {bots}")),
        _ => Err(format!("a match in {mode} takes 2 or {seats} bots, not {bots}")),
    }
}

#[derive(Clone, Debug)]
pub struct Schedule {
    mode: Mode,
    /// Each plays all its games before the next begins, so that its bots stay running.
    tables: Vec<Lineup>,
    games_per_table: u64,
    /// The games to play now.
    window: RangeInclusive<u64>,
}

/// One sequence of deals, played once with each rotation of a table.
#[derive(Clone, Debug)]
pub struct Set {
    /// From 1, across the run.
    pub number: u64,
    pub table: usize,
    /// Its games that are to be played.
    pub games: Range<u64>,
    first_game: u64,
    lineup: Lineup,
}

impl Set {
    pub fn rotation(&self, game: u64) -> usize {
        (game - self.first_game) as usize
    }

    pub fn seating(&self, game: u64) -> Lineup {
        let mut seating = self.lineup;
        seating.rotate_right(self.rotation(game));
        seating
    }
}

impl Schedule {
    pub fn new(mode: Mode, tables: Vec<Lineup>, games_per_table: u64) -> Self {
        let window = 1..=tables.len() as u64 * games_per_table;
        Self { mode, tables, games_per_table, window }
    }

    pub fn only(self, game: u64) -> Self {
        Self { window: game..=game, ..self }
    }

    /// How many games are to be played.
    pub fn game_count(&self) -> u64 {
        (self.window.end() + 1).saturating_sub(*self.window.start())
    }

    /// How many sets are to be played, whole or in part.
    pub fn set_count(&self) -> u64 {
        if self.window.is_empty() {
            return 0;
        }
        self.set_index_of(*self.window.end()) + 1 - self.set_index_of(*self.window.start())
    }

    /// The `nth` set to be played, from 0.
    pub fn set(&self, nth: u64) -> Set {
        let index = self.set_index_of(*self.window.start()) + nth;
        let (table, within) = (index / self.sets_per_table(), index % self.sets_per_table());
        let first_game = table * self.games_per_table + within * self.set_size() + 1;
        let last_game = (first_game + self.set_size() - 1).min((table + 1) * self.games_per_table);
        let lineup = self.tables[table as usize];
        // Sitting after a weak player is an edge, so the order around the table changes.
        let orders = [1, 1, 1, 2, 6][self.mode.side_count()];
        let order = ORDERS[(within % orders) as usize];
        Set {
            number: index + 1,
            table: table as usize,
            games: first_game.max(*self.window.start())..last_game.min(*self.window.end()) + 1,
            first_game,
            lineup: self.mode.seats().map(|seat| lineup[order[seat.index()]]).collect(),
        }
    }

    fn set_size(&self) -> u64 {
        self.mode.side_count() as u64
    }

    fn sets_per_table(&self) -> u64 {
        self.games_per_table.div_ceil(self.set_size())
    }

    fn set_index_of(&self, game: u64) -> u64 {
        let (table, within) = ((game - 1) / self.games_per_table, (game - 1) % self.games_per_table);
        table * self.sets_per_table() + within / self.set_size()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_entrant_gets_each_seat_and_each_neighbour_equally_often() {
        for mode in [Mode::Three, Mode::Cutthroat] {
            let seats = mode.seat_count();
            let schedule = Schedule::new(mode, vec![match_lineup(mode, seats).unwrap()], 24);
            let (mut places, mut neighbours) = (BTreeMap::new(), BTreeMap::new());
            for set in (0..schedule.set_count()).map(|nth| schedule.set(nth)) {
                for seating in set.games.clone().map(|game| set.seating(game)) {
                    for seat in 0..seats {
                        *places.entry((seating[seat], seat)).or_insert(0) += 1;
                        *neighbours.entry((seating[seat], seating[(seat + 1) % seats])).or_insert(0) += 1;
                    }
                }
            }
            assert_eq!(places.into_values().collect::<Vec<_>>(), vec![24 / seats; seats * seats]);
            assert_eq!(
                neighbours.into_values().collect::<Vec<_>>(),
                vec![24 / (seats - 1); seats * (seats - 1)]
            );
        }
    }
}
