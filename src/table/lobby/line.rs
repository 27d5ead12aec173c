//! Any line from a server.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::notice::Notice;
use crate::game::{Event, Mode, Rules, Seat, SeatEvent, TileSet, Turn, Viewer};
use crate::protocol::{TurnMessage, write_line};

pub enum ServerMessage {
    Turn(Box<Turn<'static>>),
    Event(SeatEvent),
    Notice(Notice),
}

#[derive(Debug, thiserror::Error)]
#[error("the server sent a bad turn: {0}")]
pub struct BadTurn(String);

impl ServerMessage {
    /// A line that this release does not understand is [`Notice::Other`], unless it is a turn, which needs an answer.
    pub fn parse(line: &[u8]) -> Result<Self, BadTurn> {
        let message: Value = serde_json::from_slice(line).unwrap_or_default();
        if message["type"] == "turn" {
            let turn = TurnMessage::parse(line).map_err(|problem| BadTurn(problem.to_string()))?;
            return Ok(Self::Turn(Box::new(turn)));
        }
        let seatless = |_| SeatlessEvent::deserialize(&message).map(SeatEvent::from);
        Ok(match SeatEvent::deserialize(&message).or_else(seatless) {
            Ok(event) => Self::Event(event),
            Err(_) => Self::Notice(Notice::deserialize(message).unwrap_or(Notice::Other)),
        })
    }
}

/// The two events that differ for a watcher, who has no seat and no hand.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SeatlessEvent {
    GameStart { format: u32, game: u64, mode: Mode, rules: Rules, players: Vec<String> },
    RoundStart { round: u32, stake: u32, opener: Seat },
}

impl SeatlessEvent {
    /// What a watcher is sent of any event.
    pub fn line_for(event: &Event) -> Vec<u8> {
        match Viewer::Spectator.view(event).event {
            SeatEvent::GameStart { format, game, mode, rules, players, .. } => {
                to_line(&Self::GameStart { format, game, mode, rules, players })
            }
            SeatEvent::RoundStart { round, stake, opener, .. } => {
                to_line(&Self::RoundStart { round, stake, opener })
            }
            other => to_line(&other),
        }
    }
}

/// A watcher looks on from the first seat.
impl From<SeatlessEvent> for SeatEvent {
    fn from(event: SeatlessEvent) -> Self {
        match event {
            SeatlessEvent::GameStart { format, game, mode, rules, players } => {
                Self::GameStart { format, game, set: None, mode, rules, players, seat: Seat::default() }
            }
            SeatlessEvent::RoundStart { round, stake, opener } => {
                Self::RoundStart { round, stake, opener, hand: TileSet::EMPTY }
            }
        }
    }
}

pub fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::new();
    write_line(&mut line, message);
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::lobby::RefusalCode;

    #[test]
    fn an_error_parses_whether_or_not_its_code_is_known() {
        for (name, code) in
            [("in_game", RefusalCode::InGame), ("new", RefusalCode::Unknown("new".to_owned()))]
        {
            let line = format!(r#"{{"detail":"","code":"{name}","type":"error"}}"#);
            let parsed = ServerMessage::parse(line.as_bytes());
            assert!(matches!(parsed, Ok(ServerMessage::Notice(Notice::Error(it))) if it.code == code));
        }
    }
}
