//! `hello` and `ready`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::object::{Object, ObjectError, from_object, parse_object};
use super::options::{BotOptions, read_declared};
use crate::text::shortened;

pub const HELLO: &[u8] = b"{\"type\":\"hello\",\"protocol\":1}\n";
pub const MAX_NAME_CHARS: usize = 64;

/// The referee's first line.
#[derive(JsonSchema)]
pub struct Hello {
    #[schemars(rename = "protocol", range(min = 1))]
    _protocol: u32,
}

/// A bot's answer to `hello`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "ready")]
pub struct Ready {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Send every event as it happens.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub events: bool,
    /// Play a lone legal move without asking.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skip_forced: bool,
    /// The values that `--set` and `tune` may change, with their defaults.
    #[serde(default, deserialize_with = "read_declared", skip_serializing_if = "BotOptions::is_empty")]
    pub options: BotOptions,
}

/// Why a line is not a [`Ready`].
#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    #[error(r#"its "type" is not "ready""#)]
    OtherType,
    #[error(transparent)]
    Malformed(#[from] ObjectError),
}

const READY_FIELDS: [(&str, &str); 3] =
    [("name", "a string"), ("events", "true or false"), ("skip_forced", "true or false")];

impl Ready {
    pub fn parse(line: &[u8]) -> Result<Self, NotReady> {
        let message: Object = parse_object(line)?;
        if message.get("type").is_none_or(|kind| kind != "ready") {
            return Err(NotReady::OtherType);
        }
        let mut ready: Self = from_object(&message).map_err(|error| error.expecting(&READY_FIELDS))?;
        ready.name = ready.name.map(|name| shortened(name.trim(), MAX_NAME_CHARS)).filter(|n| !n.is_empty());
        Ok(ready)
    }
}
