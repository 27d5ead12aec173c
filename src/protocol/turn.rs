//! The `turn` message as a bot reads it.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;

use super::decode::Cursor;
use crate::game::{
    Action, Boneyard, DekabesRule, Ends, MAX_ACTIONS, Mode, Move, Moves, OpenerRule, PerSeat, PipSet,
    PrivateState, PublicState, RoundHistory, RoundState, Rules, Score, Seat, Side, TeamBlockRule, TiesRule,
    TileSet, Turn,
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
        let by_serde = || serde_json::from_slice::<Self>(line).map_err(|error| json_problem(&error));
        Self::parse_exact(line).unwrap_or_else(|| by_serde()?.into_turn())
    }

    /// Much faster than [`TurnMessage::parse`], but `None` unless the line is spelled exactly as we write it.
    pub fn parse_exact(line: &[u8]) -> Option<Result<Turn<'static>, String>> {
        let mut line = Cursor(line);
        Self::as_we_write_it(&mut line).filter(|_| line.0.trim_ascii().is_empty()).map(Self::into_turn)
    }

    pub(super) fn as_we_write_it(line: &mut Cursor) -> Option<Self> {
        let message = Self {
            id: line.after(r#"{"type":"turn","id":"#)?.number()?,
            mode: line.after(r#","mode":"#)?.name(Mode::ALL, Mode::NAMES)?,
            rules: Rules {
                target: line
                    .after(r#","rules":{"target":"#)?
                    .number()
                    .filter(|it| Rules::TARGETS.contains(it))?,
                opener: line.after(r#","opener":"#)?.name(OpenerRule::ALL, OpenerRule::NAMES)?,
                dekabes: line.after(r#","dekabes":"#)?.name(DekabesRule::ALL, DekabesRule::NAMES)?,
                team_block: line
                    .after(r#","team_block":"#)?
                    .name(TeamBlockRule::ALL, TeamBlockRule::NAMES)?,
                ties: line.after(r#","ties":"#)?.name(TiesRule::ALL, TiesRule::NAMES)?,
                max_rounds: line
                    .after(r#","max_rounds":"#)?
                    .number()
                    .filter(|it| Rules::MAX_ROUNDS.contains(it))?,
            },
            game: line.after(r#"},"game":"#)?.number()?,
            round: line.after(r#","round":"#)?.number()?,
            seat: line.after(r#","seat":"#)?.seat()?,
            side: Side::new(line.after(r#","side":"#)?.number()?)?,
            forfeited: line.after(r#","forfeited":"#)?.list(4, Cursor::seat)?,
            hand: line.after(r#","hand":"#)?.list(28, Cursor::tile)?,
            ends: match line.after(r#","ends":"#)?.after("null") {
                Some(_) => None,
                None => Some([line.after("[")?.pip()?, line.after(",")?.pip()?])
                    .filter(|_| line.after("]").is_some())
                    .map(Some)?,
            },
            legal: line.after(r#","legal":"#)?.list(28, |line| line.after("{")?.rest_of_move())?,
            history: line.after(r#","history":"#)?.list(MAX_ACTIONS, Cursor::action)?,
            hand_sizes: line.after(r#","hand_sizes":"#)?.list(4, Cursor::number)?,
            lacks: line.after(r#","lacks":"#)?.list(4, |line| line.list(7, Cursor::pip))?,
            boneyard: line.after(r#","boneyard":"#)?.number()?,
            streaks: line.after(r#","streaks":"#)?.list(4, Cursor::number)?,
            stake: line.after(r#","stake":"#)?.number()?,
            time_ms: line.after(r#","time_ms":"#)?.number()?,
            seed: line.after(r#","seed":"#)?.number()?,
        };
        line.after("}").map(|_| message)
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
        demands.iter().find(|(is_met, _)| !is_met).map_or(Ok(()), |(_, demand)| Err((*demand).to_owned()))
    }

    pub(super) fn into_turn(mut self) -> Result<Turn<'static>, String> {
        self.check()?;
        let Self { id, mode, rules, game, round, seat, hand, ends, hand_sizes, boneyard, .. } = self;
        let mut drawn = Boneyard::new();
        for action in &mut self.history {
            if let Action::Draw { seat: drawer, tile } = action
                && let Some(tile) = tile.take().filter(|_| *drawer == seat)
            {
                drawn.try_push(tile);
            }
        }
        let mut score = Score { stake: self.stake, streaks: self.streaks, forfeited: [false; 4] };
        for &seat in &self.forfeited {
            score.forfeited[mode.side_of(seat).index()] = true;
        }
        let state = RoundState::new(ends, hand_sizes.into_inner(), self.lacks.into_inner(), boneyard);
        let history = RoundHistory { actions: self.history, state };
        let legal = self.legal.into_iter().collect();
        Ok(Turn {
            public: Cow::Owned(PublicState { mode, rules, game, round, score, history }),
            own: PrivateState { seat, hand, drawn, legal, id, time_ms: self.time_ms, seed: self.seed },
        })
    }
}
