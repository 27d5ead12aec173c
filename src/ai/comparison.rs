//! Compares moves over the same weighted deals, and stops trying those that are clearly worse.

use crate::game::Move;

/// A move is dropped once it is this many standard errors from beating the leader by a useful amount.
const DROP_MARGIN: f64 = 2.3;

/// A move's value, as a chance of winning the game.
#[derive(Clone, Copy, Debug)]
pub struct Assessment {
    pub candidate: Move,
    pub value: Estimate,
    /// The chance of winning this round, if [`MoveComparison::record_round_wins`] was used.
    pub round_chance: Estimate,
    /// How far it falls short of the best move. Both are tried on the same deals, so this has a much smaller
    /// error than either value.
    pub loss: Estimate,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
}

/// The moves' values over the same weighted deals.
pub struct MoveComparison {
    pub moves: Vec<Move>,
    /// The indices of the moves that have not been dropped, ascending.
    pub remaining: Vec<usize>,
    values: Vec<Moments>,
    round_wins: Vec<Moments>,
    /// The value of move `a` minus that of move `b` is at `a * moves.len() + b`, for `a < b`.
    differences: Vec<Moments>,
}

impl MoveComparison {
    pub fn new(moves: Vec<Move>) -> Self {
        let count = moves.len();
        let sums = |count| vec![Moments::default(); count];
        Self {
            moves,
            remaining: (0..count).collect(),
            values: sums(count),
            round_wins: sums(count),
            differences: sums(count * count),
        }
    }

    /// Adds one deal's result. `values` has an entry for each of `moves`.
    pub fn record(&mut self, values: &[f64], weight: f64) {
        for (place, &a) in self.remaining.iter().enumerate() {
            self.values[a].add(values[a], weight);
            for &b in &self.remaining[place + 1..] {
                self.differences[a * self.moves.len() + b].add(values[a] - values[b], weight);
            }
        }
    }

    /// Adds whether each move won the round on one deal.
    pub fn record_round_wins(&mut self, wins: impl Iterator<Item = bool>, weight: f64) {
        self.round_wins.iter_mut().zip(wins).for_each(|(sums, has_won)| sums.add(has_won.into(), weight));
    }

    fn difference(&self, a: usize, b: usize) -> Estimate {
        let difference = self.differences[a.min(b) * self.moves.len() + a.max(b)].estimate();
        Estimate { mean: if a <= b { difference.mean } else { -difference.mean }, ..difference }
    }

    fn leader(&self) -> usize {
        let better = |a, b| if self.difference(b, a).mean > 0.0 { b } else { a };
        self.remaining.iter().copied().reduce(better).unwrap_or(0)
    }

    /// Drops every move that is unlikely to beat the leader by more than a `negligible` amount.
    pub fn drop_worse_moves(&mut self, negligible: f64) {
        let leader = self.leader();
        let is_close = |index: usize| {
            let gap = self.difference(leader, index);
            index == leader || gap.mean + negligible < DROP_MARGIN * gap.standard_error
        };
        self.remaining = self.remaining.iter().copied().filter(|&index| is_close(index)).collect();
    }

    /// The remaining moves, best first.
    pub fn ranking(&self) -> Vec<Assessment> {
        let leader = self.leader();
        let assess = |&index: &usize| Assessment {
            candidate: self.moves[index],
            value: self.values[index].estimate(),
            round_chance: self.round_wins[index].estimate(),
            loss: self.difference(leader, index),
        };
        let mut ranked: Vec<Assessment> = self.remaining.iter().map(assess).collect();
        ranked.sort_by(|a, b| a.loss.mean.abs().total_cmp(&b.loss.mean.abs()));
        ranked
    }
}

/// Enough sums for a weighted mean and its standard error.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    weighted_value: f64,
    /// The sums of w², w²v and w²v², for weight w and value v.
    squared: [f64; 3],
}

impl Moments {
    fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        self.weighted_value += weight * value;
        let squared = weight * weight;
        self.squared[0] += squared;
        self.squared[1] += squared * value;
        self.squared[2] += squared * value * value;
    }

    fn estimate(&self) -> Estimate {
        if self.weight == 0.0 {
            return Estimate::default();
        }
        let mean = self.weighted_value / self.weight;
        let squared_deviations =
            self.squared[2] - 2.0 * mean * self.squared[1] + mean * mean * self.squared[0];
        Estimate { mean, standard_error: squared_deviations.max(0.0).sqrt() / self.weight }
    }
}
