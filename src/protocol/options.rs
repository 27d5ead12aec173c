//! A bot's options: the values that `--set` and `tune` may change.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub type BotOptions = BTreeMap<String, OptionValue>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum OptionValue {
    Boolean(bool),
    Integer(i64),
    Float(f64),
    String(String),
}

/// The values to use from the next game on. It needs no answer.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "options")]
pub struct OptionsMessage {
    pub options: BotOptions,
}

/// The `declared` options, with the values that `changes` has for them.
pub fn overlaid(declared: &BotOptions, changes: &BotOptions) -> BotOptions {
    declared.iter().map(|(key, value)| (key.clone(), changes.get(key).unwrap_or(value).clone())).collect()
}

/// Skips whatever is not an option, since a bot may have used this field's name before it had a meaning.
pub(super) fn read_declared<'de, D: Deserializer<'de>>(input: D) -> Result<BotOptions, D::Error> {
    let Value::Object(fields) = Value::deserialize(input)? else { return Ok(BotOptions::new()) };
    Ok(fields
        .into_iter()
        .filter_map(|(key, value)| Some((key, serde_json::from_value(value).ok()?)))
        .collect())
}

/// As it is typed after `KEY=`.
impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::String(value) => value.fmt(f),
        }
    }
}
