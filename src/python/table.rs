//! One game, stepped a play at a time, for the PettingZoo environment.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{self, legal_action, mode_and_rules, value_error};
use super::turn::PyTurn;
use crate::ai::observation::{ACTIONS, SIZE, write_mask, write_observation};
use crate::game::{
    Event, Game, GameEnd, GameEndReason, GameRng, GameStart, Mode, Seat, SeatEvent, Side, Turn,
};
use crate::table::narration::Narrator;
use crate::table::terminal::OutputStyle;
use crate::table::terminal::board::board;

/// The reward of each side when `winner` takes `points`. They add up to 0.
pub fn rewards(mode: Mode, winner: Option<Side>, points: u32) -> impl Iterator<Item = f32> {
    let share = move |side, winner| if side == winner { 1.0 } else { -1.0 / (mode.side_count() - 1) as f32 };
    mode.sides().map(move |side| winner.map_or(0.0, |winner| points as f32 * share(side, winner)))
}

#[pyclass(module = "dekabes._native")]
pub struct Table {
    game: Game,
    rng: GameRng,
    /// `None` once the game is over.
    to_move: Option<Seat>,
    audience: Audience,
}

struct Audience {
    mode: Mode,
    /// Per seat.
    narrators: Vec<Narrator>,
    /// With the sentence that tells it.
    ending: Option<(GameEnd, String)>,
}

impl Audience {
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
        let mut rng = GameRng::new(arguments::seed(Some(seed))?.into(), number, number, None);
        let mut audience =
            Audience { mode, narrators: vec![Narrator::default(); mode.seat_count()], ending: None };
        let start =
            GameStart::new(number, mode, rules, mode.seats().map(|seat| format!("seat_{seat}")).collect());
        let mut game = Game::start(start, |event| audience.observe(event));
        let to_move = game.advance(&mut rng, |event| audience.observe(event));
        Ok(Self { game, rng, to_move, audience })
    }

    /// The seat that must play, or None once the game is over.
    #[getter]
    fn seat(&self) -> Option<usize> {
        self.to_move.map(Seat::index)
    }

    /// Per seat: its side's reward for the game, which is 0 until that is over.
    #[getter]
    fn rewards(&self) -> Vec<f32> {
        let Audience { mode, ending, .. } = &self.audience;
        let by_side: Vec<f32> = rewards(*mode, ending.as_ref().and_then(|(end, _)| end.winner), 1).collect();
        mode.seats().map(|seat| by_side[mode.side_of(seat).index()]).collect()
    }

    /// Whether `max_rounds` has stopped the game.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.audience.ending.as_ref().is_some_and(|(end, _)| end.reason == GameEndReason::MaxRounds)
    }

    fn turn(&self) -> PyResult<PyTurn> {
        Ok(self.due_turn()?.to_owned().into())
    }

    fn play(&mut self, action: i64) -> PyResult<()> {
        let chosen = legal_action(&self.due_turn()?, action).map_err(value_error)?;
        self.game.play(chosen.into(), |event| self.audience.observe(event)).map_err(value_error)?;
        self.to_move = self.game.advance(&mut self.rng, |event| self.audience.observe(event));
        Ok(())
    }

    /// A seat's observation and action mask.
    fn observe(&self, seat: i64) -> PyResult<([u8; SIZE], [u8; ACTIONS])> {
        let turn = Turn::seen_by(&self.game, arguments::seat(self.audience.mode, seat)?);
        let (mut observation, mut mask) = ([0; SIZE], [0; ACTIONS]);
        write_observation(&turn, &mut observation);
        write_mask(&turn, &mut mask);
        Ok((observation, mask))
    }

    /// The table as the seat to move sees it, or how the game ended.
    fn text(&self) -> String {
        match &self.audience.ending {
            Some((_, sentence)) => sentence.clone(),
            None => board(
                &self.audience.narrators[self.game.to_move().index()],
                self.game.legal().tiles(),
                OutputStyle::default(),
            ),
        }
    }
}

impl Table {
    fn due_turn(&self) -> PyResult<Turn<'_>> {
        self.to_move
            .map(|_| Turn::of(&self.game, 0))
            .ok_or_else(|| value_error("the game is over; call reset()"))
    }
}
