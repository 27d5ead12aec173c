//! What a bot says about its move, for people to read afterwards.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Attempt, Move};
use crate::text::printable;

/// Text that is short and safe to print. A line break is its only control character.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note(Box<str>);

impl Note {
    pub const MAX_CHARS: usize = 2000;

    /// `None` if the text is blank. A note's own text gives the same note, so copying a transcript keeps its bytes.
    pub fn new(text: &str) -> Option<Self> {
        let start: String = text.trim_start().chars().take(Self::MAX_CHARS).collect();
        let lines: Vec<String> = start.lines().map(|line| printable(&line.replace('\t', " "))).collect();
        let kept: String = lines.join("\n").chars().take(Self::MAX_CHARS).collect();
        (!kept.is_empty()).then(|| Self(kept.trim_end().into()))
    }

    /// Reads a `note` field. Earlier releases ignored it whatever it held, so no value is refused.
    pub fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Self>, D::Error> {
        Ok(match Value::deserialize(input)? {
            Value::Null => None,
            Value::String(text) => Self::new(&text),
            other => Self::new(&other.to_string()),
        })
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

impl JsonSchema for Note {
    fn schema_name() -> Cow<'static, str> {
        "Note".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = String::json_schema(generator);
        let description =
            format!("What a bot says about its move. It is cut to {} characters.", Self::MAX_CHARS);
        schema.insert("description".to_owned(), description.into());
        schema
    }
}

/// The move that a player asks for, and what it says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub attempt: Attempt,
    pub note: Option<Note>,
}

impl From<Attempt> for Decision {
    fn from(attempt: Attempt) -> Self {
        Self { attempt, note: None }
    }
}

impl From<Move> for Decision {
    fn from(chosen: Move) -> Self {
        Attempt::from(chosen).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str) -> Option<String> {
        Note::new(text).map(|note| note.text().to_owned())
    }

    #[test]
    fn only_line_breaks_stay_control_characters() {
        assert_eq!(
            kept(" a\tb\r\n\nc\x1b[2J\r\u{9b}\u{202e}è\n").unwrap(),
            "a b\n\nc\\u{1b}[2J\\r\\u{9b}\\u{202e}è"
        );
        assert_eq!(kept(" \n\t"), None);
    }

    #[test]
    fn a_long_note_is_cut_once() {
        assert_eq!(kept(&"è".repeat(2001)).unwrap(), "è".repeat(2000));
        for piece in ["\x1b", "x ", "x\n\n", "x\r\n", "x\r"] {
            let once = kept(&piece.repeat(3000)).unwrap();
            assert!(once.chars().count() <= Note::MAX_CHARS);
            assert_eq!(kept(&once), Some(once));
        }
    }
}
