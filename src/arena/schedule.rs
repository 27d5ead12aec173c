//! Which entrant sits where in each game.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::games::PlannedGame;
use super::seating::{Seating, in_set};
use crate::game::Mode;
use crate::transcript::{Pairing, RunHeader, Shard};

/// The most games at one table.
pub const MAX_GAMES: u64 = 1_000_000_000_000;

#[derive(Clone, Debug)]
pub struct Schedule {
    mode: Mode,
    /// Each table plays all its games before the next begins, so that its bots stay running.
    tables: Vec<Seating>,
    games_per_table: u64,
    /// The games to play now.
    window: RangeInclusive<u64>,
    shard: Shard,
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
    seating: Seating,
}

impl Set {
    pub fn rotation(&self, game: u64) -> usize {
        (game - self.first_game) as usize
    }

    pub fn seating(&self, game: u64) -> Seating {
        let mut seating = self.seating;
        seating.rotate_right(self.rotation(game));
        seating
    }
}

impl Schedule {
    pub fn new(mode: Mode, tables: Vec<Seating>, games_per_table: u64) -> Self {
        let window = 1..=tables.len() as u64 * games_per_table;
        Self { mode, tables, games_per_table, window, shard: Shard { index: 1, count: 1 } }
    }

    /// The games of the run that `header` describes, with `games` at each table.
    pub fn of(header: &RunHeader, games: u64) -> Result<Self, String> {
        // A match can be extended, so `--game` may name a game past `--games`.
        let games = header.only_game.filter(|_| header.schedule == Pairing::Match).unwrap_or(games);
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(format!("a table has from 1 to {MAX_GAMES} games, not {games}"));
        }
        let whole = Self::new(header.mode, super::tables::tables(header)?, games);
        match header.only_game {
            Some(game) if !whole.window.contains(&game) => {
                Err(format!("there is no game {game}: the last is {}", whole.window.end()))
            }
            Some(game) => Ok(whole.only(game)),
            None => Ok(Self { shard: header.shard.unwrap_or(whole.shard), ..whole }),
        }
    }

    /// What is left once the games up to `game` have been played.
    pub fn after(self, game: u64) -> Self {
        Self { window: (game + 1).max(*self.window.start())..=*self.window.end(), ..self }
    }

    /// Only the games of one table from number `first` on, with these entrants at it.
    pub fn at_table(&self, table: usize, seating: Seating, first: u64) -> Self {
        let mut tables = self.tables.clone();
        tables[table] = seating;
        Self { tables, window: first..=(table as u64 + 1) * self.games_per_table, ..self.clone() }
    }

    /// Only this game.
    pub fn only(self, game: u64) -> Self {
        Self { window: game..=game, ..self }
    }

    pub fn table_count(&self) -> usize {
        self.tables.len()
    }

    /// Into how many groups that never meet the tables divide the entrants.
    pub fn group_count(&self, entrants: usize) -> usize {
        super::stats::group_count(&super::stats::groups(entrants, self.tables.iter().copied()))
    }

    pub fn game_numbers(&self) -> impl Iterator<Item = u64> {
        (0..self.set_count()).flat_map(|nth| self.set(nth).games)
    }

    /// The games to be played, with the deals of the run that `header` describes.
    pub fn games(self, header: &RunHeader) -> impl Iterator<Item = PlannedGame> + use<> {
        let RunHeader { seed, duplicate, .. } = *header;
        // With given deals every game has new processes anyway.
        let rotates = duplicate && header.deals.is_none();
        (0..self.set_count()).map(move |nth| self.set(nth)).flat_map(move |set| {
            set.games.clone().map(move |game| PlannedGame {
                table: set.table,
                seed,
                number: game,
                set: duplicate.then_some(set.number),
                seating: set.seating(game),
                rotation: if rotates { set.rotation(game) } else { 0 },
                opening_rotations: 0,
                options: None,
            })
        })
    }

    /// As [`Schedule::games`], for those that begin a run.
    pub fn opening_games(self, header: &RunHeader) -> impl Iterator<Item = PlannedGame> + use<> {
        let rotates = header.duplicate && header.deals.is_none();
        let mut rotations = if rotates && self.set_count() > 0 { self.set(0).games.count() } else { 1 };
        self.games(header)
            .map(move |game| PlannedGame { opening_rotations: std::mem::take(&mut rotations), ..game })
    }

    /// How many games are to be played.
    pub fn game_count(&self) -> u64 {
        let Some(last) = self.set_count().checked_sub(1) else { return 0 };
        // Every set is whole, but perhaps for the first and the last to be played, and each table's last.
        let shards = u64::from(self.shard.count);
        let place_among_ours = |index: u64| {
            let later = index.checked_sub(self.first_set_index())?;
            (later % shards == 0 && later / shards <= last).then_some(later / shards)
        };
        let table_ends = (1..=self.tables.len() as u64).map(|tables| tables * self.sets_per_table() - 1);
        let edges: BTreeSet<u64> = table_ends.filter_map(place_among_ours).chain([0, last]).collect();
        let missing = edges.into_iter().map(|nth| self.set_size() - self.set(nth).games.count() as u64);
        self.set_count() * self.set_size() - missing.sum::<u64>()
    }

    /// How many sets are to be played, whole or in part.
    pub fn set_count(&self) -> u64 {
        if self.window.is_empty() {
            return 0;
        }
        (self.set_index_of(*self.window.end()) + 1)
            .saturating_sub(self.first_set_index())
            .div_ceil(self.shard.count.into())
    }

    /// The first in the window that is this shard's, counted from 0 across the run.
    fn first_set_index(&self) -> u64 {
        let first_in_window = self.set_index_of(*self.window.start());
        let own_first = u64::from(self.shard.index - 1);
        first_in_window.saturating_sub(own_first).next_multiple_of(self.shard.count.into()) + own_first
    }

    /// The `nth` set to be played, from 0.
    pub fn set(&self, nth: u64) -> Set {
        let index = self.first_set_index() + nth * u64::from(self.shard.count);
        let (table, within) = (index / self.sets_per_table(), index % self.sets_per_table());
        let first_game = table * self.games_per_table + within * self.set_size() + 1;
        let last_game = (first_game + self.set_size() - 1).min((table + 1) * self.games_per_table);
        Set {
            number: index + 1,
            table: table as usize,
            games: first_game.max(*self.window.start())..last_game.min(*self.window.end()) + 1,
            first_game,
            seating: in_set(self.mode, self.tables[table as usize], within),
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
    use crate::arena::match_lineup;

    #[test]
    fn the_games_of_a_shard_are_counted_without_listing_them() {
        let table = match_lineup(Mode::Three, 3).unwrap();
        for (games, count, after) in
            (1..9).flat_map(|g| (1..5).flat_map(move |c| (0..9).map(move |a| (g, c, a))))
        {
            for index in 1..=count {
                let whole = Schedule::new(Mode::Three, vec![table; 3], games);
                let schedule = Schedule { shard: Shard { index, count }, ..whole }.after(after);
                assert_eq!(schedule.game_count(), schedule.game_numbers().count() as u64, "{schedule:?}");
            }
        }
        let huge = Schedule::new(Mode::Three, vec![table], MAX_GAMES);
        assert_eq!(Schedule { shard: Shard { index: 2, count: 2 }, ..huge }.game_count(), 499_999_999_999);
    }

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
