//! Scores as logistic Elo, and the sequential test on them.

use serde::Serialize;

use super::sample::Sample;

/// Stands for "no limit" in an interval, since JSON has no infinity.
pub const ELO_LIMIT: f64 = 4000.0;

/// The Elo over its rivals of an entrant that scores `score` where an equal would score `fair`.
pub fn elo(score: f64, fair: f64) -> f64 {
    let odds = |share: f64| share / (1.0 - share);
    if fair >= 1.0 {
        0.0
    } else {
        (400.0 * (odds(score.clamp(0.0, 1.0)) / odds(fair)).log10()).clamp(-ELO_LIMIT, ELO_LIMIT)
    }
}

/// The inverse of [`elo`].
pub fn score(elo: f64, fair: f64) -> f64 {
    1.0 / (1.0 + (1.0 - fair) / fair * 10_f64.powf(-elo / 400.0))
}

/// A generalized sequential probability ratio test between two Elo differences.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub llr: f64,
    pub bounds: [f64; 2],
    pub verdict: SprtVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum SprtVerdict {
    H0,
    H1,
    #[serde(rename = "undecided")]
    Undecided,
}

impl Sprt {
    pub fn new([elo0, elo1]: [f64; 2], alpha: f64, beta: f64) -> Self {
        let bounds = [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()];
        Self { elo0, elo1, alpha, beta, llr: 0.0, bounds, verdict: SprtVerdict::Undecided }
    }

    /// Takes the scores of all whole sets so far. Returns whether the test is over.
    pub fn update(&mut self, scores: &Sample) -> bool {
        self.llr =
            scores.log_likelihood(score(self.elo1, 0.5)) - scores.log_likelihood(score(self.elo0, 0.5));
        self.verdict = match self.llr {
            llr if llr <= self.bounds[0] => SprtVerdict::H0,
            llr if llr >= self.bounds[1] => SprtVerdict::H1,
            _ => SprtVerdict::Undecided,
        };
        self.verdict != SprtVerdict::Undecided
    }

    /// The gain that it has ruled out, once it is over.
    pub fn rejected(&self) -> Option<f64> {
        match self.verdict {
            SprtVerdict::H0 => Some(self.elo1),
            SprtVerdict::H1 => Some(self.elo0),
            SprtVerdict::Undecided => None,
        }
    }
}
