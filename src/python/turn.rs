//! `Turn`, with the toolkit that scripts have.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use super::arguments::{self, interruptibly, value_error};
use super::deal::PyDeal;
use super::random::{Pickled, TurnRandom};
use super::tile::{PyMove, PyTile, attempt_from, ends, tile_from, tiles};
use crate::ai::observation::{ACTIONS, SIZE, write_mask, write_observation};
use crate::ai::{SampleError, Sampler};
use crate::game::{Action, Move, Pip, Seat, Turn};
use crate::protocol::{TurnMessage, turn_text};
use crate::sys::lock;

/// All that a seat knows when it must play. `Turn(line)` reads a `turn` message of the protocol.
#[pyclass(frozen, name = "Turn", module = "dekabes")]
pub struct PyTurn {
    turn: Turn<'static>,
    // These are made when first asked for.
    sampler: OnceLock<Option<Box<Sampler>>>,
    random: OnceLock<Box<Mutex<TurnRandom>>>,
}

/// The turn that a position's line describes. An impossible one raises ValueError, with the reason.
#[pyfunction]
pub fn position(line: &str) -> PyResult<PyTurn> {
    Turn::from_position(line).map(PyTurn::from).map_err(value_error)
}

#[pymethods]
impl PyTurn {
    #[new]
    fn new(message: &str) -> PyResult<Self> {
        TurnMessage::parse(message.as_bytes()).map(Self::from).map_err(value_error)
    }

    /// This seat's plays in this game, counting this one.
    #[getter]
    fn id(&self) -> u32 {
        self.turn.own.id
    }

