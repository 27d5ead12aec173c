//! A game: rounds in a row, forfeits and the end. Everything that referees goes through it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Action, Attempt, Boneyard, Deal, Finish, Hands, Illegal, Mode, Move, Moves, OpenerRule, Opening, Outcome,
    PerSeat, Round, Rules, Score, Seat, Side, TileSet, Trail,
};
use crate::text::named_enum;

/// A round was dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoundStart {
    pub round: u32,
    pub stake: u32,
    pub opener: Seat,
    #[schemars(with = "Vec<TileSet>")]
    pub hands: Hands,
    /// In draw order; empty outside `draw`.
    #[schemars(with = "Vec<super::Tile>")]
    pub boneyard: Boneyard,
}

/// A round was won or tied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoundEnd {
    pub result: Finish,
    pub winner: Option<Side>,
    pub seat: Option<Seat>,
    pub points: u32,
    #[schemars(with = "Vec<TileSet>")]
    pub hands: Hands,
    #[schemars(with = "Vec<u32>")]
    pub weights: PerSeat<u32>,
    #[schemars(with = "Vec<u32>")]
    pub streaks: PerSeat<u32>,
}

named_enum! {
    /// Why a game ended.
    pub enum Ending as "reason" {
        Streak = "streak",
        Forfeit = "forfeit",
        MaxRounds = "max_rounds",
    }
}

/// The game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GameEnd {
    pub winner: Option<Side>,
    pub reason: Ending,
    /// Rounds started.
    pub rounds: u32,
}

/// What a game needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    /// Call [`Game::deal`].
    Deal,
    /// Call [`Game::play`] or [`Game::forfeit`] for this seat.
    Play(Seat),
    /// Nobody has a say: call [`Game::step`].
    Step,
    Nothing,
}

/// What happened when nobody had a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    DrawOrPass(Action),
    RoundEnd(RoundEnd),
    GameEnd(GameEnd),
}

/// All that is common knowledge at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Public {
    pub mode: Mode,
    pub rules: Rules,
    pub game: u64,
    pub round: u32,
    pub score: Score,
    pub trail: Trail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Dealing,
    Playing,
    Ending(GameEnd),
    Over,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    public: Public,
    round: Round,
    /// Per seat: the tiles that it drew this round, in order.
    drawn: [Boneyard; 4],
    /// Per seat: its plays in this game.
    plays: [u32; 4],
    opening: Opening,
    phase: Phase,
}

impl Game {
    pub fn new(mode: Mode, rules: Rules, number: u64) -> Self {
        let (score, trail) = (Score::new(mode), Trail::new(mode));
        Self {
            public: Public { mode, rules, game: number, round: 0, score, trail },
            round: Round::arranged(mode, &[], &[], Seat::default(), Moves::default()),
            drawn: Default::default(),
            plays: [0; 4],
            opening: Opening::Heaviest(None),
            phase: Phase::Dealing,
        }
    }

    pub fn public(&self) -> &Public {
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
    pub fn due(&self) -> Due {
        match self.phase {
            Phase::Playing if !self.round.is_over() && !self.legal().is_empty() => Due::Play(self.to_move()),
            Phase::Playing | Phase::Ending(_) => Due::Step,
            Phase::Dealing => Due::Deal,
            Phase::Over => Due::Nothing,
        }
    }

    pub fn deal(&mut self, deal: &Deal) -> RoundStart {
        debug_assert_eq!(self.due(), Due::Deal);
        self.round = Round::new(self.public.mode, deal, self.opening);
        self.public.round += 1;
        self.public.trail.reset(self.public.mode);
        self.drawn = Default::default();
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
    #[inline]
    pub fn stand_in_move(&self) -> Option<Move> {
        let Public { mode, ref score, .. } = self.public;
        let is_absent =
            score.forfeited != [false; 4] && score.forfeited[mode.side_of(self.to_move()).index()];
        if is_absent { self.legal().first() } else { None }
    }

    /// Plays for the seat to move. A refused attempt changes nothing.
    #[inline(always)]
    pub fn play(&mut self, attempt: Attempt) -> Result<Action, Illegal> {
        let (seat, legal) = (self.to_move(), self.legal());
        debug_assert_eq!(self.due(), Due::Play(seat));
        let chosen = match attempt.end.map(|end| Move { tile: attempt.tile, end }) {
            Some(listed) if legal.contains(listed) => listed,
            _ => legal.judge(attempt, self.hand(seat), self.round.ends())?,
        };
        self.round.play(chosen);
        self.plays[seat.index()] += 1;
        let action = Action::Play { seat, tile: chosen.tile, end: chosen.end };
        self.public.trail.record(action, self.round.ends());
        Ok(action)
    }

    /// The seat to move forfeits for its side.
    pub fn forfeit(&mut self) {
        debug_assert_eq!(self.due(), Due::Play(self.to_move()));
        let mode = self.public.mode;
        self.public.score.forfeit(mode.side_of(self.to_move()));
        if let Some(side) = self.public.score.survivor(mode) {
            self.phase = self.ending(Some(side), Ending::Forfeit);
        }
    }

    #[inline(always)]
    pub fn step(&mut self) -> Step {
        debug_assert_eq!(self.due(), Due::Step);
        if let Phase::Ending(end) = self.phase {
            self.phase = Phase::Over;
            return Step::GameEnd(end);
        }
        if let Some(outcome) = self.round.outcome(&self.public.rules) {
            return Step::RoundEnd(self.end_round(outcome));
        }
        let action = self.round.draw_or_pass();
        if let Action::Draw { seat, tile: Some(tile) } = action {
            self.drawn[seat.index()].push(tile);
        }
        self.public.trail.record(action, self.round.ends());
        Step::DrawOrPass(action)
    }

    #[inline(never)]
    fn end_round(&mut self, outcome: Outcome) -> RoundEnd {
        let Public { mode, rules, .. } = self.public;
        let points = self.public.score.settle(mode, &rules, outcome);
        let opener = self.round.opener();
        self.opening = match (rules.opener, outcome.winner) {
            (OpenerRule::Winner, winner) => Opening::Free(winner.unwrap_or(opener)),
            (OpenerRule::Heaviest, Some(_)) => Opening::Heaviest(None),
            (OpenerRule::Heaviest, None) => Opening::Heaviest(Some(mode.side_of(opener))),
        };
        self.phase = match self.public.score.champion(&rules) {
            Some(side) => self.ending(Some(side), Ending::Streak),
            None if self.public.round >= rules.max_rounds => self.ending(None, Ending::MaxRounds),
            None => Phase::Dealing,
        };
        let hands = self.round.hands();
        RoundEnd {
            result: outcome.finish,
            winner: outcome.winner.map(|seat| mode.side_of(seat)),
            seat: outcome.winner,
            points,
            hands,
            weights: hands.iter().map(|hand| hand.weight()).collect(),
            streaks: self.public.score.streaks,
        }
    }

    fn ending(&self, winner: Option<Side>, reason: Ending) -> Phase {
        Phase::Ending(GameEnd { winner, reason, rounds: self.public.round })
    }
}
