//! The games of logs that may have the same deals: a copy of a run, a part of one, or a second run on its seed.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

use super::stats::GameRecord;
use crate::game::Event;
use crate::protocol::{write_event, write_line};
use crate::transcript::RecordedGame;

type Hash = [u8; 16];

#[derive(Default)]
pub struct OverlappingRuns {
    /// The games to count, by their deals and their table, in the order that those first came up.
    sets: Vec<Vec<KeptGame>>,
    places: HashMap<Hash, usize>,
    /// The games of the run that is being read, each with its place in `sets`.
    open_run: Vec<(usize, KeptGame)>,
    closed_runs: usize,
    /// How many games were left out since the last file ended.
    repeats: u64,
}

struct KeptGame {
    run: usize,
    /// Of every event after the first. Notes are left out, since a bot may word the same game differently.
    events: Hash,
    record: GameRecord,
}

impl OverlappingRuns {
    pub fn add(&mut self, game: &RecordedGame, record: GameRecord) {
        // Logs may have been joined into one file.
        if self.open_run.last().is_some_and(|(_, last)| record.game <= last.record.game) {
            self.close_run();
        }
        let place = *self.places.entry(deals_and_table(game, &record)).or_insert(self.sets.len());
        if place == self.sets.len() {
            self.sets.push(Vec::with_capacity(record.set_size() as usize));
        }
        let mut text = Vec::new();
        game.events[1..].iter().for_each(|event| write_event(&mut text, &event.with_note(None)));
        self.open_run.push((place, KeptGame { run: self.closed_runs, events: hash(&text), record }));
    }

    /// Returns how many of the file's games were copies of earlier ones.
    pub fn close_file(&mut self) -> u64 {
        self.close_run();
        std::mem::take(&mut self.repeats)
    }

    /// Each holds all the games of one table on one sequence of deals, which are not independent.
    pub fn into_sets(self) -> impl Iterator<Item = Vec<GameRecord>> {
        self.sets.into_iter().map(|games| games.into_iter().map(|game| game.record).collect())
    }

    /// Two runs that differ in any game were played apart, so the games in which they happen to agree count twice.
    fn close_run(&mut self) {
        let games = std::mem::take(&mut self.open_run);
        let mut other_runs = HashSet::new();
        for (place, game) in &games {
            other_runs.extend(self.runs_that_differ(*place, game));
        }
        let mut kept = Vec::new();
        for (place, game) in games {
            let is_copy =
                |earlier: &KeptGame| earlier.events == game.events && !other_runs.contains(&earlier.run);
            if self.seated_alike(place, &game).any(is_copy) {
                self.repeats += 1;
            } else {
                kept.push((place, game));
            }
        }
        for (place, game) in kept {
            self.sets[place].push(game);
        }
        self.closed_runs += 1;
    }

    /// The earlier runs that played this game, but not in this way.
    fn runs_that_differ(&self, place: usize, game: &KeptGame) -> HashSet<usize> {
        let mut runs: HashSet<usize> = self.seated_alike(place, game).map(|earlier| earlier.run).collect();
        for same in self.seated_alike(place, game).filter(|earlier| earlier.events == game.events) {
            runs.remove(&same.run);
        }
        runs
    }

    fn seated_alike(&self, place: usize, game: &KeptGame) -> impl Iterator<Item = &KeptGame> {
        self.sets[place].iter().filter(|earlier| earlier.record.entrants == game.record.entrants)
    }
}

fn deals_and_table(game: &RecordedGame, record: &GameRecord) -> Hash {
    // The first deal is there for `--deals`, and for games with no seed.
    let first_deal = game.events.iter().find(|event| matches!(event, Event::RoundStart(_)));
    let mut table = record.entrants;
    table.sort_unstable();
    let mut text = Vec::new();
    write_line(&mut text, &(game.start.seed, record.set.unwrap_or(record.game), table, first_deal));
    hash(&text)
}

fn hash(text: &[u8]) -> Hash {
    *Sha256::digest(text).first_chunk().expect("a hash has 32 bytes")
}
