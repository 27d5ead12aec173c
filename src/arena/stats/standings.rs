//! Each entrant's totals over a run. The set is the unit, since its games are not independent.

use std::collections::BTreeMap;

use super::GameRecord;
use super::exact::{RotationTest, WinsByPlace};
use super::ratings::{SetResult, Sets};
use super::sample::{PerRound, Sample};
use crate::game::Reason;

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    /// The wins that an entrant no better than the rest could expect.
    fair_wins: f64,
    /// The same, with the games that nobody won shared out.
    fair_points: f64,
    pub rounds_won: u64,
    pub dekabes: u64,
    pub blocks_won: u64,
    pub plays: u64,
    pub passes: u64,
    pub forfeits: BTreeMap<Reason, u64>,
    /// Per set: the share of its games that were won.
    pub set_wins: Sample,
    /// The same, with a game that nobody won shared out.
    pub set_scores: Sample,
    /// The points of one of its sides.
    pub points: PerRound,
    /// The same, less the average of the other sides'.
    pub net_points: PerRound,
    pub rotation_test: RotationTest,
    /// Its games that had a winner.
    pub decided_games: u64,
    /// The sum of its sets' sizes, where a whole set is 1 and one that was played twice is 2.
    set_sizes: f64,
    /// The same, with each size above 1 squared.
    squared_set_sizes: f64,
    open_set: OpenSet,
}

/// An entrant's part in the set that is still being played.
#[derive(Clone, Copy, Debug, Default)]
struct OpenSet {
    games: u32,
    /// Its wins, then those that it would have had one side further on, and so on.
    wins: [u32; 4],
    /// Its score, in units of `1 / sides` of a win. A game with no winner gives each side one.
    shares: u32,
    rounds: f64,
    points: f64,
    rival_points: f64,
}

impl Totals {
    pub fn fair_share(&self) -> f64 {
        if self.games == 0 { 0.5 } else { self.fair_wins / self.games as f64 }
    }

    /// The mean of `set_scores` for an entrant no better than the rest.
    pub fn fair_score(&self) -> f64 {
        if self.games == 0 { 0.5 } else { self.fair_points / self.games as f64 }
    }

