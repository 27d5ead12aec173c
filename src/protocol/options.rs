//! A bot's options: the values that `--set` and `tune` may change.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::object::make_integers;
use crate::text::shortened;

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

/// An option as `ready` has it.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it is only for the schema")]
pub(super) enum DeclaredOption {
    Default(OptionValue),
    Typed(TypedOption),
}

/// An option with its type, for languages that cannot write `1.0`.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum TypedOption {
    Integer { default: i64 },
    Float { default: f64 },
    Boolean { default: bool },
    String { default: String },
}

impl From<TypedOption> for OptionValue {
    fn from(typed: TypedOption) -> Self {
        match typed {
            TypedOption::Integer { default } => Self::Integer(default),
            TypedOption::Float { default } => Self::Float(default),
            TypedOption::Boolean { default } => Self::Boolean(default),
            TypedOption::String { default } => Self::String(default),
        }
    }
}

/// Skips whatever does not try to be an option, since a bot may have used this field's name before it had a meaning.
pub(super) fn read_declared<'de, D: Deserializer<'de>>(input: D) -> Result<BotOptions, D::Error> {
    let mut options = BotOptions::new();
    let Value::Object(fields) = Value::deserialize(input)? else { return Ok(options) };
    for (key, mut value) in fields {
        if value.get("type").is_some() || value.get("default").is_some() {
            make_integers(&mut value);
            let typed = TypedOption::deserialize(value).map_err(|problem| {
                D::Error::custom(format_args!("option {}: {problem}", shortened(&key, 64)))
            })?;
            options.insert(key, typed.into());
        } else if let Ok(default) = OptionValue::deserialize(value) {
            options.insert(key, default);
        }
    }
    Ok(options)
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
