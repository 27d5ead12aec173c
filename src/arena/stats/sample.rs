//! What a run's sets say about a mean: of scores between 0 and 1, or of points per round.

use std::collections::BTreeMap;

/// The normal quantile for a 95% interval.
pub const Z: f64 = 1.959_963_984_540_054;

/// With this many sets lost and as many won, the plain normal interval can be trusted.
const PLENTY: f64 = 75.0;

pub fn normal_share_below(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

/// How often each score came up. Its size does not grow with the number of sets.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// (earned, possible) to the number of such sets, where a part-set counts as a part.
    counts: BTreeMap<(u32, u32), f64>,
}

impl Sample {
    pub fn add(&mut self, earned: u32, possible: u32, sets: f64) {
        *self.counts.entry((earned, possible)).or_default() += sets;
    }

    /// The same scores, as if there had been only this `share` of the sets.
    pub fn thinned(&self, share: f64) -> Self {
        Self { counts: self.counts.iter().map(|(&score, sets)| (score, share * sets)).collect() }
    }

    fn sets(&self) -> f64 {
        self.counts.values().sum()
    }

    pub fn mean(&self) -> f64 {
        if self.counts.is_empty() { 0.5 } else { self.sum(|score| score) / self.sets() }
    }

    /// The 95% score interval: every mean that a score test would not reject.
    ///
    /// It takes the variance from the likeliest distribution with that mean, not from the sample,
    /// so it stays honest when nearly every set went the same way. For single games it is Wilson's.
    pub fn interval(&self) -> [f64; 2] {
        if self.counts.is_empty() {
            return [0.0, 1.0];
        }
        let mean = self.mean();
        if let Some(error) = self.plain_error() {
            return [mean - Z * error, mean + Z * error];
        }
        let is_plausible = |candidate: f64| self.z_score(candidate).abs() <= Z;
        [0.0, 1.0].map(|limit| if mean == limit { limit } else { bisect(mean, limit, is_plausible) })
    }

    /// The likelihood that the true mean is above `mean`.
    pub fn chance_above(&self, mean: f64) -> f64 {
        if self.counts.is_empty() || mean >= 1.0 {
            return 0.5;
        }
        normal_share_below(match self.plain_error() {
            Some(error) => (self.mean() - mean) / error,
            None => self.z_score(mean),
        })
    }

    /// The log-likelihood of the likeliest distribution with this `mean`, up to a constant.
    pub fn log_likelihood(&self, mean: f64) -> f64 {
        let tilt = self.tilt(mean);
        -self.sum(|score| (tilt * (score - mean)).ln_1p())
    }

    /// The usual standard error, once there are so many lost and won sets that it can be trusted.
    /// The figures are then the ones that fastchess gives.
    fn plain_error(&self) -> Option<f64> {
        let mean = self.mean();
        let has_plenty = |of: f64| self.sum(|score| f64::from(score == of)) >= PLENTY;
        (has_plenty(0.0) && has_plenty(1.0))
            .then(|| self.sum(|score| (score - mean).powi(2)).sqrt() / self.sets())
    }

    /// How many standard errors the sample lies above a true mean of `mean`.
    fn z_score(&self, mean: f64) -> f64 {
        let excess = self.mean() - mean;
        // The likeliest distribution with that mean has variance `excess / tilt`.
        (self.sets() * self.tilt(mean) * excess).abs().sqrt().copysign(excess)
    }

    /// The likeliest distribution with this `mean` gives each score its observed share divided by
    /// `1 + tilt * (score - mean)`. At the tilt's limits, the rest goes to a score of 0 or 1.
    fn tilt(&self, mean: f64) -> f64 {
        let gaps: Vec<(f64, f64)> = self.scores().map(|(score, sets)| (score - mean, sets)).collect();
        let slope = |tilt: f64| gaps.iter().map(|(gap, sets)| sets * (gap / (1.0 + tilt * gap))).sum::<f64>();
        bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0)
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.scores().map(|(score, sets)| sets * term(score)).sum()
    }

    /// Each score, and how many sets had it.
    fn scores(&self) -> impl Iterator<Item = (f64, f64)> {
        self.counts.iter().map(|(&(earned, possible), &sets)| (f64::from(earned) / f64::from(possible), sets))
    }
}

/// The point between `inside` and `outside` where `holds` stops holding. Neither end is tried.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = inside.midpoint(outside);
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside.midpoint(outside)
}

/// About the variance of one round's points.
const ROUND_VARIANCE: f64 = 1.0;
/// A prior worth this many sets of ordinary variance, so that a short or mirrored match does not look exact.
const PRIOR_SETS: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct PerRound {
    sets: f64,
    points: f64,
    rounds: f64,
    points_squared: f64,
    points_times_rounds: f64,
    rounds_squared: f64,
}

impl PerRound {
    pub fn add(&mut self, points: f64, rounds: f64) {
        self.sets += 1.0;
        self.points += points;
        self.rounds += rounds;
        self.points_squared += points * points;
        self.points_times_rounds += points * rounds;
        self.rounds_squared += rounds * rounds;
    }

    pub fn mean(&self) -> f64 {
        self.points / self.rounds.max(1.0)
    }

    /// 95%, by the delta method for a ratio.
    pub fn interval(&self) -> [f64; 2] {
        let mean = self.mean();
        let rounds = self.rounds.max(1.0);
        // The sum over sets of (points - mean * rounds) squared.
        let scatter =
            self.points_squared - 2.0 * mean * self.points_times_rounds + mean * mean * self.rounds_squared;
        let scatter = scatter.max(0.0);
        let prior = PRIOR_SETS * ROUND_VARIANCE * rounds / self.sets.max(1.0);
        // A small sample understates its variance. This factor approximates Student's t correction.
        let margin = (1.0 + 1.7 / self.sets.max(1.0)) * Z * (scatter + prior).sqrt() / rounds;
        [mean - margin, mean + margin]
    }
}
