//! What a seat knows when it must play.

use std::borrow::Cow;

use crate::game::{
    Action, Attempt, Boneyard, Fault, Game, Illegal, Mode, Move, Moves, Pip, PipSet, PublicState, Rules,
    Seat, Side, TileSet,
};

/// The part of a turn that is for this seat alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrivateState {
    pub seat: Seat,
    pub hand: TileSet,
    /// The tiles that it drew this round, in order.
    pub drawn: Boneyard,
    pub legal: Moves,
    /// This seat's plays in this game, counting this one.
    pub id: u32,
    pub time_ms: u32,
    pub seed: u32,
}

/// All that a seat knows when it must play. It holds no hidden tile, and no reference to one.
///
/// [`run_bot`](crate::run_bot) passes one to the bot for each move, and [`Turn::from_position`] makes one for a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn<'a> {
    pub(crate) public: Cow<'a, PublicState>,
    pub(crate) own: PrivateState,
}

impl<'a> Turn<'a> {
    /// The turn of the seat to move.
    #[inline(always)]
    pub(crate) fn of(game: &'a Game, time_ms: u32) -> Self {
        let seat = game.to_move();
        let own = PrivateState {
            seat,
            hand: game.hand(seat),
            drawn: *game.drawn(seat),
            legal: game.legal(),
            id: game.plays(seat) + 1,
            time_ms,
            seed: game.turn_seed(),
        };
        Self { public: Cow::Borrowed(game.public()), own }
    }

    /// What `seat` knows at any moment of a round. Unless it is to move, it has no legal move.
    #[cfg(feature = "python")]
    pub(crate) fn seen_by(game: &'a Game, seat: Seat) -> Self {
        if game.next_step() == crate::game::NextStep::Play(seat) {
            return Self::of(game, 0);
        }
        let (hand, drawn, id) = (game.hand(seat), *game.drawn(seat), game.plays(seat) + 1);
        let own = PrivateState { seat, hand, drawn, legal: Moves::default(), id, time_ms: 0, seed: 0 };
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

    /// The side that this seat plays for.
    pub fn side(&self) -> Side {
        self.mode().side_of(self.seat())
    }

    /// The tiles that this seat holds.
    pub fn hand(&self) -> TileSet {
        self.own.hand
    }

    /// The open numbers, `[left, right]`; `None` before the opening.
    pub fn ends(&self) -> Option<[Pip; 2]> {
        self.public.history.state.ends
    }

    /// The moves to choose from. There is at least one.
    pub fn legal(&self) -> Moves {
        self.own.legal
    }

    /// This round's plays, draws and passes, as this seat saw them.
    pub fn history(&self) -> impl Iterator<Item = Action> {
        let mut drawn = self.own.drawn.iter().copied();
        self.public.history.actions.iter().map(move |&action| match action {
            Action::Draw { seat, .. } if seat == self.seat() => Action::Draw { seat, tile: drawn.next() },
            _ => action,
        })
    }

    /// How many tiles `seat` holds.
    pub fn hand_size(&self, seat: Seat) -> usize {
        self.public.history.state.hand_sizes[seat.index()].into()
    }

    /// The numbers that `seat` provably does not hold.
    pub fn lacks(&self, seat: Seat) -> PipSet {
        let lacks = self.public.history.state.lacks[seat.index()];
        if seat != self.seat() || self.own.drawn.is_empty() {
            return lacks;
        }
        // The tile that this seat has just drawn, and is about to play, is still in its hand.
        lacks.iter().filter(|&pip| (self.hand() & TileSet::carrying(pip)).is_empty()).collect()
    }

    /// How many tiles can still be drawn.
    pub fn boneyard(&self) -> usize {
        self.public.history.state.boneyard.into()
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

    /// Checks an attempt as the referee will.
    pub(crate) fn judge(&self, attempt: Attempt) -> Result<Move, Illegal> {
        self.legal().judge(attempt, self.hand(), self.ends())
    }

    /// The move that an answer makes, or the fault that it would forfeit for.
    pub(crate) fn judge_answer(&self, answer: Result<Attempt, Fault>) -> Result<Move, Fault> {
        self.judge(answer?).map_err(|rule| Fault::illegal(rule, self.legal()))
    }
}
