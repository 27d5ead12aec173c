//! What a client's reply to a turn leads to.

use serde_json::Value;

use crate::game::{Attempt, Fault, Reason, Turn};
use crate::protocol::{Reply, parse_object};
use crate::table::lobby::BotFailure;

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
    let id = parse_object::<Value>(reply).ok().and_then(|reply| reply["id"].as_u64());
    if id.is_some_and(|id| id < turn.own.id.into()) {
        return Ruling::Ignore;
    }
    match turn.judge_answer(Reply::parse(reply, turn)) {
        Ok(chosen) => Ruling::Play(chosen.into()),
        Err(Fault { reason: Reason::IllegalMove | Reason::BadReply, detail }) if is_person => {
            Ruling::Reject { detail }
        }
        // An `error` reply may say how the client's own bot failed.
        Err(Fault { reason: reason @ Reason::ScriptError, detail }) => {
            let reason = parse_object(reply).map_or(reason, |failure: BotFailure| failure.reason);
            Ruling::Forfeit(Fault { reason, detail })
        }
        Err(fault) => Ruling::Forfeit(fault),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, GameRng, Mode, RngKey, Rules};

    #[test]
    fn an_id_may_be_written_as_a_float() {
        let mut game = Game::new(Mode::Draw, Rules::default(), 1);
        game.advance(&mut GameRng::new(RngKey([0; 32]), 0, 0, None), |_| {});
        let rule = |reply: &str| rule_on(reply.as_bytes(), &Turn::of(&game, 1000), false);
        assert!(matches!(rule(r#"{"id":0.0,"tile":[6,6]}"#), Ruling::Ignore));
        let failure = rule(r#"{"type":"error","id":1.0,"reason":"timeout","detail":""}"#);
        assert!(matches!(failure, Ruling::Forfeit(Fault { reason: Reason::Timeout, .. })));
    }
}
