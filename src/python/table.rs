//! One game, stepped a play at a time, for the PettingZoo environment.

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{self, legal_action, mode_and_rules, value_error};
use super::turn::PyTurn;
use crate::ai::observation::{ACTIONS, SIZE, write_mask, write_observation};
use crate::arena::{NoPlayers, Observer, Referee, Terms};
use crate::bots::TimeControl;
use crate::game::{Event, GameEnd, GameEndReason, GameRng, GameStart, Mode, Seat, SeatEvent, Side, Turn};
use crate::table::narration::Narrator;
use crate::table::terminal::OutputStyle;
use crate::table::terminal::board::board;

/// An environment keeps no time, and its turns say 0.
pub const UNCLOCKED: Terms =
    Terms { time: TimeControl { per_move: Some(Duration::ZERO), bank: Duration::ZERO }, anonymous: false };

/// The reward of each side when `winner` takes `points`. They add up to 0.
pub fn rewards(mode: Mode, winner: Option<Side>, points: u32) -> impl Iterator<Item = f32> {
    let share = move |side, winner| if side == winner { 1.0 } else { -1.0 / (mode.side_count() - 1) as f32 };
    mode.sides().map(move |side| winner.map_or(0.0, |winner| points as f32 * share(side, winner)))
}

#[pyclass(module = "dekabes._native")]
pub struct Table {
    referee: Referee<Audience>,
    /// `None` once the game is over.
    to_move: Option<Seat>,
}

struct Audience {
    mode: Mode,
    /// Per seat.
    narrators: Vec<Narrator>,
    /// With the sentence that tells it.
    ending: Option<(GameEnd, String)>,
}

impl Observer for Audience {
    fn observe(&mut self, event: &Event) {
        for (seat, narrator) in self.mode.seats().zip(&mut self.narrators) {
            let facts = narrator.observe(&SeatEvent::of(event, seat));
            if let Event::GameEnd(end) = event {
                self.ending = Some((*end, narrator.text(&facts)));
            }
        }
    }
}

#[pymethods]
impl Table {
    /// The game with this `number`, of those that the seed gives.
    #[new]
    #[pyo3(signature = (mode, rules, seed, number))]
    fn new(mode: &str, rules: Option<&Bound<PyDict>>, seed: i128, number: u64) -> PyResult<Self> {
        let (mode, rules) = mode_and_rules(mode, rules)?;
        let rng = GameRng::new(arguments::seed(Some(seed))?.into(), number, number, None);
        let audience =
            Audience { mode, narrators: vec![Narrator::default(); mode.seat_count()], ending: None };
        let start =
            GameStart::new(number, mode, rules, mode.seats().map(|seat| format!("seat_{seat}")).collect());
        let mut referee = Referee::start(start, rng, UNCLOCKED, &mut NoPlayers, audience);
        let to_move = referee.advance(&mut NoPlayers);
        Ok(Self { referee, to_move })
    }

    /// The seat that must play, or None once the game is over.
    #[getter]
    fn seat(&self) -> Option<usize> {
        self.to_move.map(Seat::index)
    }

    /// Per seat: its side's reward for the game, which is 0 until that is over.
    #[getter]
    fn rewards(&self) -> Vec<f32> {
        let Audience { mode, ending, .. } = self.referee.observer();
        let by_side: Vec<f32> = rewards(*mode, ending.as_ref().and_then(|(end, _)| end.winner), 1).collect();
        mode.seats().map(|seat| by_side[mode.side_of(seat).index()]).collect()
    }

    /// Whether `max_rounds` has stopped the game.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.referee.observer().ending.as_ref().is_some_and(|(end, _)| end.reason == GameEndReason::MaxRounds)
    }

    fn turn(&self) -> PyResult<PyTurn> {
        Ok(self.due_turn()?.to_owned().into())
    }

    fn play(&mut self, action: i64) -> PyResult<()> {
        let chosen = legal_action(&self.due_turn()?, action).map_err(value_error)?;
        self.referee.rule(Ok(chosen.into()));
        self.to_move = self.referee.advance(&mut NoPlayers);
        Ok(())
    }

    /// A seat's observation and action mask.
    fn observe(&self, seat: i64) -> PyResult<([u8; SIZE], [u8; ACTIONS])> {
        let turn = Turn::seen_by(self.referee.game(), arguments::seat(self.referee.observer().mode, seat)?);
        let (mut observation, mut mask) = ([0; SIZE], [0; ACTIONS]);
        write_observation(&turn, &mut observation);
        write_mask(&turn, &mut mask);
        Ok((observation, mask))
    }

    /// The table as the seat to move sees it, or how the game ended.
    fn text(&self) -> String {
        match &self.referee.observer().ending {
            Some((_, sentence)) => sentence.clone(),
            None => board(
                &self.referee.observer().narrators[self.referee.game().to_move().index()],
                self.referee.game().legal().tiles(),
                OutputStyle::default(),
            ),
        }
    }
}

impl Table {
    fn due_turn(&self) -> PyResult<Turn<'_>> {
        self.to_move.map(|_| self.referee.turn()).ok_or_else(|| value_error("the game is over; call reset()"))
    }
}
