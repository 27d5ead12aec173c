//! Compares moves over the same weighted deals, and drops those that fall behind.

use crate::game::Move;

/// A move is dropped once it is this many standard errors short of being worth the switch.
const DROP_MARGIN: f64 = 2.3;

/// What a move is worth, as a chance of winning the game.
#[derive(Clone, Copy, Debug)]
pub struct Assessment {
    pub candidate: Move,
    pub value: Estimate,
    /// How far it falls short of the best move. On shared deals this is much surer than either value.
    pub loss: Estimate,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
}

/// The moves' worths over the same weighted deals.
pub struct MoveComparison {
    pub moves: Vec<Move>,
    /// The indices of the moves still in the race, ascending.
    pub running: Vec<usize>,
    values: Vec<Moments>,
    /// `[a * moves + b]`, where `a < b`: of `a`'s worth less `b`'s.
    gaps: Vec<Moments>,
}

impl MoveComparison {
    pub fn new(moves: Vec<Move>) -> Self {
        let count = moves.len();
        let sums = |count| vec![Moments::default(); count];
        Self { moves, running: (0..count).collect(), values: sums(count), gaps: sums(count * count) }
    }

    pub fn record(&mut self, worths: &[f64], weight: f64) {
        for (place, &a) in self.running.iter().enumerate() {
            self.values[a].add(worths[a], weight);
            for &b in &self.running[place + 1..] {
                self.gaps[a * self.moves.len() + b].add(worths[a] - worths[b], weight);
            }
        }
    }

    fn gap(&self, a: usize, b: usize) -> Estimate {
        let gap = self.gaps[a.min(b) * self.moves.len() + a.max(b)].estimate();
        Estimate { mean: if a <= b { gap.mean } else { -gap.mean }, ..gap }
    }

    fn leader(&self) -> usize {
        self.running.iter().copied().reduce(|a, b| if self.gap(b, a).mean > 0.0 { b } else { a }).unwrap_or(0)
    }

    /// Drops every move that is unlikely to beat the leader by more than a `negligible` amount.
    pub fn drop_losers(&mut self, negligible: f64) {
        let leader = self.leader();
        let is_close = |gap: Estimate| gap.mean + negligible < DROP_MARGIN * gap.standard_error;
        self.running = self
            .running
            .iter()
            .copied()
            .filter(|&it| it == leader || is_close(self.gap(leader, it)))
            .collect();
    }

    pub fn ranking(&self) -> Vec<Assessment> {
        let leader = self.leader();
        let assess = |&index: &usize| Assessment {
            candidate: self.moves[index],
            value: self.values[index].estimate(),
            loss: self.gap(leader, index),
        };
        let mut ranked: Vec<Assessment> = self.running.iter().map(assess).collect();
        ranked.sort_by(|a, b| a.loss.mean.abs().total_cmp(&b.loss.mean.abs()));
        ranked
    }
}

/// Enough sums for a weighted mean and its standard error.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    weighted: f64,
    /// Of the squared weight, times 1, the value, and its square.
    squared: [f64; 3],
}

impl Moments {
    fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        self.weighted += weight * value;
        let squared = weight * weight;
        self.squared = [
            self.squared[0] + squared,
            self.squared[1] + squared * value,
            self.squared[2] + squared * value * value,
        ];
    }

    fn estimate(&self) -> Estimate {
        if self.weight == 0.0 {
            return Estimate::default();
        }
        let mean = self.weighted / self.weight;
        let scatter = self.squared[2] - 2.0 * mean * self.squared[1] + mean * mean * self.squared[0];
        Estimate { mean, standard_error: scatter.max(0.0).sqrt() / self.weight }
    }
}
