//! What one seat may know. This is the only place where secrets are removed.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::event::{Event, Reason};
use crate::rules::{
    Action, Attempt, Boneyard, End, Game, GameEnd, Illegal, Mode, Move, Moves, Pip, PipSet, Public, RoundEnd,
    Rules, Seat, Side, Tile, TileSet,
};

/// The part of a turn that is for this seat alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Own {
    pub seat: Seat,
    pub hand: TileSet,
    /// The tiles that it drew this round, in order.
    pub drawn: Boneyard,
    pub legal: Moves,
    pub id: u32,
    pub time_ms: u32,
    pub seed: u32,
}

/// All that a seat knows when it must play. It has no path to a hidden tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn<'a> {
    pub(crate) public: Cow<'a, Public>,
    pub(crate) own: Own,
}

impl<'a> Turn<'a> {
    /// The turn of the seat to move.
    #[inline(always)]
    pub(crate) fn of(game: &'a Game, time_ms: u32, seed: u32) -> Self {
        let seat = game.to_move();
        let own = Own {
            seat,
            hand: game.hand(seat),
            drawn: *game.drawn(seat),
            legal: game.legal(),
            id: game.plays(seat) + 1,
            time_ms,
            seed,
        };
        Self { public: Cow::Borrowed(game.public()), own }
    }

    pub(crate) fn to_owned(&self) -> Turn<'static> {
        Turn { public: Cow::Owned(*self.public), own: self.own }
    }

    /// The kind of table.
    pub fn mode(&self) -> Mode {
        self.public.mode
    }

    /// The house rules.
    pub fn rules(&self) -> &Rules {
        &self.public.rules
    }

    /// The game's number in its run, from 1.
    pub fn game(&self) -> u64 {
        self.public.game
    }

    /// The round's number in its game, from 1.
    pub fn round(&self) -> u32 {
        self.public.round
    }

    /// The seat that must play.
    pub fn seat(&self) -> Seat {
        self.own.seat
    }

    /// The side that it plays for.
    pub fn side(&self) -> Side {
        self.mode().side_of(self.seat())
    }

    /// Its tiles.
    pub fn hand(&self) -> TileSet {
        self.own.hand
    }

    /// The open numbers, `[left, right]`; `None` before the opening.
    pub fn ends(&self) -> Option<[Pip; 2]> {
        self.public.trail.ends
    }

    /// The moves to choose from. There is at least one.
    pub fn legal(&self) -> Moves {
        self.own.legal
    }

    /// This round's plays, draws and passes, as this seat saw them.
    pub fn history(&self) -> impl Iterator<Item = Action> {
        let mut drawn = self.own.drawn.iter().copied();
        self.public.trail.history.iter().map(move |&action| match action {
            Action::Draw { seat, .. } if seat == self.seat() => Action::Draw { seat, tile: drawn.next() },
            _ => action,
        })
    }

    /// How many tiles `seat` holds.
    pub fn hand_size(&self, seat: Seat) -> usize {
        self.public.trail.hand_sizes.get(seat.index()).copied().unwrap_or(0).into()
    }

    /// The numbers that `seat` provably does not hold.
    pub fn lacks(&self, seat: Seat) -> PipSet {
        let lacks = self.public.trail.lacks[seat.index()];
        if seat != self.seat() || self.own.drawn.is_empty() {
            return lacks;
        }
        // The tile that this seat has just drawn, and is about to play, is still in its hand.
        lacks.iter().filter(|&pip| (self.hand() & TileSet::carrying(pip)).is_empty()).collect()
    }

    /// How many tiles can still be drawn.
    pub fn boneyard(&self) -> usize {
        self.public.trail.boneyard.into()
    }

    /// The streak of `side`.
    pub fn streak(&self, side: Side) -> u32 {
        self.public.score.streaks.get(side.index()).copied().unwrap_or(0)
    }

    /// What this round is worth before any dekabès.
    pub fn stake(&self) -> u32 {
        self.public.score.stake
    }

    /// Whether `seat` has forfeited, so that the referee plays its first legal move.
    pub fn has_forfeited(&self, seat: Seat) -> bool {
        self.public.score.forfeited[self.mode().side_of(seat).index()]
    }

    /// The milliseconds that this move may take.
    pub fn time_ms(&self) -> u32 {
        self.own.time_ms
    }

    /// A number for the bot's own randomness. Using it keeps seeded games repeatable.
    pub fn seed(&self) -> u32 {
        self.own.seed
    }

    /// Rules on an attempt as the referee will.
    pub(crate) fn judge(&self, attempt: Attempt) -> Result<Move, Illegal> {
        self.legal().judge(attempt, self.hand(), self.ends())
    }
}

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
