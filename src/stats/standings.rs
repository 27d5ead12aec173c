//! Each entrant's totals over a run.

use std::collections::BTreeMap;

use super::GameRecord;
use super::sample::Sample;
use crate::event::Reason;

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    /// The wins that an entrant no better than the rest could expect.
    fair_wins: f64,
    pub rounds_won: u64,
    pub forfeits: BTreeMap<Reason, u64>,
    /// Per set: the share of its games that were won.
    pub set_wins: Sample,
    open_set: OpenSet,
}

/// An entrant's part in the set that is still being played.
#[derive(Clone, Copy, Debug, Default)]
struct OpenSet {
    games: u32,
    wins: u32,
}

impl Totals {
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games.max(1) as f64
    }

    pub fn fair_share(&self) -> f64 {
        self.fair_wins / self.games.max(1) as f64
    }

    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.values().sum()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Standings {
    pub games: u64,
    pub rounds: u64,
    /// Tiles played.
    pub decisions: u64,
    pub entrants: Vec<Totals>,
    /// The latest game, while its set is open.
    open_set: Option<GameRecord>,
}

impl Standings {
    pub fn new(names: &[String]) -> Self {
        let entrants = names.iter().map(|name| Totals { name: name.clone(), ..Totals::default() }).collect();
        Self { entrants, ..Self::default() }
    }

    /// Books the next game, in the run's order.
    pub fn add(&mut self, record: &GameRecord) {
        if self.open_set.as_ref().is_some_and(|last| last.set.is_none() || last.set != record.set) {
            self.close_set();
        }
        self.games += 1;
        self.rounds += u64::from(record.rounds);
        self.decisions += record.seats.iter().map(|seat| u64::from(seat.plays)).sum::<u64>();
        for entrant in record.present() {
            let totals = &mut self.entrants[entrant];
            totals.games += 1;
            totals.open_set.games += 1;
            for side in record.sides_of(entrant) {
                let has_won = record.winner == Some(side);
                totals.wins += u64::from(has_won);
                totals.open_set.wins += u32::from(has_won);
                totals.fair_wins += 1.0 / record.mode.side_count() as f64;
                totals.rounds_won += u64::from(record.sides[side.index()].rounds_won);
            }
            for reason in record.seats_of(entrant).filter_map(|seat| record.seats[seat.index()].forfeit) {
                *totals.forfeits.entry(reason).or_default() += 1;
            }
        }
        self.open_set = Some(record.clone());
    }

    /// Counts the open set, whole or not, in the samples.
    pub fn close_set(&mut self) {
        let Some(last) = self.open_set.take() else { return };
        let whole_set = if last.set.is_some() { last.mode.side_count() } else { 1 };
        for totals in self.entrants.iter_mut().filter(|totals| totals.open_set.games > 0) {
            let OpenSet { games, wins } = std::mem::take(&mut totals.open_set);
            totals.set_wins.add(wins, games, (f64::from(games) / whole_set as f64).min(1.0));
        }
    }
}
