//! `--set [NAME.]KEY=VALUE`: which bot each is for, and whether that bot has such an option.

use std::fmt;
use std::str::FromStr;

use crate::protocol::{BotOptions, OptionValue};
use crate::sys::{Error, Result};
use crate::text::{closest, list, shortened};

/// A value for an option, not yet checked against the bot's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// With `NAME.` before it, until it has been given to a bot.
    pub key: String,
    pub value: GivenValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GivenValue {
    /// From the command line. It is read as the type that the option has.
    Text(String),
    /// From a file that has types of its own.
    Typed(OptionValue),
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text
            .split_once('=')
            .filter(|(key, _)| !key.trim().is_empty())
            .ok_or("give KEY=VALUE, like DEPTH=3")?;
        Ok(Self { key: key.trim().to_owned(), value: GivenValue::Text(value.to_owned()) })
    }
}

impl Setting {
    /// The index of the bot that this is for, and the setting without that bot's name.
    pub fn assign(&self, names: &[String], first_bots_options: &BotOptions) -> Result<(usize, Self)> {
        let key_after =
            |(index, name): (usize, &String)| Some((index, self.key.strip_prefix(name)?.strip_prefix('.')?));
        // One name may begin with another, so the longest wins.
        if let Some((index, key)) =
            names.iter().enumerate().filter_map(key_after).min_by_key(|(_, key)| key.len())
        {
            return Ok((index, Self { key: key.to_owned(), ..self.clone() }));
        }
        match self.key.rsplit_once('.') {
            Some((name, _)) if !first_bots_options.contains_key(&self.key) => Err(Error::Input(format!(
                "--set {}: no bot is called `{}`. The bots are {}",
                shortened(&self.key, 100),
                shortened(name, 64),
                list(names, "and")
            ))),
            _ => Ok((0, self.clone())),
        }
    }
}

/// The options to which `settings` give other values than the bot called `name` has `declared`.
pub fn changed_options(name: &str, declared: &BotOptions, settings: &[Setting]) -> Result<BotOptions> {
    let mut options = BotOptions::new();
    for Setting { key, value } in settings {
        let default = declared_option(name, declared, key)?;
        let value = value.as_type_of(default).map_err(|(wanted, given)| {
            let [key, given] = [key, &given].map(|text| shortened(text, 64));
            Error::Input(format!(
                "{name}'s option {key} takes {wanted}, not `{given}`. {}",
                listing(declared)
            ))
        })?;
        options.insert(key.clone(), value);
    }
    options.retain(|key, value| declared[key] != *value);
    Ok(options)
}

/// The default of the option `key`, which the bot called `name` must have.
pub fn declared_option<'a>(name: &str, declared: &'a BotOptions, key: &str) -> Result<&'a OptionValue> {
    declared.get(key).ok_or_else(|| {
        let lower: Vec<String> = declared.keys().map(|key| key.to_lowercase()).collect();
        let meant = closest(key, lower.iter().map(String::as_str))
            .and_then(|meant| declared.keys().find(|key| key.to_lowercase() == meant))
            .map(|meant| format!(" Did you mean `{}`?", shortened(meant, 64)));
        let meant = meant.unwrap_or_default();
        let key = shortened(key, 64);
        Error::Input(format!("{name} has no option `{key}`.{meant} {}", listing(declared)))
    })
}

/// `KEY=VALUE` for each, safe to print.
pub fn shown_options(options: &BotOptions) -> Vec<String> {
    options.iter().map(|(key, value)| shortened(&format!("{key}={value}"), 100)).collect()
}

fn listing(declared: &BotOptions) -> String {
    if declared.is_empty() {
        return "It has no options: a script's are its top-level constants, and a program declares its own in `ready`".to_owned();
    }
    format!("Its options are {}", list(shown_options(declared), "and"))
}

impl GivenValue {
    /// The error has the type that is wanted, and this value as text.
    fn as_type_of(&self, default: &OptionValue) -> Result<OptionValue, (&'static str, String)> {
        use OptionValue::{Boolean, Float, Integer, String};

        let given = match (self, default) {
            (Self::Typed(value), _) => value.clone(),
            (Self::Text(text), String(_)) => String(text.clone()),
            (Self::Text(text), _) => {
                let word = text.trim().to_lowercase();
                let number = || word.parse().map(Integer).or_else(|_| word.parse().map(Float));
                word.parse().map(Boolean).or_else(|_| number()).unwrap_or_else(|_| String(text.clone()))
            }
        };
        let wanted = match (&given, default) {
            (&Integer(whole), Float(_)) => return Ok(Float(whole as f64)),
            (Float(value), Float(_)) if value.is_finite() => return Ok(given),
            (Boolean(_), Boolean(_)) | (Integer(_), Integer(_)) | (String(_), String(_)) => return Ok(given),
            (_, Boolean(_)) => "true or false",
            (_, Integer(_)) => "an integer",
            (_, Float(_)) => "a number",
            (_, String(_)) => "a string",
        };
        let shown = match self {
            Self::Typed(String(text)) => format!("{text:?}"),
            _ => given.to_string(),
        };
        Err((wanted, shown))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            GivenValue::Text(text) => write!(f, "{}={text}", self.key),
            GivenValue::Typed(value) => write!(f, "{}={value}", self.key),
        }
    }
}
