//! A game that its caller steps. It does no I/O and keeps no clock, so one thread can drive any number of them.
//!
//! Call [`Game::advance`] to reach the next choice, then [`Game::play`] or [`Game::forfeit`]. Each hands the
//! events that it causes to `on_event`. To follow a recorded game one event at a time, go by [`Game::next_step`].

use super::{
    Action, Attempt, Boneyard, Deal, Event, Fault, GameEnd, GameEndReason, GameRng, GameStart, Illegal, Mode,
    Move, Moves, OpenerRule, Opening, Outcome, PerSeat, Round, RoundEnd, RoundHistory, RoundStart, Rules,
    Score, Seat, Side, TileSet,
};

/// What must happen next in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStep {
    /// Call [`Game::deal`].
    Deal,
    /// Call [`Game::play`] or [`Game::forfeit`] for this seat.
    Play(Seat),
    /// A draw, a pass, or the end of the round or the game: call [`Game::step`].
    Automatic,
    /// The game is over.
    Nothing,
}

/// All that everyone at the table knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicState {
    pub mode: Mode,
    pub rules: Rules,
    pub game: u64,
    pub round: u32,
    pub score: Score,
    pub history: RoundHistory,
}

impl PublicState {
    /// Before the first deal.
    pub fn new(mode: Mode, rules: Rules, game: u64) -> Self {
        Self { mode, rules, game, round: 0, score: Score::new(mode), history: RoundHistory::new(mode) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Dealing,
    Playing,
    Ending(GameEnd),
    Over,
}

/// When [`Game::advance`] stops for a seat that must play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Asked {
    Always,
    WithAChoice,
    /// It has forfeited.
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    public: PublicState,
    round: Round,
    /// Per seat: the tiles that it drew this round, in order.
    drawn: [Boneyard; 4],
    /// Per seat: its plays in this game.
    plays: [u32; 4],
    /// Per seat.
    asked: [Asked; 4],
    /// The seed of the play that is due, once it has been drawn. Every play uses up exactly one.
    turn_seed: Option<u32>,
    opening: Opening,
    phase: Phase,
}

impl Game {
    #[inline]
    pub fn new(mode: Mode, rules: Rules, number: u64) -> Self {
        Self {
            public: PublicState::new(mode, rules, number),
            round: Round::arranged(mode, &[], &[], Seat::default(), Moves::default()),
            drawn: Default::default(),
            plays: [0; 4],
            asked: [Asked::Always; 4],
            turn_seed: None,
            opening: Opening::Heaviest(None),
            phase: Phase::Dealing,
        }
    }

    /// A game that is about to deal the round of `public`, with its score, which must have no forfeit.
    pub fn before_round(public: &PublicState, opener: Seat) -> Self {
        let mut game = Self::new(public.mode, public.rules, public.game);
        game.public.round = public.round - 1;
        game.public.score = public.score;
        Self { opening: public.opening(opener), ..game }
    }

    /// A new game, announced with its `game_start` event.
    pub fn start(start: GameStart, mut on_event: impl FnMut(&Event)) -> Self {
        let game = Self::new(start.mode, start.rules, start.game);
        on_event(&Event::GameStart(Box::new(start)));
        game
    }

    /// From now on, [`Game::advance`] does not stop for `seat` when it has only one legal move.
    pub fn skip_forced_moves(&mut self, seat: Seat) {
        self.asked[seat.index()] = Asked::WithAChoice;
    }

    /// Deals, draws, passes and plays for absent seats until a seat must choose. `None` once the game is over.
    #[inline(always)]
    pub fn advance(&mut self, rng: &mut GameRng, on_event: impl FnMut(&Event)) -> Option<Seat> {
        self.advance_with(rng, |_, _, _| Moves::default(), on_event)
    }

    /// [`Game::advance`], but before it stops for a seat, it calls `narrow` with that seat, its legal moves and the
    /// turn's seed. If the first move that comes back is legal, it plays that and goes on.
    #[inline(always)]
    pub fn advance_with(
        &mut self,
        rng: &mut GameRng,
        mut narrow: impl FnMut(Seat, Moves, u32) -> Moves,
        mut on_event: impl FnMut(&Event),
    ) -> Option<Seat> {
        loop {
            match self.next_step() {
                NextStep::Play(_) => {
                    if let Some(seat) = self.advance_round(rng, &mut narrow, &mut on_event) {
                        return Some(seat);
                    }
                }
                NextStep::Automatic => self.step(
                    #[inline(always)]
                    |event| on_event(event),
                ),
                NextStep::Deal => {
                    let start = self.deal(&rng.next_deal(self.public.mode));
                    announce(Event::RoundStart(start), &mut on_event);
                }
                NextStep::Nothing => return None,
            }
        }
    }

