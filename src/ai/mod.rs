//! The built-in strategies. They see a turn, never the real deal, and keep no state.

mod deduce;
pub mod expert;
pub mod features;
mod habits;
pub mod policy;
pub mod race;
pub mod sampler;
pub mod solver;
pub mod stakes;
pub mod world;

use std::fmt;

use crate::rules::{Move, Moves};
use crate::view::Turn;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Random,
    Greedy,
    Smart,
    /// With this percentage of the usual work.
    Expert(u32),
}

impl Builtin {
    pub const NAMES: &[&str] = &["random", "greedy", "smart", "expert"];

    /// `None` if `word` is not a built-in's name at all.
    pub fn parse(word: &str) -> Option<Result<Self, String>> {
        Some(Ok(match word.to_lowercase().as_str() {
            "random" => Self::Random,
            "greedy" => Self::Greedy,
            "smart" => Self::Smart,
            "expert" => Self::Expert(expert::USUAL_EFFORT),
            other => {
                let effort =
                    other.strip_prefix("expert:")?.parse().ok().filter(|n| (1..=1_000_000).contains(n));
                let advice = "in `expert:N`, N is a percentage of the usual work, from 1 to 1000000";
                return Some(effort.map(Self::Expert).ok_or_else(|| advice.to_owned()));
            }
        }))
    }

    pub fn choose(self, turn: &Turn) -> Move {
        self.choose_blindly(turn.legal(), turn.seed()).unwrap_or_else(|| match self {
            Self::Expert(effort) => expert::choose(turn, effort),
            _ => policy::choose(turn),
        })
    }

    /// The choice of a strategy that needs no more of its turn than this.
    #[inline(always)]
    pub fn choose_blindly(self, legal: Moves, seed: u32) -> Option<Move> {
        match self {
            Self::Random => Some(legal.pick(seed)),
            Self::Greedy => Some(heaviest(legal)),
            Self::Smart | Self::Expert(_) => None,
        }
    }
}

/// The first of the heaviest.
fn heaviest(legal: Moves) -> Move {
    legal.iter().min_by_key(|it| std::cmp::Reverse(it.tile.weight())).unwrap_or_default()
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Random => f.write_str("random"),
            Self::Greedy => f.write_str("greedy"),
            Self::Smart => f.write_str("smart"),
            Self::Expert(expert::USUAL_EFFORT) => f.write_str("expert"),
            Self::Expert(effort) => write!(f, "expert:{effort}"),
        }
    }
}
