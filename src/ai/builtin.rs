//! The built-in players, by name.

use std::fmt;

use super::policy::Policy;
use super::{StopCheck, expert, policy};
use crate::game::{Mode, Move, Moves, Turn};
use crate::text::{list, shortened};

const ONLINE_SUFFIX: &str = " (built-in)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Random,
    Greedy,
    Smart,
    /// The number is its effort, as a percentage of the usual work.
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

    /// For a `name` that must be a built-in's.
    pub fn named(name: &str) -> Result<Self, String> {
        Self::parse(name).unwrap_or_else(|| {
            Err(format!("`{}` is not a built-in; they are {}", shortened(name, 64), list(Self::NAMES, "and")))
        })
    }

    /// The built-in's own name, if `player` is what an online table calls one.
    pub fn name_within(player: &str) -> Option<&str> {
        player.strip_suffix(ONLINE_SUFFIX)
    }

    /// What an online table calls it. No account's name has brackets, so none can be mistaken for this.
    pub fn online_name(self) -> String {
        format!("{self}{ONLINE_SUFFIX}")
    }

    /// Part of its fingerprint. Raise it with any change to the moves that it plays.
    pub fn version(self) -> u32 {
        match self {
            Self::Random | Self::Greedy | Self::Smart | Self::Expert(_) => 1,
        }
    }

    /// Loads what the strategy needs, so that its first move is not charged for that.
    pub fn prepare(self) {
        if self.shortcut().is_none() {
            Policy::tuned(Mode::default());
        }
    }

    /// If `should_stop` cuts a search short, the move is the best found so far.
    pub fn choose(self, turn: &Turn, should_stop: StopCheck) -> Move {
        match (self.shortcut(), self) {
            (Some(shortcut), _) => shortcut.choose(turn.legal(), turn.seed()),
            (None, Self::Expert(effort)) => expert::choose(turn, effort, should_stop),
            (None, _) => policy::choose(turn),
        }
    }

    /// The whole strategy, if it needs only the legal moves and the turn's seed.
    pub fn shortcut(self) -> Option<Shortcut> {
        match self {
            Self::Random => Some(Shortcut::Any),
            Self::Greedy => Some(Shortcut::Heaviest),
            Self::Smart | Self::Expert(_) => None,
        }
    }
}

/// A strategy so simple that building a [`Turn`] for it, or calling it through a pointer, would slow it by a tenth.
#[derive(Clone, Copy)]
pub enum Shortcut {
    Any,
    Heaviest,
}

impl Shortcut {
    pub fn choose(self, legal: Moves, seed: u32) -> Move {
        self.narrow(legal, seed).first().expect("there is a move")
    }

    /// Some of the `legal` moves, with its choice first. That saves turning a bit into a [`Move`] and back.
    #[inline(always)]
    pub fn narrow(self, legal: Moves, seed: u32) -> Moves {
        match self {
            Self::Any => legal.skip_fraction(seed),
            Self::Heaviest => Moves::from_iter([policy::heaviest(legal)]),
        }
    }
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