    /// The turns of [`Game::advance_with`], in a loop of their own for speed. `None` once the round is over.
    #[inline(always)]
    fn advance_round(
        &mut self,
        rng: &mut GameRng,
        narrow: &mut impl FnMut(Seat, Moves, u32) -> Moves,
        on_event: &mut impl FnMut(&Event),
    ) -> Option<Seat> {
        while !self.round.is_over() {
            let (seat, legal) = (self.to_move(), self.legal());
            if legal.is_empty() {
                self.draw_or_pass(on_event);
                continue;
            }
            let seed = self.turn_seed.unwrap_or_else(|| rng.next_turn_seed());
            let narrowed = match self.asked[seat.index()] {
                Asked::Never => legal,
                Asked::WithAChoice if legal.only().is_some() => legal,
                Asked::Always | Asked::WithAChoice => narrow(seat, legal, seed),
            };
            let Some(chosen) = narrowed.first().filter(|&chosen| legal.contains(chosen)) else {
                self.turn_seed = Some(seed);
                return Some(seat);
            };
            self.play_legal(chosen, on_event);
        }
        None
    }

    /// The seed of the choice that [`Game::advance`] stopped at.
    pub fn turn_seed(&self) -> u32 {
        self.turn_seed.unwrap_or_default()
    }

    pub fn public(&self) -> &PublicState {
        &self.public
    }

    pub fn hand(&self, seat: Seat) -> TileSet {
        self.round.hand(seat)
    }

    pub fn drawn(&self, seat: Seat) -> &Boneyard {
        &self.drawn[seat.index()]
    }

    pub fn plays(&self, seat: Seat) -> u32 {
        self.plays[seat.index()]
    }

    pub fn to_move(&self) -> Seat {
        self.round.to_move()
    }

    pub fn legal(&self) -> Moves {
        self.round.legal()
    }

    /// The rule that picks the opener of the round in play, or of the next if none is.
    pub fn opening(&self) -> Opening {
        self.opening
    }

    #[inline(always)]
    pub fn next_step(&self) -> NextStep {
        match self.phase {
            Phase::Playing if !self.round.is_over() && !self.legal().is_empty() => {
                NextStep::Play(self.to_move())
            }
            Phase::Playing | Phase::Ending(_) => NextStep::Automatic,
            Phase::Dealing => NextStep::Deal,
            Phase::Over => NextStep::Nothing,
        }
    }

    #[inline(always)]
    pub fn deal(&mut self, deal: &Deal) -> RoundStart {
        debug_assert_eq!(self.next_step(), NextStep::Deal);
        self.round = Round::new(self.public.mode, deal, self.opening);
        self.public.round += 1;
        self.public.history.reset(self.public.mode);
        self.drawn.iter_mut().for_each(|drawn| drawn.set_len(0));
        self.phase = Phase::Playing;
        RoundStart {
            round: self.public.round,
            stake: self.public.score.stake,
            opener: self.round.opener(),
            hands: deal.hands(),
            boneyard: deal.boneyard(),
        }
    }

    /// The move that the referee makes for the seat to move, if that seat has forfeited.
    pub fn stand_in_move(&self) -> Option<Move> {
        self.legal().first().filter(|_| self.asked[self.to_move().index()] == Asked::Never)
    }

    /// Plays for the seat to move. An illegal attempt changes nothing.
    #[inline(always)]
    pub fn play(&mut self, attempt: Attempt, mut on_event: impl FnMut(&Event)) -> Result<(), Illegal> {
        let (seat, legal) = (self.to_move(), self.legal());
        debug_assert_eq!(self.next_step(), NextStep::Play(seat));
        let chosen = match attempt.end.map(|end| Move { tile: attempt.tile, end }) {
            Some(listed) if legal.contains(listed) => listed,
            _ => legal.judge(attempt, self.hand(seat), self.round.ends())?,
        };
        self.play_legal(chosen, &mut on_event);
        Ok(())
    }

