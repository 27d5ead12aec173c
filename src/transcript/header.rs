//! The `run` line that may open a transcript.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bots::{Conditions, MoveTime};
use crate::game::{FORMAT, Mode, Rules, Seed};
use crate::protocol::BotOptions;
use crate::text::{named_enum, printable, shortened};

named_enum! {
    /// Who meets whom.
    pub enum Pairing as "schedule" {
        Match = "match",
        RoundRobin = "round_robin",
        Gauntlet = "gauntlet",
        Knockout = "knockout",
    }
}

/// All that decides which games a run plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "run")]
pub struct RunHeader {
    pub format: u32,
    pub mode: Mode,
    pub rules: Rules,
    pub seed: Seed,
    /// The entrants, in the order they were given.
    pub names: Vec<String>,
    /// Each entrant's fingerprint, in the order of `names`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<Vec<String>>,
    /// Each entrant's options that differ from its own defaults, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<BotOptions>>,
    /// Absent if only built-ins played, and in older logs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    pub schedule: Pairing,
    /// Whether the games of a set share their deals.
    pub duplicate: bool,
    /// A hash of the deals given with `--deals`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deals: Option<String>,
    /// In a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games_per_table: Option<u64>,
    /// In a knockout, where `names` are in the order of their seeding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_to: Option<u32>,
    /// With `--tables`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<u32>,
    /// The one game that was played, with `--game`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_game: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub shard: Option<Shard>,
    /// The whole run's `--games`. Only a shard has it, so that a whole match can be extended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
}

impl RunHeader {
    /// A whole match on duplicate deals.
    pub fn of_match(mode: Mode, rules: Rules, seed: Seed, names: Vec<String>) -> Self {
        Self {
            format: FORMAT,
            mode,
            rules,
            seed,
            names,
            bots: None,
            options: None,
            conditions: None,
            schedule: Pairing::Match,
            duplicate: true,
            deals: None,
            games_per_table: None,
            first_to: None,
            tables: None,
            only_game: None,
            shard: None,
            games: None,
        }
    }

    /// The header of the whole run that this may be a shard of.
    pub fn unsharded(&self) -> Self {
        Self { shard: None, games: None, ..self.clone() }
    }

    /// The same run, whatever versions of the bots played it.
    pub fn without_fingerprints(&self) -> Self {
        Self { bots: None, options: None, ..self.clone() }
    }

    /// The same run, whatever versions of the bots played it, and under whatever conditions.
    pub fn only_its_games(&self) -> Self {
        Self { conditions: None, ..self.without_fingerprints() }
    }

    /// The flags that this run is known to have had in place of the `other`'s.
    pub fn other_conditions(&self, other: &Self) -> Option<String> {
        Conditions::difference(self.conditions.as_ref(), other.conditions.as_ref())
    }

    pub fn fingerprint_of(&self, name: &str) -> Option<&str> {
        self.bots.as_ref()?.get(self.index_of(name)?).map(String::as_str)
    }

    pub fn options_of(&self, name: &str) -> BotOptions {
        let listed = self.options.as_ref().zip(self.index_of(name));
        listed.and_then(|(options, index)| options.get(index).cloned()).unwrap_or_default()
    }

    pub fn own_time_of(&self, name: &str) -> Option<MoveTime> {
        self.conditions.as_ref()?.own_time(name)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|listed| listed == name)
    }

    /// The entrants that are known to be other versions in the `other` run.
    pub fn changed_bots(&self, other: &Self) -> Vec<String> {
        let is_changed = |name: &&String| {
            self.fingerprint_of(name).zip(other.fingerprint_of(name)).is_some_and(|(a, b)| a != b)
        };
        self.names.iter().filter(is_changed).map(|name| printable(name)).collect()
    }

    /// The first difference between this run and the `other`, apart from versions and conditions, in words.
    pub fn difference_from(&self, other: &Self) -> Option<String> {
        let [own, other] = [self, other].map(|header| json!(header.only_its_games()));
        let mut fields = own.as_object()?.keys().chain(other.as_object()?.keys());
        let field = fields.find(|&field| own[field] != other[field])?;
        let shown = |value: &Value| {
            if value.is_null() { "not set".to_owned() } else { shortened(&value.to_string(), 300) }
        };
        if let Some(rules) = own[field].as_object()
            && let Some((rule, value)) = rules.iter().find(|&(rule, value)| other[field][rule] != *value)
        {
            return Some(format!("its rules have {rule}={value}, not {}", other[field][rule]));
        }
        let subject = if field == "names" { "bots are".to_owned() } else { format!("`{field}` is") };
        Some(format!("its {subject} {}, not {}", shown(&own[field]), shown(&other[field])))
    }
}

/// The `index`th of `count` shares of a run, from 1. It has every `count`th set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
            && (1..=count).contains(&index)
        {
            return Ok(Self { index, count });
        }
        Err("a shard is I/N with I from 1 to N and N under 2^32, like 2/8".to_owned())
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
