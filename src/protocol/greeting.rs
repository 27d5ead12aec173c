//! `hello` and `ready`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::MAX_BATCH;
use super::encode::History;
use super::object::{Object, ObjectError, from_object, parse_object};
use super::options::{BotOptions, DeclaredOption, read_declared};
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
    /// Send up to this many turns at once, each from a different game. It cannot go with `events`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<NonZeroU64>,
    /// `false`: leave `history` out of each turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<bool>,
    /// The values that `--set` and `tune` may change, with their defaults.
    #[serde(default, deserialize_with = "read_declared", skip_serializing_if = "BotOptions::is_empty")]
    #[schemars(with = "BTreeMap<String, DeclaredOption>")]
    pub options: BotOptions,
}

/// Why a line is not a [`Ready`].
#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    #[error(r#"its "type" is not "ready""#)]
    OtherType,
    #[error(
        "\"batch\" cannot go with \"events\": a batching bot plays many games at once, and events do not say which \
         game they are from. Leave one out; a turn holds all that its seat knows"
    )]
    BatchWithEvents,
    #[error(transparent)]
    Malformed(#[from] ObjectError),
}

const READY_FIELDS: [(&str, &str); 5] = [
    ("name", "a string"),
    ("events", "true or false"),
    ("skip_forced", "true or false"),
    ("batch", "the most turns to send at once, a whole number from 1"),
    ("history", "true or false"),
];

impl Ready {
    pub fn parse(line: &[u8]) -> Result<Self, NotReady> {
        let message: Object = parse_object(line)?;
        if message.get("type").is_none_or(|kind| kind != "ready") {
            return Err(NotReady::OtherType);
        }
        let mut ready: Self = from_object(&message).map_err(|error| error.expecting(&READY_FIELDS))?;
        ready.name = ready.name.map(|name| shortened(name.trim(), MAX_NAME_CHARS)).filter(|n| !n.is_empty());
        if ready.batch.is_some() && ready.events { Err(NotReady::BatchWithEvents) } else { Ok(ready) }
    }

    /// The most turns that it is sent at once, if it batches.
    pub fn largest_batch(&self) -> Option<usize> {
        self.batch.map(|wanted| wanted.get().min(MAX_BATCH as u64) as usize)
    }

    pub fn history(&self) -> History {
        if self.history == Some(false) { History::LeftOut } else { History::Sent }
    }
}