    /// What a game is worth as evidence: 1, or less if the same deals were played again. It is Kish's ratio.
    pub fn independence(&self) -> f64 {
        if self.set_sizes == 0.0 { 1.0 } else { self.set_sizes / self.squared_set_sizes }
    }

    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.values().sum()
    }

    fn add(&mut self, record: &GameRecord, entrant: usize) {
        let sides = record.mode.side_count() as u32;
        let (mut own_sides, mut points) = (0, 0);
        for side in record.sides_of(entrant) {
            let has_won = record.winner == Some(side);
            let its = record.sides[side.index()];
            self.wins += u64::from(has_won);
            self.rounds_won += u64::from(its.rounds_won);
            self.dekabes += u64::from(its.dekabes);
            self.blocks_won += u64::from(its.blocks_won);
            if let Some(winner) = record.winner {
                let sides_further_on = (winner.index() + sides as usize - side.index()) % sides as usize;
                self.open_set.wins[sides_further_on] += 1;
            }
            self.open_set.shares += if has_won { sides } else { u32::from(record.winner.is_none()) };
            own_sides += 1;
            points += its.points;
        }
        for seat in record.seats_of(entrant).map(|seat| record.seats[seat.index()]) {
            self.plays += u64::from(seat.plays);
            self.passes += u64::from(seat.passes);
            if let Some(reason) = seat.forfeit {
                *self.forfeits.entry(reason).or_default() += 1;
            }
        }
        let rival_points = record.sides.iter().map(|side| side.points).sum::<u32>() - points;
        self.games += 1;
        self.decided_games += u64::from(record.winner.is_some());
        let fair_share = f64::from(own_sides) / f64::from(sides);
        self.fair_points += fair_share;
        self.fair_wins += if record.winner.is_some() { fair_share } else { 0.0 };
        self.open_set.games += 1;
        self.open_set.rounds += f64::from(record.rounds);
        self.open_set.points += f64::from(points) / f64::from(own_sides);
        self.open_set.rival_points += f64::from(rival_points) / f64::from((sides - own_sides).max(1));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Standings {
    pub games: u64,
    pub rounds: u64,
    /// Tiles played.
    pub decisions: u64,
    pub games_without_winner: u64,
    pub entrants: Vec<Totals>,
    pub sets: Sets,
    /// The games that came after the first of their set, and how many of those had just the same plays.
    later_games: u64,
    mirrored_games: u64,
    indices: BTreeMap<String, usize>,
    open_set: Option<(GameRecord, SetResult)>,
}

impl Standings {
    pub fn new(names: &[String]) -> Self {
        let mut standings = Self::default();
        for name in names {
            standings.entrant(name);
        }
        standings
    }

    /// Whether most games had no winner.
    pub fn has_few_winners(&self) -> bool {
        2 * self.games_without_winner > self.games
    }

    /// Whether the bots made the same moves whenever they had swapped seats on the same deals.
    pub fn has_only_mirrored_sets(&self) -> bool {
        self.later_games > 0 && self.mirrored_games == self.later_games
    }

    /// The index of the entrant with this name, who is added if new.
    pub fn entrant(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.entrants.len());
            self.entrants.push(Totals { name: name.to_owned(), ..Totals::default() });
            self.entrants.len() - 1
        })
    }

    /// Counts the next game, in the run's order. Returns whether it completes a set.
    pub fn add(&mut self, record: &GameRecord) -> bool {
        let is_whole = self.add_to_set(record) == record.set_size();
        if is_whole {
            self.close_set();
        }
        is_whole
    }

    /// Counts games on the same deals as one set, however many runs they come from.
    pub fn add_set(&mut self, records: &[GameRecord]) {
        for record in records {
            self.add_to_set(record);
        }
        self.close_set();
    }

    /// Returns how many games its set now has.
    fn add_to_set(&mut self, record: &GameRecord) -> u32 {
        if let Some((first, result)) = &self.open_set
            && (first.set != record.set || !result.is_table_of(record))
        {
            self.close_set();
        }
        self.games += 1;
        self.rounds += u64::from(record.rounds);
        self.decisions += record.seats.iter().map(|seat| u64::from(seat.plays)).sum::<u64>();
        self.games_without_winner += u64::from(record.winner.is_none());
        record.present().for_each(|entrant| self.entrants[entrant].add(record, entrant));
        if let Some((first, _)) = &self.open_set
            && first.entrants != record.entrants
        {
            self.later_games += 1;
            self.mirrored_games += u64::from(record.mirrors(first));
        }
        let (_, result) = self.open_set.get_or_insert_with(|| (record.clone(), SetResult::new(record)));
        result.add(record);
        result.games
    }

    /// Counts the open set in the samples. A part-set counts as that part of one.
    pub fn close_set(&mut self) {
        let Some((first, result)) = self.open_set.take() else { return };
        for entrant in first.present() {
            let totals = &mut self.entrants[entrant];
            let OpenSet { games, wins, shares, rounds, points, rival_points } =
                std::mem::take(&mut totals.open_set);
            let sets = f64::from(games) / f64::from(first.set_size());
            totals.set_sizes += sets;
            totals.squared_set_sizes += sets * sets.max(1.0);
            totals.set_wins.add(wins[0], games, sets);
            totals.rotation_test.add(WinsByPlace::from_array_len(wins, first.mode.side_count()));
            totals.set_scores.add(shares, games * first.mode.side_count() as u32, sets);
            totals.points.add(points, rounds);
            totals.net_points.add(points - rival_points, rounds);
        }
        *self.sets.entry(result).or_default() += 1;
    }
}
