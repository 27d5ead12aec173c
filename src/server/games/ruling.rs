//! What a client's reply to a turn leads to.

use serde_json::Value;

use crate::game::{Attempt, Fault, Reason, Turn};
use crate::protocol::Reply;
use crate::protocol::lobby::BotFailure;

pub enum Ruling {
    /// The move is legal.
    Play(Attempt),
    Forfeit(Fault),
    /// A person made a mistake, and may try again.
    Reject {
        detail: String,
    },
    /// It answers an earlier turn. A client that has reconnected cannot know whether its last answer arrived.
    Ignore,
}

pub fn rule_on(reply: &[u8], turn: &Turn, is_person: bool) -> Ruling {
    let id = serde_json::from_slice::<Value>(reply).ok().and_then(|reply| reply["id"].as_u64());
    if id.is_some_and(|id| id < turn.own.id.into()) {
        return Ruling::Ignore;
    }
    let if_legal =
        |attempt| turn.judge(attempt).map(|_| attempt).map_err(|rule| Fault::illegal(rule, turn.legal()));
    match Reply::parse(reply, turn).and_then(if_legal) {
        Ok(attempt) => Ruling::Play(attempt),
        Err(Fault { reason: Reason::IllegalMove | Reason::BadReply, detail }) if is_person => {
            Ruling::Reject { detail }
        }
        // An `error` reply may say how the client's own bot failed.
        Err(Fault { reason: reason @ Reason::ScriptError, detail }) => {
            let reason = serde_json::from_slice(reply).map_or(reason, |failure: BotFailure| failure.reason);
            Ruling::Forfeit(Fault { reason, detail })
        }
        Err(fault) => Ruling::Forfeit(fault),
    }
}