    /// The seat to move forfeits for its side. If the game goes on, [`Game::advance`] plays that seat.
    pub fn forfeit(&mut self, Fault { reason, detail }: Fault, mut on_event: impl FnMut(&Event)) {
        let (mode, seat) = (self.public.mode, self.to_move());
        debug_assert_eq!(self.next_step(), NextStep::Play(seat));
        self.public.score.forfeit(mode.side_of(seat));
        self.asked[seat.index()] = Asked::Never;
        if let Some(side) = self.public.score.survivor(mode) {
            self.phase = self.ending(Some(side), GameEndReason::Forfeit);
        }
        on_event(&Event::Forfeit { seat, reason, detail });
    }

    /// Takes the [`NextStep::Automatic`] that is due, which makes exactly one event.
    #[inline(always)]
    pub fn step(&mut self, mut on_event: impl FnMut(&Event)) {
        debug_assert_eq!(self.next_step(), NextStep::Automatic);
        if let Phase::Ending(end) = self.phase {
            self.phase = Phase::Over;
            return announce(Event::GameEnd(end), &mut on_event);
        }
        if let Some(outcome) = self.round.outcome(&self.public.rules) {
            return announce(Event::RoundEnd(self.end_round(outcome)), &mut on_event);
        }
        self.draw_or_pass(&mut on_event);
    }

    #[inline(always)]
    fn draw_or_pass(&mut self, on_event: &mut impl FnMut(&Event)) {
        // Each arm names its action again, so that the code which follows is compiled for that action alone.
        match self.round.draw_or_pass() {
            Action::Draw { seat, tile: Some(tile) } => {
                self.drawn[seat.index()].push(tile);
                self.public.history.record(Action::Draw { seat, tile: None });
                announce(Event::Draw { seat, tile }, on_event);
            }
            pass => {
                self.public.history.record(Action::Pass { seat: pass.seat() });
                announce(Event::Pass { seat: pass.seat() }, on_event);
            }
        }
    }

    #[inline(always)]
    fn play_legal(&mut self, chosen: Move, on_event: &mut impl FnMut(&Event)) {
        let seat = self.to_move();
        self.round.play(chosen);
        self.plays[seat.index()] += 1;
        self.turn_seed = None;
        self.public.history.record_play(seat, chosen, self.round.ends());
        announce(Event::Play { seat, tile: chosen.tile, end: chosen.end, note: None }, on_event);
    }

    #[inline(always)]
    fn end_round(&mut self, outcome: Outcome) -> RoundEnd {
        let PublicState { mode, rules, .. } = self.public;
        let points = self.public.score.settle(mode, &rules, outcome);
        let opener = self.round.opener();
        self.opening = match (rules.opener, outcome.winner) {
            (OpenerRule::Winner, winner) => Opening::Free(winner.unwrap_or(opener)),
            (OpenerRule::Heaviest, Some(_)) => Opening::Heaviest(None),
            (OpenerRule::Heaviest, None) => Opening::Heaviest(Some(mode.side_of(opener))),
        };
        self.phase = match self.public.score.champion(&rules) {
            Some(side) => self.ending(Some(side), GameEndReason::Streak),
            None if self.public.round >= rules.max_rounds => self.ending(None, GameEndReason::MaxRounds),
            None => Phase::Dealing,
        };
        let hands = self.round.hands();
        RoundEnd {
            result: outcome.finish,
            winner: outcome.winner.map(|seat| mode.side_of(seat)),
            seat: outcome.winner,
            points,
            hands,
            weights: PerSeat::from_array_len(hands.into_inner().map(TileSet::weight), hands.len()),
            streaks: self.public.score.streaks,
        }
    }

    fn ending(&self, winner: Option<Side>, reason: GameEndReason) -> Phase {
        Phase::Ending(GameEnd { winner, reason, rounds: self.public.round })
    }
}

/// For an event that owns no memory, since running `Event`'s destructor for it is measurably slow.
#[inline(always)]
fn announce(event: Event, on_event: &mut impl FnMut(&Event)) {
    on_event(&std::mem::ManuallyDrop::new(event));
}
