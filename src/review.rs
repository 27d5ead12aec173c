//! Grades a seat's choices, using only what that seat knew.

use serde::Serialize;

use crate::ai::expert;
use crate::ai::race::Assessment;
use crate::event::Event;
use crate::rules::{Ends, Move, Seat, TileSet};
use crate::stats::Z;
use crate::transcript::Recorded;
use crate::view::Turn;

/// A game has dozens of comparisons, so a mistake must stand out by more standard errors than one test needs.
const SURE: f64 = 3.5;
/// The estimates assume how the others play. A smaller loss is within the doubt about that.
const LEAST_MISTAKE: f64 = 0.005;

#[derive(Serialize)]
pub struct Review {
    pub game: u64,
    pub seat: Seat,
    pub name: String,
    /// The costliest mistakes first, then the rest in the order played.
    pub choices: Vec<Choice>,
}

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
pub fn grade(turn: &Turn, effort: u32) -> Vec<Graded> {
    // A seed of its own makes the advice the same in a game and in any later review of it.
    let mut turn = turn.clone();
    turn.own.seed = turn.own.id;
    expert::assess(&turn, effort).into_iter().flatten().map(Graded::from).collect()
}

impl Review {
    /// Of one round, or of them all.
    pub fn of(game: &Recorded, seat: Seat, round: Option<u32>, effort: u32) -> Self {
        let steps =
            game.steps().filter(|(before, _)| round.is_none_or(|round| round == before.public().round));
        let plays = steps.filter_map(|(before, event)| match *event {
            Event::Play { seat: player, tile, end } if player == seat && before.stand_in_move().is_none() => {
                Some((Turn::of(&before, 0, 0).to_owned(), Move { tile, end }))
            }
            _ => None,
        });
        Self::new(game.start.game, seat, &game.start.players[seat.index()], plays, effort)
    }

    pub fn new(
        game: u64,
        seat: Seat,
        name: &str,
        plays: impl Iterator<Item = (Turn<'static>, Move)>,
        effort: u32,
    ) -> Self {
        let mut choices: Vec<Choice> =
            plays.filter_map(|(turn, played)| Choice::of(&turn, played, effort)).collect();
        let cost = |choice: &Choice| if choice.mistake { choice.loss } else { 0.0 };
        choices.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        Self { game, seat, name: name.to_owned(), choices }
    }
}

impl Choice {
    fn of(turn: &Turn, played: Move, effort: u32) -> Option<Self> {
        let moves = turn.is_real_choice().then(|| grade(turn, effort))?;
        let Graded { loss, loss_margin, .. } = *moves.iter().find(|graded| graded.candidate == played)?;
        let mistake = loss > LEAST_MISTAKE && loss > loss_margin * SURE / Z;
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
