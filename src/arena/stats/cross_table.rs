//! Who beat whom, and how often.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::ratings::Sets;

/// It holds only the pairs that met. Its JSON is the whole square of [`CrossTable::wins`].
pub struct CrossTable {
    /// By winner, and then by rival.
    rows: Vec<BTreeMap<usize, u64>>,
}

impl CrossTable {
    pub fn new(sets: &Sets, entrants: usize) -> Self {
        let mut rows = vec![BTreeMap::new(); entrants];
        for (result, &times) in sets {
            let present: BTreeSet<usize> = result.entrants().collect();
            for (team, wins) in result.wins() {
                for &winner in present.iter().filter(|entrant| team.contains(entrant)) {
                    for &rival in present.iter().filter(|entrant| !team.contains(entrant)) {
                        *rows[winner].entry(rival).or_default() += times * u64::from(wins);
                    }
                }
            }
        }
        Self { rows }
    }

    /// The games that `winner` won with `rival` on another side.
    pub fn wins(&self, winner: usize, rival: usize) -> u64 {
        self.rows[winner].get(&rival).copied().unwrap_or(0)
    }

    /// Of the games that one of the two won, the share that `entrant` did.
    pub fn share(&self, entrant: usize, rival: usize) -> Option<f64> {
        let won = self.wins(entrant, rival);
        let decided = won + self.wins(rival, entrant);
        (decided > 0).then(|| won as f64 / decided as f64)
    }

    pub fn rivals(&self, entrant: usize) -> impl Iterator<Item = usize> {
        self.rows[entrant].keys().copied()
    }

    /// The share of the square that has pairs who met.
    pub fn density(&self) -> f64 {
        self.rows.iter().map(BTreeMap::len).sum::<usize>() as f64 / self.rows.len().pow(2) as f64
    }
}

impl Serialize for CrossTable {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.rows.iter().map(|rivals| {
            let mut row = vec![0; self.rows.len()];
            for (&rival, &wins) in rivals {
                row[rival] = wins;
            }
            row
        }))
    }
}
