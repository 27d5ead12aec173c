//! A transcript's games, each with the turns that were asked in it.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use super::tile::PyMove;
use super::turn::PyTurn;
use crate::game::Event;
use crate::records::RecordedTurn;
use crate::records::transcript::Transcript;
use crate::sys::lock;

/// The players; as JSON, a list of each `round_end` and then the `game_end`; and each turn with its move.
type LoggedGame = (Vec<String>, String, Vec<(PyTurn, PyMove)>);

#[pyclass(frozen, module = "dekabes._native")]
pub struct LoggedGames(Mutex<Transcript>);

#[pymethods]
impl LoggedGames {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        Ok(Self(Mutex::new(py.detach(|| Transcript::open(&path))?)))
    }

    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<LoggedGame>> {
        let Some(game) = py.detach(|| lock(&self.0).next_game())? else { return Ok(None) };
        let ends: Vec<_> = game
            .events
            .iter()
            .filter(|event| matches!(event, Event::RoundEnd(_) | Event::GameEnd(_)))
            .collect();
        let played = RecordedTurn::all(&game)
            .filter_map(|RecordedTurn { turn, played }| Some((turn.into(), PyMove(played?))));
        Ok(Some((game.start.players.clone(), serde_json::json!(ends).to_string(), played.collect())))
    }
}
