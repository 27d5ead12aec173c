//! Points per round, with an interval over sets.

use super::sample::Z;

/// About the variance of one round's points.
const ROUND_VARIANCE: f64 = 1.0;
/// A prior worth this many sets of ordinary variance, so that a short or mirrored match does not look exact.
const PRIOR_SETS: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct PerRound {
    sets: f64,
    points: f64,
    rounds: f64,
    /// Points squared, points times rounds, and rounds squared.
    products: [f64; 3],
}

impl PerRound {
    pub fn add(&mut self, points: f64, rounds: f64) {
        let [a, b, c] = self.products;
        let products = [a + points * points, b + points * rounds, c + rounds * rounds];
        *self = Self {
            sets: self.sets + 1.0,
            points: self.points + points,
            rounds: self.rounds + rounds,
            products,
        };
    }

    pub fn mean(&self) -> f64 {
        self.points / self.rounds.max(1.0)
    }

    /// 95%, by the delta method for a ratio.
    pub fn interval(&self) -> [f64; 2] {
        let (mean, rounds, [a, b, c]) = (self.mean(), self.rounds.max(1.0), self.products);
        let scatter = (a - 2.0 * mean * b + mean * mean * c).max(0.0);
        let prior = PRIOR_SETS * ROUND_VARIANCE * rounds / self.sets.max(1.0);
        // A small sample understates its variance. This factor approximates Student's t correction.
        let margin = (1.0 + 1.7 / self.sets.max(1.0)) * Z * (scatter + prior).sqrt() / rounds;
        [mean - margin, mean + margin]
    }
}
