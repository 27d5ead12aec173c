//! A transcript's games, each with the turns that were asked in it.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use super::tile::PyMove;
use super::turn::PyTurn;
use crate::game::{Event, RoundEnd};
use crate::sys::lock;
use crate::transcript::{RecordedGame, RecordedTurn, Transcript};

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
        Ok(py.detach(|| lock(&self.0).next_game())?.map(LoggedGame::from))
    }
}

/// It gives each turn with its move. A turn is far larger than its event, so each is made only when it is asked for.
#[pyclass(module = "dekabes._native")]
pub struct LoggedGame {
    #[pyo3(get)]
    players: Vec<String>,
    /// That line, as JSON.
    #[pyo3(get)]
    game_end: String,
    round_ends: Vec<RoundEnd>,
    turns: Box<dyn Iterator<Item = RecordedTurn> + Send + Sync>,
}

impl From<RecordedGame> for LoggedGame {
    fn from(RecordedGame { start, events, .. }: RecordedGame) -> Self {
        let round_end = |event: &Event| if let Event::RoundEnd(end) = event { Some(*end) } else { None };
        Self {
            game_end: serde_json::json!(events.last()).to_string(),
            round_ends: events.iter().filter_map(round_end).collect(),
            turns: Box::new(RecordedTurn::among(&start, events)),
            players: start.players,
        }
    }
}

#[pymethods]
impl LoggedGame {
    /// That line as JSON, which is `null` if the game ended during the round.
    fn round_end(&self, round: usize) -> String {
        let end = round.checked_sub(1).and_then(|index| self.round_ends.get(index));
        serde_json::json!(end.copied().map(Event::RoundEnd)).to_string()
    }

    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&mut self) -> Option<(PyTurn, PyMove)> {
        self.turns.find_map(|RecordedTurn { turn, played }| Some((turn.into(), PyMove(played?))))
    }
}
