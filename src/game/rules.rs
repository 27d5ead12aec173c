//! House rules: the settings that differ from table to table.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::Mode;
use crate::text::{named_enum, shortened, unknown};

named_enum! {
    /// Who opens a round.
    #[non_exhaustive]
    pub enum OpenerRule as "opener" {
        /// The heaviest double, or failing that the heaviest tile.
        Heaviest = "heaviest",
        /// From round 2, the last round's winner, with any tile.
        Winner = "winner",
    }
}

named_enum! {
    /// When a last tile that fits both ends counts double.
    #[non_exhaustive]
    pub enum DekabesRule as "dekabes" {
        /// Always, unless it is a double.
        AnyEnds = "any_ends",
        /// Only when the ends show different numbers.
        DistinctEnds = "distinct_ends",
        /// Never.
        Off = "off",
    }
}

named_enum! {
    /// Who wins a blocked round in `teams`.
    #[non_exhaustive]
    pub enum TeamBlockRule as "team_block" {
        /// The team with the single lightest hand.
        LightestHand = "lightest_hand",
        /// The team whose two hands weigh less together.
        TeamTotal = "team_total",
    }
}

named_enum! {
    /// What ties in a row do to the stake.
    #[non_exhaustive]
    pub enum TiesRule as "ties" {
        /// It stays at 2.
        Double = "double",
        /// Each adds 1.
        Stack = "stack",
    }
}

/// The house rules in force.
// Parsing and deserializing both check the ranges, so no other code needs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rules {
    /// The streak that wins the game.
    #[schemars(range(min = 1, max = 20))]
    #[serde(deserialize_with = "read_target")]
    pub target: u32,
    /// Who opens a round.
    pub opener: OpenerRule,
    /// When a win counts double.
    pub dekabes: DekabesRule,
    /// Who wins a blocked round in `teams`.
    pub team_block: TeamBlockRule,
    /// What ties in a row do to the stake.
    pub ties: TiesRule,
    /// The game ends with no winner after this many rounds.
    #[schemars(range(min = 1, max = 1_000_000))]
    #[serde(deserialize_with = "read_max_rounds")]
    pub max_rounds: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            target: 4,
            opener: OpenerRule::Heaviest,
            dekabes: DekabesRule::AnyEnds,
            team_block: TeamBlockRule::LightestHand,
            ties: TiesRule::Double,
            max_rounds: 10_000,
        }
    }
}

const KEYS: [&str; 6] = ["target", "opener", "dekabes", "team_block", "ties", "max_rounds"];

impl Rules {
    pub(crate) const TARGETS: RangeInclusive<u32> = 1..=20;
    pub(crate) const MAX_ROUNDS: RangeInclusive<u32> = 1..=1_000_000;

    /// Applies one `KEY=VALUE`.
    pub(crate) fn set(&mut self, setting: &str) -> Result<(), String> {
        let Some((key, value)) = setting.split_once('=') else {
            let setting = shortened(setting, 40);
            return Err(format!("`{setting}` is not KEY=VALUE, like target=6"));
        };
        let key = key.trim().to_lowercase().replace('-', "_").replace('è', "e");
        let word = value.replace('-', "_");
        match key.as_str() {
            "target" => self.target = number_in(Self::TARGETS, &key, value)?,
            "opener" => self.opener = word.parse()?,
            "dekabes" => self.dekabes = word.parse()?,
            "team_block" => self.team_block = word.parse()?,
            "ties" => self.ties = word.parse()?,
            "max_rounds" => self.max_rounds = number_in(Self::MAX_ROUNDS, &key, value)?,
            _ => return Err(unknown("rule", &key, &KEYS)),
        }
        Ok(())
    }

    /// These rules with each `KEY=VALUE` applied.
    pub(crate) fn with(mut self, settings: &[impl AsRef<str>]) -> Result<Self, String> {
        settings.iter().try_for_each(|setting| self.set(setting.as_ref()))?;
        Ok(self)
    }

    /// The `KEY=VALUE` settings that lead from the defaults to these rules.
    pub(crate) fn changes(&self) -> Vec<String> {
        let (values, defaults) = (self.values(), Self::default().values());
        let changed = (0..KEYS.len()).filter(|&index| values[index] != defaults[index]);
        changed.map(|index| format!("{}={}", KEYS[index], values[index])).collect()
    }

    /// The mode's name, followed by [`Rules::changes`].
    pub(crate) fn describe(&self, mode: Mode) -> Vec<String> {
        [vec![mode.to_string()], self.changes()].concat()
    }

    fn values(&self) -> [String; 6] {
        let Self { target, opener, dekabes, team_block, ties, max_rounds } = self;
        [target as &dyn ToString, opener, dekabes, team_block, ties, max_rounds].map(ToString::to_string)
    }
}

fn read_target<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    number_in(Rules::TARGETS, "target", &u32::deserialize(input)?.to_string()).map_err(D::Error::custom)
}

fn read_max_rounds<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    number_in(Rules::MAX_ROUNDS, "max_rounds", &u32::deserialize(input)?.to_string())
        .map_err(D::Error::custom)
}

fn number_in(range: RangeInclusive<u32>, key: &str, value: &str) -> Result<u32, String> {
    let number = value.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        let (low, high) = range.into_inner();
        format!("{key} must be a whole number from {low} to {high}, not `{}`", shortened(value, 40))
    })
}
