//! Events with the secrets removed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{
    Action, End, Event, GameEnd, Mode, Note, PerSeat, Reason, RoundEnd, Rules, Seat, Tile, TileSet,
};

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
    /// `event` as `seat` sees it.
    pub fn of(event: &Event, seat: Seat) -> Self {
        Viewer::Seat(seat).seat_event(event)
    }

    pub fn action(&self) -> Option<Action> {
        match *self {
            Self::Play { seat, tile, end } => Some(Action::Play { seat, tile, end }),
            Self::Draw { seat, tile } => Some(Action::Draw { seat, tile }),
            Self::Pass { seat } => Some(Action::Pass { seat }),
            _ => None,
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

/// Whose knowledge is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// What this seat knows.
    Seat(Seat),
    /// Only what the whole table sees.
    Spectator,
    /// Everything.
    Referee,
}

/// All that a [`Viewer`] may know of an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventView<'a> {
    /// A viewer without a seat gets seat 0's form of the event.
    pub event: SeatEvent,
    /// At a deal, each seat's hand, or `None` where it is hidden. Empty for other events.
    pub dealt: PerSeat<Option<TileSet>>,
    /// What caused a forfeit. It can name tiles, so only the referee sees it.
    pub forfeit_detail: Option<&'a str>,
    /// A play's note. It can name tiles, so no other seat sees it.
    pub note: Option<&'a Note>,
}

impl Viewer {
    pub fn seat(self) -> Option<Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }

    pub fn view(self, event: &Event) -> EventView<'_> {
        let dealt = match event {
            Event::RoundStart(start) => (start.hands.iter().enumerate())
                .map(|(holder, &hand)| self.reveal(Seat::new(holder)?, hand))
                .collect(),
            _ => PerSeat::new(),
        };
        let forfeit_detail = match event {
            Event::Forfeit { detail, .. } if self == Self::Referee => Some(detail.as_str()),
            _ => None,
        };
        let note = match event {
            Event::Play { seat, note: Some(note), .. } => self.reveal(*seat, note),
            _ => None,
        };
        EventView { event: self.seat_event(event), dealt, forfeit_detail, note }
    }

    /// The `secret` of `holder`, if this viewer may see it.
    fn reveal<T>(self, holder: Seat, secret: T) -> Option<T> {
        (self == Self::Referee || self == Self::Seat(holder)).then_some(secret)
    }

    fn seat_event(self, event: &Event) -> SeatEvent {
        let own_seat = self.seat().unwrap_or_default();
        match *event {
            Event::GameStart(ref start) => SeatEvent::GameStart {
                format: start.format,
                game: start.game,
                set: start.set,
                mode: start.mode,
                rules: start.rules,
                players: start.players.clone(),
                seat: own_seat,
            },
            Event::RoundStart(start) => SeatEvent::RoundStart {
                round: start.round,
                stake: start.stake,
                opener: start.opener,
                hand: self.reveal(own_seat, start.hands[own_seat.index()]).unwrap_or_default(),
            },
            Event::Play { seat, tile, end, .. } => SeatEvent::Play { seat, tile, end },
            Event::Draw { seat, tile } => SeatEvent::Draw { seat, tile: self.reveal(seat, tile) },
            Event::Pass { seat } => SeatEvent::Pass { seat },
            Event::Forfeit { seat, reason, .. } => SeatEvent::Forfeit { seat, reason },
            Event::RoundEnd(end) => SeatEvent::RoundEnd(end),
            Event::GameEnd(end) => SeatEvent::GameEnd(end),
        }
    }
}
