//! A bot's answer to a turn.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::decode::Cursor;
use super::encode::{write_move_fields, write_number};
use super::object::{Object, parse_object};
use crate::game::{Attempt, Decision, End, Fault, Illegal, Move, Note, Reason, Turn, TypedTile};
use crate::text::{closest, excerpt, shortened};

/// The move that a player attempts, or the fault that it made in its place.
pub type Answer = Result<Decision, Fault>;

/// A move, or with a `type` of `resign` or `error`, the end of this bot's game.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("anyOf" = [
    {"required": ["tile"]},
    {"required": ["type"], "properties": {"type": {"enum": ["resign", "error"]}}}
]))]
pub struct Reply {
    #[serde(rename = "type")]
    kind: Option<String>,
    /// If present, it must be the turn's `id`.
    id: Option<u64>,
    tile: Option<TypedTile>,
    /// It may be left out when the tile is in `legal` once, or is the last of the hand.
    end: Option<End>,
    /// It is kept in the transcript, and sent to no seat.
    #[serde(default, deserialize_with = "Note::read")]
    note: Option<Note>,
    /// With `error`: what went wrong.
    detail: Option<serde_json::Value>,
}

/// What the fields of a [`Reply`] must be.
const FIELDS: [(&str, &str); 4] = [
    ("type", r#"a string, like "resign""#),
    ("id", "the turn's id, a whole number"),
    ("tile", r#"two whole numbers from 0 to 6, like [6,3] or "6-3""#),
    ("end", r#""left" or "right""#),
];

/// The usual reply. It has no field to skip, so it needs no guard against deep nesting.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlainMove {
    id: Option<u64>,
    tile: TypedTile,
    end: Option<End>,
}

impl Reply {
    /// What `line` asks for, as the answer to `turn`.
    pub fn parse(line: &[u8], turn: &Turn) -> Answer {
        if let Some(chosen) = as_we_write_it(line, turn.own.id) {
            return Ok(chosen.into());
        }
        let bad =
            |problem: &str| Fault::new(Reason::BadReply, format_args!("{problem}: {}", quote_reply(line)));
        let reply = match serde_json::from_slice(line) {
            Ok(PlainMove { id, tile, end }) if line.starts_with(b"{") => {
                Self { kind: None, id, tile: Some(tile), end, note: None, detail: None }
            }
            _ => parse_object(line).map_err(|error| bad(&error.expecting(&FIELDS).to_string()))?,
        };
        if let Some(id) = reply.id.filter(|&id| id != u64::from(turn.own.id)) {
            return Err(bad(&format!("this answers turn {id}, but turn {} is due", turn.own.id)));
        }
        match (reply.kind.as_deref(), reply.tile) {
            (Some("resign"), _) => Err(Fault::resigned()),
            (Some("error"), _) => Err(match reply.detail {
                Some(serde_json::Value::String(detail)) => Fault::new(Reason::ScriptError, detail),
                Some(other) => Fault::new(Reason::ScriptError, other),
                None => Fault::new(Reason::ScriptError, "the bot reported an error"),
            }),
            (Some("pass"), _) => Err(Fault::illegal(Illegal::Pass, turn.legal())),
            (Some("draw"), _) => Err(Fault::illegal(Illegal::Draw, turn.legal())),
            (_, Some(TypedTile(tile))) => {
                let attempt = Attempt { tile, end: reply.end };
                if let Err(Illegal::WhichEnd(_)) = turn.judge(attempt)
                    && let Some(hint) = misplaced::<End>("end", line)
                {
                    return Err(bad(&format!("no \"end\", which {tile} needs ({hint})")));
                }
                Ok(Decision { attempt, note: reply.note })
            }
            (kind, None) => {
                let meant = kind.and_then(|kind| closest(kind, ["resign", "error"]));
                let hint = meant.map(|meant| format!("did you mean the \"type\" \"{meant}\"?"));
                Err(bad(&match hint.or_else(|| misplaced::<TypedTile>("tile", line)) {
                    Some(hint) => format!("no \"tile\" ({hint})"),
                    None => "no \"tile\"".to_owned(),
                }))
            }
        }
    }
}

/// The start of a bot's `output`, for a forfeit's detail. That may be published, so it stops short of any note.
pub fn quote_reply(output: &[u8]) -> String {
    excerpt(&without_note(output))
}

/// Up to the key of any note, in JSON or as Python prints a dict.
pub fn without_note(text: &[u8]) -> Vec<u8> {
    const KEYS: [&[u8]; 2] = [b"\"note\"", b"'note'"];
    let length = KEYS[0].len();
    match text.windows(length).position(|word| KEYS.iter().any(|key| key.eq_ignore_ascii_case(word))) {
        Some(start) => [&text[..start + length], b"..."].concat(),
        None => text.to_vec(),
    }
}

/// The move, if the line is spelled exactly as we write it, with this `id` or with none.
#[inline]
fn as_we_write_it(line: &[u8], id: u32) -> Option<Move> {
    let mut line = Cursor(line);
    line.after("{")?;
    if line.after(r#""id":"#).is_some() {
        line.number().filter(|&given: &u32| given == id)?;
        line.after(",")?;
    }
    line.rest_of_move().filter(|_| line.0.is_empty())
}

/// Where a reply that lacks `field`, whose value is a `T`, seems to have put it.
fn misplaced<T: DeserializeOwned>(field: &str, line: &[u8]) -> Option<String> {
    let reply: Object = parse_object(line).ok()?;
    let mut unknown = reply.iter().filter(|(key, _)| FIELDS.iter().all(|(known, _)| known != key));
    unknown.find_map(|(key, value)| {
        let shown = shortened(key, 40);
        if value.get(field).is_some() {
            return Some(format!("it belongs at the top level, not inside \"{shown}\""));
        }
        let is_meant = closest(key, [field]).is_some() || T::deserialize(value).is_ok();
        is_meant.then(|| format!("write \"{field}\", not \"{shown}\""))
    })
}

/// Writes the line that [`Reply::parse`] reads back as `answer`.
pub fn write_reply(out: &mut Vec<u8>, id: u32, answer: &Answer) {
    write_reply_object(out, id, answer);
    out.push(b'\n');
}

pub(super) fn write_reply_object(out: &mut Vec<u8>, id: u32, answer: &Answer) {
    let unusual = match answer {
        &Ok(Decision { attempt: Attempt { tile, end: Some(end) }, note: None }) => {
            out.extend_from_slice(b"{\"id\":");
            write_number(out, id);
            out.push(b',');
            write_move_fields(out, Move { tile, end });
            return out.push(b'}');
        }
        Ok(Decision { attempt: Attempt { tile, end }, note }) => {
            let mut reply = json!({"id": id, "tile": tile});
            if let Some(end) = end {
                reply["end"] = json!(end);
            }
            if let Some(note) = note {
                reply["note"] = json!(note);
            }
            reply
        }
        Err(Fault { reason: Reason::Resigned, .. }) => json!({"type": "resign", "id": id}),
        Err(Fault { detail, .. }) => json!({"type": "error", "id": id, "detail": detail}),
    };
    out.extend_from_slice(unusual.to_string().as_bytes());
}
