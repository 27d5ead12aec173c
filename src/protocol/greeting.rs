//! `hello` and `ready`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
}

impl Ready {
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let message: serde_json::Value = super::parse_object(line)?;
        if message["type"] != "ready" {
            return Err(r#"its "type" is not "ready""#.to_owned());
        }
        let mut ready: Self = super::parse_object(line)?;
        ready.name = ready.name.map(|name| shortened(name.trim(), MAX_NAME_CHARS)).filter(|n| !n.is_empty());
        Ok(ready)
    }
}
