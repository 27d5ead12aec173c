//! Grades one choice, using only what the seat knew.

use serde::Serialize;

use super::comparison::Assessment;
use super::{StopCheck, expert};
use crate::game::{Ends, Move, TileSet, Turn};

/// Standard errors in half of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// The standard errors by which a mistake must trail the best move. It is above `Z` because a game has dozens
/// of comparisons.
const MISTAKE_Z: f64 = 3.5;
/// A smaller loss is no mistake, as it could come from a wrong assumption about how the others play.
const MIN_MISTAKE_LOSS: f64 = 0.005;

/// A move that was played, graded against the others that were legal.
#[derive(Serialize)]
pub struct Choice {
    pub round: u32,
    /// The turn's `id`.
    pub turn: u32,
    pub hand: TileSet,
    pub ends: Ends,
    pub played: Move,
    pub mistake: bool,
    pub loss: f64,
    pub loss_margin: f64,
    /// Best first.
    pub moves: Vec<Graded>,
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
}

impl From<Assessment> for Graded {
    fn from(Assessment { candidate, value, loss }: Assessment) -> Self {
        let (margin, loss_margin) = (Z * value.standard_error, Z * loss.standard_error);
        Self { candidate, value: value.mean.clamp(0.0, 1.0), margin, loss: loss.mean.abs(), loss_margin }
    }
}

/// The turn's moves, best first.
pub fn grade(turn: &Turn, effort: u32, should_stop: StopCheck) -> Vec<Graded> {
    // Using the id as the seed makes the advice the same in a game and in any later review of it.
    let mut turn = turn.clone();
    turn.own.seed = turn.own.id;
    expert::assess(&turn, effort, should_stop).into_iter().flatten().map(Graded::from).collect()
}

impl Choice {
    /// `None` if the choice could not matter.
    pub fn of(turn: &Turn, played: Move, effort: u32, should_stop: StopCheck) -> Option<Self> {
        let moves = turn.is_real_choice().then(|| grade(turn, effort, should_stop))?;
        let Graded { loss, loss_margin, .. } = *moves.iter().find(|graded| graded.candidate == played)?;
        let mistake = loss > MIN_MISTAKE_LOSS && loss > loss_margin * MISTAKE_Z / Z;
        Some(Self {
            round: turn.round(),
            turn: turn.own.id,
            hand: turn.hand(),
            ends: turn.ends(),
            played,
            mistake,
            loss,
            loss_margin,
            moves,
        })
    }
}
