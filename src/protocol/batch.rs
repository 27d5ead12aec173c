//! `turns` and its answer: turns of several games at once.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::encode::{History, write_list, write_turn_object};
use super::reply::{Answer, quote_reply, write_reply_object};
use super::{Reply, TurnMessage};
use crate::game::{Fault, Reason, Turn};
use crate::text::{count, json_problem};

/// The most turns in a batch. No turn takes 4 KiB, so a batch is a line of less than 1 MiB.
pub const MAX_BATCH: usize = 256;

/// Turns of different games, for a bot that asked for batches.
#[derive(Deserialize, JsonSchema)]
pub struct TurnsMessage {
    turns: Vec<TurnMessage>,
}

/// The answer to `turns`.
#[derive(Deserialize, JsonSchema)]
pub struct MovesMessage<'a> {
    /// A reply for each turn, in order.
    #[serde(borrow)]
    #[schemars(with = "Vec<Reply>")]
    moves: Vec<&'a RawValue>,
}

pub fn write_turns(out: &mut Vec<u8>, turns: &[Turn], history: History) {
    out.extend_from_slice(br#"{"type":"turns","turns":"#);
    write_list(out, turns, |out, turn| write_turn_object(out, turn, history));
    out.extend_from_slice(b"}\n");
}

pub fn write_moves(out: &mut Vec<u8>, turns: &[Turn], answers: &[Answer]) {
    out.extend_from_slice(br#"{"moves":"#);
    write_list(out, turns.iter().zip(answers), |out, (turn, answer)| {
        write_reply_object(out, turn.own.id, answer)
    });
    out.extend_from_slice(b"}\n");
}

impl TurnsMessage {
    pub fn parse(line: &[u8]) -> Result<Vec<Turn<'static>>, String> {
        let message: Self = serde_json::from_slice(line).map_err(|error| json_problem(&error))?;
        message.turns.into_iter().map(TurnMessage::into_turn).collect()
    }
}

impl MovesMessage<'_> {
    /// What `line` asks for, as the answer to `turns`. The outer fault is that of a line with no entry for each.
    pub fn parse(line: &[u8], turns: &[Turn]) -> Result<Vec<Answer>, Fault> {
        let bad =
            |problem: &str| Fault::new(Reason::BadReply, format_args!("{problem}: {}", quote_reply(line)));
        let message = serde_json::from_slice(line).ok().filter(|_| line.starts_with(b"{"));
        let MovesMessage { moves } =
            message.ok_or_else(|| bad(r#"the answer to `turns` must be {"moves":[...]}"#))?;
        if moves.len() != turns.len() {
            return Err(bad(&format!("{} for {}", count(moves.len(), "move"), count(turns.len(), "turn"))));
        }
        Ok(moves.iter().zip(turns).map(|(entry, turn)| Reply::parse(entry.get().as_bytes(), turn)).collect())
    }
}
