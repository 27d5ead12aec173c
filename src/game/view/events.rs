//! Events with the secrets removed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{End, Event, GameEnd, Mode, Reason, RoundEnd, Rules, Seat, Tile, TileSet};

/// An event as one seat is told of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SeatEvent {
    GameStart {
        format: u32,
        game: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        set: Option<u64>,
        mode: Mode,
        rules: Rules,
        players: Vec<String>,
        seat: Seat,
    },
    RoundStart {
        round: u32,
        stake: u32,
        opener: Seat,
        hand: TileSet,
    },
    Play {
        seat: Seat,
        tile: Tile,
        end: End,
    },
    Draw {
        seat: Seat,
        /// Only for the seat that drew.
        #[serde(skip_serializing_if = "Option::is_none")]
        tile: Option<Tile>,
    },
    Pass {
        seat: Seat,
    },
    Forfeit {
        seat: Seat,
        reason: Reason,
    },
    RoundEnd(RoundEnd),
    GameEnd(GameEnd),
}

impl SeatEvent {
    /// `event` as `viewer` sees it.
    pub fn of(event: &Event, viewer: Seat) -> Self {
        match *event {
            Event::GameStart(ref start) => Self::GameStart {
                format: start.format,
                game: start.game,
                set: start.set,
                mode: start.mode,
                rules: start.rules,
                players: start.players.clone(),
                seat: viewer,
            },
            Event::RoundStart(start) => Self::RoundStart {
                round: start.round,
                stake: start.stake,
                opener: start.opener,
                hand: start.hands[viewer.index()],
            },
            Event::Play { seat, tile, end } => Self::Play { seat, tile, end },
            Event::Draw { seat, tile } => Self::Draw { seat, tile: (seat == viewer).then_some(tile) },
            Event::Pass { seat } => Self::Pass { seat },
            Event::Forfeit { seat, reason, .. } => Self::Forfeit { seat, reason },
            Event::RoundEnd(end) => Self::RoundEnd(end),
            Event::GameEnd(end) => Self::GameEnd(end),
        }
    }

    /// The same event with each player named for its seat.
    pub fn without_names(mut self) -> Self {
        if let Self::GameStart { players, .. } = &mut self {
            *players = (0..players.len()).map(|seat| format!("seat{seat}")).collect();
        }
        self
    }
}