    /// The kind of table, such as `"teams"`.
    #[getter]
    fn mode(&self) -> &'static str {
        self.turn.mode().name()
    }

    /// The game's number, from 1.
    #[getter]
    fn game(&self) -> u64 {
        self.turn.game()
    }

    /// The round's number, from 1.
    #[getter]
    fn round(&self) -> u32 {
        self.turn.round()
    }

    /// The seat that must play.
    #[getter]
    fn seat(&self) -> usize {
        self.turn.seat().index()
    }

    /// The side that it plays for.
    #[getter]
    fn side(&self) -> usize {
        self.turn.side().index()
    }

    /// The seats that have forfeited.
    #[getter]
    fn forfeited(&self) -> Vec<usize> {
        self.turn.mode().seats().filter(|&seat| self.turn.has_forfeited(seat)).map(Seat::index).collect()
    }

    /// The seat's tiles.
    #[getter]
    fn hand(&self) -> Vec<PyTile> {
        tiles(self.turn.hand())
    }

    /// The open numbers, `[left, right]`, or None before the opening.
    #[getter]
    fn ends(&self) -> Option<[usize; 2]> {
        ends(self.turn.ends())
    }

    /// The moves to choose from. There is at least one.
    #[getter]
    fn legal(&self) -> Vec<PyMove> {
        self.turn.legal().iter().map(PyMove).collect()
    }

    /// How many tiles each seat holds.
    #[getter]
    fn hand_sizes(&self) -> Vec<usize> {
        self.turn.mode().seats().map(|seat| self.turn.hand_size(seat)).collect()
    }

    /// For each seat, the numbers that it provably does not hold.
    #[getter]
    fn lacks(&self) -> Vec<Vec<usize>> {
        self.turn.mode().seats().map(|seat| self.turn.lacks(seat).iter().map(Pip::index).collect()).collect()
    }

    /// How many tiles can still be drawn.
    #[getter]
    fn boneyard(&self) -> usize {
        self.turn.boneyard()
    }

    /// Each side's streak.
    #[getter]
    fn streaks(&self) -> Vec<u32> {
        self.turn.public.score.streaks.to_vec()
    }

    /// What the round is worth before any dekabès.
    #[getter]
    fn stake(&self) -> u32 {
        self.turn.stake()
    }

    /// The milliseconds that this move may take.
    #[getter]
    fn time_ms(&self) -> u32 {
        self.turn.time_ms()
    }

    /// The number that `rand`, `sample` and `playout` are seeded with.
    #[getter]
    fn seed(&self) -> u32 {
        self.turn.seed()
    }

    /// The tiles that are neither played nor this seat's.
    #[getter]
    fn unseen(&self) -> Vec<PyTile> {
        tiles(self.turn.unseen())
    }

    /// For each number, 0 to 6: how many of this seat's tiles carry it.
    #[getter]
    fn hand_counts(&self) -> [usize; 7] {
        self.turn.hand_counts()
    }

    /// For each number, 0 to 6: how many unseen tiles carry it.
    #[getter]
    fn unseen_counts(&self) -> [usize; 7] {
        self.turn.unseen_counts()
    }

    /// The seat after this one.
    #[getter]
    fn next(&self) -> usize {
        self.turn.next().index()
    }

    /// The partner's seat, or None.
    #[getter]
    fn partner(&self) -> Option<usize> {
        self.turn.partner().map(Seat::index)
    }

    /// The rivals' seats, in the order that they play.
    #[getter]
    fn rivals(&self) -> Vec<usize> {
        self.turn.rivals().map(Seat::index).collect()
    }

    /// The house rules, by key.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (serde_json::json!(self.turn.rules()).to_string(),))
    }

    /// This round's plays, passes and draws: dicts with `type` and `seat`, and `tile` and `end` where they are known.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let entry = |action: Action| {
            let (kind, tile, end) = match action {
                Action::Play { tile, end, .. } => ("play", Some(tile), Some(end)),
                Action::Draw { tile, .. } => ("draw", tile, None),
                Action::Pass { .. } => ("pass", None, None),
            };
            let entry = PyDict::new(py);
            entry.set_item("type", kind)?;
            entry.set_item("seat", action.seat().index())?;
            if let Some(tile) = tile {
                entry.set_item("tile", PyTile(tile))?;
            }
            if let Some(end) = end {
                entry.set_item("end", end.name())?;
            }
            Ok(entry)
        };
        self.turn.history().map(entry).collect()
    }

    /// The open numbers once the move is played. An illegal one raises ValueError.
    fn ends_after(&self, r#move: &Bound<PyAny>) -> PyResult<Option<[usize; 2]>> {
        Ok(ends(self.turn.ends_after(self.judge(r#move)?)))
    }

    /// Whether the move ends the round with a dekabès.
    fn is_dekabes(&self, r#move: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.turn.is_dekabes(self.judge(r#move)?))
    }

    /// The share of possible deals in which that seat holds that tile. In `draw` it is an estimate.
    fn chance(&self, seat: i64, tile: &Bound<PyAny>) -> PyResult<f64> {
        let seat = arguments::seat(self.turn.mode(), seat)?;
        let tile = tile_from(tile)?;
        Ok(self.sampler()?.chance(seat, tile))
    }

    /// A possible deal. All that fit what the seat has seen are equally likely.
    fn sample(&self) -> PyResult<PyDeal> {
        let random = Arc::clone(&self.random().numbers);
        let deal = self.sampler()?.sample_using(&mut lock(&random));
        Ok(PyDeal { deal, random })
    }

    /// A possible deal, weighted by the others' plays. In its playouts they go on as they seem to have played.
    fn sample_likely(&self) -> PyResult<PyDeal> {
        let random = Arc::clone(&self.random().numbers);
        let deal = self.sampler()?.sample_likely_using(&mut lock(&random));
        Ok(PyDeal { deal, random })
    }

    /// The chance that this side wins the game if this round gives it `points`, as `playout` and `solve` count them.
    fn value(&self, points: i32) -> f64 {
        self.turn.value(points)
    }

    /// The move that a built-in, such as `"smart"`, would play.
    fn choice_of(&self, py: Python, name: &str) -> PyResult<PyMove> {
        let builtin = arguments::builtin(name)?;
        interruptibly(py, |should_stop| PyMove(builtin.choose(&self.turn, should_stop)))
    }

    /// A float from 0 up to 1, or an integer from 0 up to `n`, the top excluded. Seeded by the turn.
    #[pyo3(signature = (n = None))]
    fn rand<'py>(&self, py: Python<'py>, n: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let numbers = Arc::clone(&self.random().numbers);
        let mut random = lock(&numbers);
        let Some(n) = n else { return Ok(f64::from(random.fraction()).into_pyobject(py)?.into_any()) };
        let bound = u32::try_from(n).ok().filter(|&bound| bound > 0);
        let bound = bound.ok_or_else(|| value_error("rand(n) needs n from 1 to 4294967295"))?;
        Ok(random.below(bound).into_pyobject(py)?.into_any())
    }

    /// The turn as a position's line.
    fn position(&self) -> String {
        self.turn.position()
    }

    /// The turn as the environments give it: a numpy array of `OBSERVATION_SIZE` bytes.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut bytes = [0; SIZE];
        write_observation(&self.turn, &mut bytes);
        py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, &bytes), "uint8"))
    }

    /// A numpy array with a bool for each action: whether it is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut bytes = [0; ACTIONS];
        write_mask(&self.turn, &mut bytes);
        py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, &bytes), "bool"))
    }

    fn __repr__(&self) -> String {
        turn_text(&self.turn)
    }

    fn __getnewargs__(&self) -> (String,) {
        (turn_text(&self.turn),)
    }

    fn __getstate__(&self) -> PyResult<Pickled> {
        Ok(self.random().pickle()?)
    }

    fn __setstate__(&self, state: Pickled) {
        *self.random() = TurnRandom::unpickle(state);
    }

    fn __copy__(&self) -> Self {
        let random = Box::new(Mutex::new(self.random().next_copy()));
        Self { random: random.into(), ..Self::from(self.turn.clone()) }
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.__copy__()
    }
}

impl PyTurn {
    fn judge(&self, candidate: &Bound<PyAny>) -> PyResult<Move> {
        self.turn.judge(attempt_from(candidate)?).map_err(value_error)
    }

    fn sampler(&self) -> PyResult<&Sampler> {
        let sampler = self.sampler.get_or_init(|| Sampler::new(&self.turn).ok().map(Box::new));
        sampler.as_deref().ok_or_else(|| value_error(SampleError))
    }

    fn random(&self) -> MutexGuard<'_, TurnRandom> {
        lock(self.random.get_or_init(|| Box::new(Mutex::new(TurnRandom::of_turn(self.turn.seed())))))
    }
}

impl From<Turn<'static>> for PyTurn {
    fn from(turn: Turn<'static>) -> Self {
        Self { turn, sampler: OnceLock::new(), random: OnceLock::new() }
    }
}
