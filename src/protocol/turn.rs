//! The `turn` message as a bot reads it.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::game::{
    Action, Boneyard, Ends, MAX_ACTIONS, Mode, Move, Moves, PerSeat, PipSet, PrivateState, PublicAction,
    PublicState, RoundHistory, RoundState, Rules, Score, Seat, Side, TileSet, Turn,
};
use crate::text::json_problem;

/// The seat must play. The message is complete in itself.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct TurnMessage {
    /// This seat's plays in this game, from 1.
    id: u32,
    mode: Mode,
    rules: Rules,
    game: u64,
    round: u32,
    seat: Seat,
    side: Side,
    /// Seats that have forfeited.
    forfeited: Vec<Seat>,
    hand: TileSet,
    /// `[left, right]`, or null before the opening.
    ends: Ends,
    /// Any entry is a valid reply as it stands.
    legal: Vec<Move>,
    /// This round, as this seat saw it. Absent if the bot's `ready` had `"history":false`.
    #[schemars(with = "Vec<Action>", default)]
    history: tinyvec::ArrayVec<[Action; MAX_ACTIONS]>,
    #[schemars(with = "Vec<u8>")]
    hand_sizes: PerSeat<u8>,
    /// Per seat: the numbers that it provably does not hold.
    #[schemars(with = "Vec<PipSet>")]
    lacks: PerSeat<PipSet>,
    /// How many tiles can still be drawn.
    boneyard: u8,
    /// Per side.
    #[schemars(with = "Vec<u32>")]
    streaks: PerSeat<u32>,
    stake: u32,
    /// The milliseconds that this move may take.
    time_ms: u32,
    /// For the bot's own randomness.
    seed: u32,
}

impl TurnMessage {
    pub fn parse(line: &[u8]) -> Result<Turn<'static>, String> {
        serde_json::from_slice::<Self>(line).map_err(|error| json_problem(&error))?.into_turn()
    }

    /// Turns are also typed by hand, so this refuses any that could make a strategy panic.
    fn check(&self) -> Result<(), String> {
        let mode = self.mode;
        for seat in self.history.iter().map(|action| action.seat()).chain([self.seat]) {
            mode.seat(seat.index())?;
        }
        let possible = self.ends.map_or(Moves::opening(TileSet::ALL), Moves::fitting).within(self.hand);
        let demands = [
            (self.side == mode.side_of(self.seat), "`side` must be the seat's side"),
            (!self.legal.is_empty(), "`legal` must have a move"),
            (self.legal.iter().all(|&it| possible.contains(it)), "`legal` must fit `hand` and `ends`"),
            (self.hand_sizes.len() == mode.seat_count(), "`hand_sizes` must have an entry per seat"),
            (self.hand_sizes.iter().all(|size| (1..=21).contains(size)), "`hand_sizes` must be 1 to 21"),
            (self.lacks.len() == mode.seat_count(), "`lacks` must have an entry per seat"),
            (self.streaks.len() == mode.side_count(), "`streaks` must have an entry per side"),
            (self.streaks.iter().all(|&it| it < self.rules.target), "`streaks` must be below the target"),
            (usize::from(self.boneyard) <= mode.boneyard_size(), "`boneyard` must fit the mode"),
            ((1..=1_000_000).contains(&self.stake), "`stake` must be 1 to 1000000"),
        ];
        match demands.into_iter().find(|(is_met, _)| !is_met) {
            Some((_, demand)) => Err(demand.to_owned()),
            None => Ok(()),
        }
    }

    pub(super) fn into_turn(self) -> Result<Turn<'static>, String> {
        self.check()?;
        let Self { id, mode, rules, game, round, seat, hand, ends, hand_sizes, boneyard, .. } = self;
        let mut drawn = Boneyard::new();
        for action in self.history {
            if let Action::Draw { seat: drawer, tile: Some(tile) } = action
                && drawer == seat
            {
                drawn.try_push(tile);
            }
        }
        let mut score = Score { stake: self.stake, streaks: self.streaks, forfeited: [false; 4] };
        for &seat in &self.forfeited {
            score.forfeited[mode.side_of(seat).index()] = true;
        }
        let state = RoundState::new(ends, hand_sizes.into_inner(), self.lacks.into_inner(), boneyard);
        let history = RoundHistory { steps: self.history.into_iter().map(PublicAction::of).collect(), state };
        let legal = self.legal.into_iter().collect();
        Ok(Turn {
            public: Cow::Owned(PublicState { mode, rules, game, round, score, history }),
            own: PrivateState { seat, hand, drawn, legal, id, time_ms: self.time_ms, seed: self.seed },
        })
    }
}
