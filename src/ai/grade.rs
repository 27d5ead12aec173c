//! Grades one choice, using only what the seat knew.

use serde::{Serialize, Serializer};

use super::comparison::Assessment;
use super::payoffs::Payoffs;
use super::position::{Position, position_line};
use super::{StopCheck, expert};
use crate::game::{Ends, Mode, Move, Moves, Note, Rules, TileSet, Turn};
use crate::text::named_enum;

/// Standard errors in half of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// The standard errors by which a mistake must trail the best move. It is above `Z` because a game has dozens
/// of comparisons.
const MISTAKE_Z: f64 = 3.5;
/// A smaller loss is no mistake, as it could come from a wrong assumption about how the others play.
const MIN_MISTAKE_LOSS: f64 = 0.005;

named_enum! {
    /// How costly a mistake was.
    pub enum Severity as "grade" {
        Inaccuracy = "inaccuracy",
        Mistake = "mistake",
        Blunder = "blunder",
    }
}

impl Severity {
    /// Between winning and losing a game's first round lie about nine points of the chance to win the game.
    fn of(loss: f64) -> Self {
        match loss {
            ..0.02 => Self::Inaccuracy,
            ..0.08 => Self::Mistake,
            _ => Self::Blunder,
        }
    }
}

/// A move that was played, graded against the others that were legal.
#[derive(Serialize)]
pub struct Choice {
    pub round: u32,
    /// The turn's `id`.
    pub turn: u32,
    pub hand: TileSet,
    pub ends: Ends,
    pub played: Move,
    /// What the bot said about that move, if it comes from a transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    pub mistake: bool,
    /// `None` unless it is a mistake.
    pub grade: Option<Severity>,
    pub loss: f64,
    pub loss_margin: f64,
    /// Best first.
    pub moves: Vec<Graded>,
    #[serde(serialize_with = "as_line")]
    pub position: Turn<'static>,
}

fn as_line<S: Serializer>(turn: &Turn, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&position_line(turn))
}

/// A move's loss against `expert`'s, from a search that had no part in choosing either. It can be negative.
#[derive(Clone, Copy, Default)]
pub struct MeasuredLoss {
    pub loss: f64,
    /// Whether both searches found a mistake.
    pub is_mistake: bool,
}

/// Values are chances of winning the game, and margins are half of a 95% interval.
#[derive(Clone, Copy, Serialize)]
pub struct Graded {
    #[serde(flatten)]
    pub candidate: Move,
    pub value: f64,
    pub margin: f64,
    pub loss: f64,
    pub loss_margin: f64,
    /// The chance of winning this round. A tie is not a win.
    pub round_chance: f64,
    /// With more sides or a higher target, a round decides this many times less of the game.
    #[serde(skip)]
    scale: f64,
}

impl Graded {
    fn new(Assessment { candidate, value, round_chance, loss }: Assessment, scale: f64) -> Self {
        Self {
            candidate,
            value: value.mean.clamp(0.0, 1.0),
            margin: Z * value.standard_error,
            loss: loss.mean.abs(),
            loss_margin: Z * loss.standard_error,
            round_chance: round_chance.mean.clamp(0.0, 1.0),
            scale,
        }
    }

    /// What the same error would lose with two sides and the usual target.
    pub fn usual_loss(&self) -> f64 {
        self.loss * self.scale
    }

    pub fn is_mistake(&self) -> bool {
        self.usual_loss() > MIN_MISTAKE_LOSS && self.loss > self.loss_margin * MISTAKE_Z / Z
    }

    /// Whether it is surely no worse than the best, to the precision that is shown.
    pub fn is_as_good_as_the_best(&self) -> bool {
        (self.loss + self.loss_margin) * self.scale < 0.0005
    }
}

/// The turn's moves, best first.
pub fn grade(turn: &Turn, effort: u32, should_stop: StopCheck) -> Vec<Graded> {
    // Using the id as the seed makes the advice the same in a game and in any later review of it.
    grade_with_seed(turn, turn.legal(), turn.own.id, effort, should_stop)
}

/// Only these of the turn's moves, best first.
pub fn grade_among(turn: &Turn, moves: Moves, effort: u32, should_stop: StopCheck) -> Vec<Graded> {
    grade_with_seed(turn, moves, turn.own.id, effort, should_stop)
}

