//! The built-in strategies. They see a turn, never the real deal, and keep no state.

use std::fmt;

use crate::rules::Move;
use crate::view::Turn;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Random,
    Greedy,
}

impl Builtin {
    pub const NAMES: &[&str] = &["random", "greedy"];

    /// `None` if `word` is not a built-in's name at all.
    pub fn parse(word: &str) -> Option<Result<Self, String>> {
        Some(Ok(match word.to_lowercase().as_str() {
            "random" => Self::Random,
            "greedy" => Self::Greedy,
            _ => return None,
        }))
    }

    #[inline]
    pub fn choose(self, turn: &Turn) -> Move {
        let legal = turn.legal();
        let chosen = match self {
            Self::Random => legal.iter().nth(((u64::from(turn.seed()) * legal.len() as u64) >> 32) as usize),
            Self::Greedy => legal.iter().min_by_key(|it| std::cmp::Reverse(it.tile.weight())),
        };
        chosen.expect("a turn has a legal move")
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Greedy => f.write_str("greedy"),
        }
    }
}
