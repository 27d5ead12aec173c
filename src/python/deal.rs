//! `Deal`.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;

use super::arguments::{interruptibly, value_error};
use super::tile::{PyMove, PyTile, attempt_from, ends, tiles};
use crate::ai::PossibleDeal;
use crate::game::Random;
use crate::sys::lock;

/// One way that the unseen tiles could lie. Draws and passes are made for you, so it is over or waits for a move.
///
/// Its points are the round's: positive if the turn's side wins it, negative if another does, and 0 for a tie.
#[pyclass(name = "Deal", module = "dekabes")]
pub struct PyDeal {
    pub deal: PossibleDeal,
    /// Shared with its turn, as in a script, so that a bot plays the same in either language.
    pub random: Arc<Mutex<Random>>,
}

#[pymethods]
impl PyDeal {
    /// The seat that must play.
    #[getter]
    fn seat(&self) -> usize {
        self.deal.seat().index()
    }

    /// That seat's moves; none once the round is over.
    #[getter]
    fn legal(&self) -> Vec<PyMove> {
        self.deal.legal().iter().map(PyMove).collect()
    }

    /// Each seat's tiles.
    #[getter]
    fn hands(&self) -> Vec<Vec<PyTile>> {
        self.deal.hands().map(tiles).collect()
    }

    /// The open numbers, `[left, right]`, or None before the opening.
    #[getter]
    fn ends(&self) -> Option<[usize; 2]> {
        ends(self.deal.ends())
    }

    /// Whether the round has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.deal.is_over()
    }

    /// Plays the move, changing this deal. An illegal one raises ValueError.
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        self.deal.play_attempt(attempt_from(r#move)?).map_err(value_error)
    }

    /// A new deal with the move played.
    fn after(&self, r#move: &Bound<PyAny>) -> PyResult<Self> {
        let mut next = self.__copy__();
        next.play(r#move).map(|()| next)
    }

    /// The points after everyone plays on much as `smart` would, each without seeing the others' hands.
    fn playout(&self) -> i32 {
        self.deal.playout_using(&mut lock(&self.random))
    }

    /// The points with all hands visible and perfect play, or None if that takes more than `nodes` positions.
    #[pyo3(signature = (nodes = 100_000))]
    fn solve(&self, py: Python, nodes: i64) -> PyResult<Option<i32>> {
        let nodes = nodes.try_into().map_err(|_| value_error("`nodes` cannot be negative"))?;
        interruptibly(py, |should_stop| self.deal.solve_until(nodes, should_stop))
    }

    fn __copy__(&self) -> Self {
        Self { deal: self.deal.clone(), random: Arc::clone(&self.random) }
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.__copy__()
    }

    fn __repr__(&self) -> String {
        format!("<Deal: {}>", self.deal)
    }
}