fn grade_with_seed(turn: &Turn, moves: Moves, seed: u32, effort: u32, should_stop: StopCheck) -> Vec<Graded> {
    let mut turn = turn.clone();
    turn.own.seed = seed;
    let usual = Payoffs::worth_of_first_round(Mode::Draw, Rules::default());
    let scale = (usual / Payoffs::worth_of_first_round(turn.mode(), *turn.rules())).max(1.0);
    let assessments = expert::assess(&turn, moves, effort, should_stop).unwrap_or_default();
    assessments.into_iter().map(|assessment| Graded::new(assessment, scale)).collect()
}

impl Choice {
    /// `None` if the choice could not matter.
    pub fn of(turn: &Turn, played: Move, effort: u32, should_stop: StopCheck) -> Option<Self> {
        let moves = turn.is_real_choice().then(|| grade(turn, effort, should_stop))?;
        let graded = *moves.iter().find(|graded| graded.candidate == played)?;
        Some(Self {
            round: turn.round(),
            turn: turn.own.id,
            hand: turn.hand(),
            ends: turn.ends(),
            played,
            note: None,
            mistake: graded.is_mistake(),
            grade: graded.is_mistake().then(|| Severity::of(graded.usual_loss())),
            loss: graded.loss,
            loss_margin: graded.loss_margin,
            moves,
            position: turn.to_owned(),
        })
    }

    /// Compares the played move with the best again, on other deals. `loss` is too high on average, because noise
    /// helps to decide which move is best, so it is this figure that may be averaged over many choices.
    pub fn measure_again(&self, effort: u32, should_stop: StopCheck) -> MeasuredLoss {
        let best = self.moves[0].candidate;
        if best == self.played {
            return MeasuredLoss::default();
        }
        let other_seed = !self.turn;
        let again = grade_with_seed(&self.position, self.position.legal(), other_seed, effort, should_stop);
        let find = |candidate: Move| again.iter().find(|graded| graded.candidate == candidate);
        let (Some(played), Some(best)) = (find(self.played), find(best)) else {
            return MeasuredLoss::default();
        };
        let loss = played.loss - best.loss;
        let is_confirmed = loss * played.scale > MIN_MISTAKE_LOSS && played.loss > played.loss_margin;
        MeasuredLoss { loss, is_mistake: self.mistake && is_confirmed }
    }

    /// A test that a bot fails only by a mistake: `best` has every move that is not clearly worse than the first.
    pub fn to_test(&self) -> Position {
        let moves_where = |is_wanted: &dyn Fn(&Graded) -> bool| -> Moves {
            self.moves.iter().filter(|graded| is_wanted(graded)).map(|graded| graded.candidate).collect()
        };
        Position {
            turn: self.position.clone(),
            best: moves_where(&|graded| !graded.is_mistake()),
            avoid: moves_where(&|graded| graded.is_mistake() && graded.candidate == self.played),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::NEVER_STOP;

    #[test]
    fn a_greater_loss_gets_a_worse_grade() {
        let grades = [0.006, 0.019, 0.02, 0.079, 0.08, 0.35].map(|loss| Severity::of(loss).name());
        assert_eq!(grades, ["inaccuracy", "inaccuracy", "mistake", "mistake", "blunder", "blunder"]);
    }

    #[test]
    fn throwing_a_round_away_is_the_same_mistake_at_any_target() {
        let line =
            "three; hand 44 41 22 20 11 10; moves 66 63 30 60l 65 51 61l pass 64 43 33 pass 53 52; opener 1";
        for target in [4, 7, 20] {
            let turn = Turn::from_position(&format!("{line}; rule target={target}")).unwrap();
            let worst = *grade(&turn, 50, NEVER_STOP).last().unwrap();
            let choice = Choice::of(&turn, worst.candidate, 50, NEVER_STOP).unwrap();
            assert!(worst.round_chance < 0.1 && choice.grade == Some(Severity::Mistake), "{target}");
        }
    }

    #[test]
    fn the_rounds_chance_is_the_games_when_one_round_decides_it_and_not_otherwise() {
        let line = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass";
        let graded =
            |more: &str| grade(&Turn::from_position(&format!("{line}; {more}")).unwrap(), 20, NEVER_STOP);
        // A tie, which is rare, is half of a game and none of a round.
        for it in graded("rule target=1") {
            assert!(
                (0.0..0.03).contains(&(it.value - it.round_chance + 1e-9)),
                "{} {}",
                it.value,
                it.round_chance
            );
        }
        for it in graded("streaks 0 3") {
            assert!(it.value > it.round_chance + 0.05, "{} {}", it.value, it.round_chance);
        }
    }
}
