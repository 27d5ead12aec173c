//! What a tuning found.

use serde::Serialize;

use super::log::TuningHeader;
use super::param::Param;
use crate::arena::Summary;
use crate::arena::stats::Verdict;
use crate::protocol::BotOptions;

/// Noise keeps a value a little inside a bound that it is pressing against. This is how far, as a share of the range.
const NEAR_A_BOUND: f64 = 0.04;

pub struct TuningResult {
    pub header: TuningHeader,
    pub name: String,
    /// `None` if it was tuned against its own starting values.
    pub rival: Option<String>,
    /// The value found for each of the `params`.
    pub tuned: BotOptions,
    /// Those of the `params` that changed no move, and so kept their starting values.
    pub idle: Vec<String>,
    /// Every option that now differs from the bot's own, whether tuned or set.
    pub changed: BotOptions,
    /// At the start and after each step: the games so far, and each value as a share of its range.
    pub path: Vec<(u64, Vec<f64>)>,
    /// The games before the check in which a bot forfeited.
    pub forfeits: u64,
    /// A match of the tuned values against the starting ones, on new deals.
    pub check: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gain {
    Better,
    /// The check cannot tell the two apart.
    NoneShown,
    Worse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Low,
    High,
}

impl TuningResult {
    pub fn gain(&self) -> Gain {
        match &self.check.verdict {
            Verdict::Apart { ahead, .. } if ahead.contains(&0) => Gain::Better,
            Verdict::Apart { .. } => Gain::Worse,
            _ => Gain::NoneShown,
        }
    }

    /// Whether the tuned values made just the moves that the starting ones did.
    pub fn plays_as_before(&self) -> bool {
        self.check.verdict == Verdict::SameMoves
    }

    /// The options that were searched, each with its place in the `path`.
    pub fn searched(&self) -> impl Iterator<Item = (usize, &Param)> {
        self.header.params.iter().enumerate().filter(|(_, param)| !self.idle.contains(&param.key))
    }

    /// A value that changed nothing by reaching its bound has nothing to gain beyond it.
    pub fn at_bounds(&self) -> impl Iterator<Item = (&Param, Bound)> {
        let searched = self.searched().filter(|_| !self.plays_as_before());
        searched.filter_map(|(_, param)| match param.share_of(&self.tuned[&param.key]) {
            ..=NEAR_A_BOUND => Some((param, Bound::Low)),
            share => (share >= 1.0 - NEAR_A_BOUND).then_some((param, Bound::High)),
        })
    }
}
