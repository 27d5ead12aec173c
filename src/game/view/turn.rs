//! What a seat knows when it must play, and what follows directly from that.

use std::borrow::Cow;

use crate::game::{
    Action, Attempt, Boneyard, Decision, Fault, Game, Illegal, Mode, Move, Moves, OpenerRule, Opening, Pip,
    PipSet, PublicState, Rules, Seat, Side, Tile, TileSet,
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
        let own = PrivateState {
            seat,
            hand: game.hand(seat),
            drawn: *game.drawn(seat),
            legal: Moves::default(),
            id: game.plays(seat) + 1,
            time_ms: 0,
            seed: 0,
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
        self.public.history.actions().map(move |action| match action {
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
    pub(crate) fn judge_answer(&self, answer: Result<Decision, Fault>) -> Result<Move, Fault> {
        self.judge(answer?.attempt).map_err(|rule| Fault::illegal(rule, self.legal()))
    }
    /// The tiles that are neither on the table nor in this hand.
    pub fn unseen(&self) -> TileSet {
        self.mode().tiles() - self.hand() - self.public.history.played()
    }

    /// For each number, 0 to 6: how many tiles in this hand carry it.
    ///
    /// ```
    /// let turn = dekabes::Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6")?;
    /// assert_eq!(turn.hand_counts(), [2, 3, 2, 2, 1, 1, 1]);
    /// assert_eq!(turn.unseen_counts(), [5, 4, 5, 5, 6, 6, 5]);
    /// # Ok::<(), dekabes::PositionError>(())
    /// ```
    pub fn hand_counts(&self) -> [usize; 7] {
        counts_by_number(self.hand())
    }

    /// For each number, 0 to 6: how many [unseen](Turn::unseen) tiles carry it.
    pub fn unseen_counts(&self) -> [usize; 7] {
        counts_by_number(self.unseen())
    }

    /// The open numbers after `candidate`, if it is legal.
    pub fn ends_after(&self, candidate: Move) -> Option<[Pip; 2]> {
        self.judge(candidate.into()).ok().map(|legal| legal.leaves(self.ends()))
    }

    /// Whether `candidate` would end the round with a dekabès.
    pub fn is_dekabes(&self, candidate: Move) -> bool {
        self.hand() == candidate.tile.into() && self.rules().dekabes.rewards(candidate.tile, self.ends())
    }

    /// Whether the choice can matter: a last tile wins on either end.
    pub(crate) fn is_real_choice(&self) -> bool {
        self.legal().len() > 1 && self.hand().len() > 1
    }

    /// The seat that plays after this one.
    pub fn next(&self) -> Seat {
        self.mode().after(self.seat())
    }

    /// The other seat of this side, in `teams`.
    pub fn partner(&self) -> Option<Seat> {
        self.mode().seats_of(self.side()).find(|&seat| seat != self.seat())
    }

    /// The seats of the other sides, in the order that they play from now.
    pub fn rivals(&self) -> impl Iterator<Item = Seat> {
        self.mode().seats_from(self.seat()).filter(|&seat| self.mode().side_of(seat) != self.side())
    }

    /// Who opened the round and with which tile, or who is about to and with its first legal tile.
    pub(crate) fn first_play(&self) -> (Seat, Tile) {
        match self.history().next() {
            Some(Action::Play { seat, tile, .. }) => (seat, tile),
            _ => (self.seat(), self.legal().first().expect("a turn has a legal move").tile),
        }
    }

    /// Per seat: the tiles that it cannot have been dealt, because it would have opened with one of them.
    pub(crate) fn not_dealt(&self) -> [TileSet; 4] {
        let (opener, tile) = self.first_play();
        let mut not_dealt = [TileSet::EMPTY; 4];
        if let Opening::Heaviest(side) = self.public.opening(opener) {
            let outranks = |&other: &Tile| Opening::heaviest(TileSet::from(tile).with(other)) != Some(tile);
            let outranking: TileSet = TileSet::ALL.iter().filter(outranks).collect();
            for seat in self.mode().seats() {
                if side.is_none_or(|side| self.mode().side_of(seat) == side) {
                    not_dealt[seat.index()] = outranking;
                }
            }
        }
        not_dealt
    }
}

impl PublicState {
    /// The rule by which `opener` came to open this round. A stake above 1 shows that the last round was a tie.
    pub fn opening(&self, opener: Seat) -> Opening {
        if self.rules.opener == OpenerRule::Winner && self.round > 1 {
            Opening::Free(opener)
        } else {
            Opening::Heaviest((self.score.stake > 1).then(|| self.mode.side_of(opener)))
        }
    }
}

fn counts_by_number(tiles: TileSet) -> [usize; 7] {
    let mut counts = [0; 7];
    Pip::all().for_each(|pip| counts[pip.index()] = (tiles & TileSet::carrying(pip)).len());
    counts
}
