//! What players say to each other at an online table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::named_enum;

pub const MAX_CHAT_CHARS: usize = 200;

named_enum! {
    /// Each reader sees it in their own language.
    pub enum Phrase as "phrase" {
        Hello = "hello",
        GoodLuck = "good_luck",
        WellPlayed = "well_played",
        Oops = "oops",
        Thanks = "thanks",
        GoodGame = "good_game",
    }
}

/// It has one of the two fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Speech {
    /// Only at a private table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The name of a set phrase. A later release may add some.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
}
