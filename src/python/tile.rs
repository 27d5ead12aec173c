//! `Tile` and `Move`, and the other ways of writing them.

use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyString, PyTuple, PyType};

use super::arguments::{self, value_error};
use crate::ai::observation::action_of;
use crate::game::{Attempt, End, Move, Pip, Tile, TileSet};

/// One of the 28 tiles, as `Tile(6, 3)`. It prints as `6-3`, and equals `"6-3"` and `(6, 3)`.
///
/// It hashes as `(high, low)`, so a set or a dict finds it by that or by a `Tile`, and not by text.
#[pyclass(frozen, sequence, name = "Tile", module = "dekabes")]
pub struct PyTile(pub Tile);

#[pymethods]
impl PyTile {
    #[new]
    fn new(a: i64, b: i64) -> PyResult<Self> {
        let pip = |number: i64| number.try_into().ok().and_then(Pip::new);
        match (pip(a), pip(b)) {
            (Some(a), Some(b)) => Ok(Self(Tile::new(a, b))),
            _ => Err(value_error(format_args!("a tile's numbers are 0 to 6, not {a} and {b}"))),
        }
    }

    /// The larger number.
    #[getter]
    fn high(&self) -> usize {
        self.0.high().index()
    }

    /// The smaller number.
    #[getter]
    fn low(&self) -> usize {
        self.0.low().index()
    }

    /// The sum of its numbers.
    #[getter]
    fn weight(&self) -> u32 {
        self.0.weight()
    }

    /// Whether its numbers are equal.
    #[getter]
    fn is_double(&self) -> bool {
        self.0.is_double()
    }

    /// Its place in arrays: 0 for 6-6, 1 for 6-5, and so on to 27 for 0-0.
    #[getter]
    fn index(&self) -> usize {
        self.0.index()
    }

    fn __len__(&self) -> usize {
        2
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyTuple::new(py, [self.high(), self.low()])?.try_iter()
    }

    fn __getitem__(&self, index: isize) -> PyResult<usize> {
        match index {
            0 | -2 => Ok(self.high()),
            1 | -1 => Ok(self.low()),
            _ => Err(PyIndexError::new_err("a tile has [0] and [1]")),
        }
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> bool {
        tile_from(other).is_ok_and(|tile| tile == self.0)
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        PyTuple::new(py, [self.high(), self.low()])?.hash()
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }

    fn __getnewargs__(&self) -> (usize, usize) {
        (self.high(), self.low())
    }
}

/// A tile on an end, as `Move("6-3", "left")`. It equals its tile too, so `tile in turn.legal` works.
#[pyclass(frozen, name = "Move", module = "dekabes")]
pub struct PyMove(pub Move);

#[pymethods]
impl PyMove {
    #[new]
    fn new(tile: &Bound<PyAny>, end: &str) -> PyResult<Self> {
        Ok(Self(Move { tile: tile_from(tile)?, end: end.parse().map_err(value_error)? }))
    }

    /// The move that an environment's action stands for.
    #[classmethod]
    fn from_action(_: &Bound<PyType>, action: i64) -> PyResult<Self> {
        arguments::action(action).map(Self).map_err(value_error)
    }

    /// The tile.
    #[getter]
    fn tile(&self) -> PyTile {
        PyTile(self.0.tile)
    }

    /// `"left"` or `"right"`.
    #[getter]
    fn end(&self) -> &'static str {
        self.0.end.name()
    }

    /// Its number in an environment: twice the tile's index, plus 1 for the right end.
    #[getter]
    fn action(&self) -> usize {
        action_of(self.0)
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> bool {
        attempt_from(other)
            .is_ok_and(|named| named.tile == self.0.tile && named.end.is_none_or(|end| end == self.0.end))
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.tile().__hash__(py)
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }

    fn __getnewargs__(&self) -> (PyTile, &'static str) {
        (self.tile(), self.end())
    }
}

pub fn tiles(tiles: TileSet) -> Vec<PyTile> {
    tiles.iter().map(PyTile).collect()
}

pub fn ends(ends: Option<[Pip; 2]>) -> Option<[usize; 2]> {
    ends.map(|ends| ends.map(Pip::index))
}

pub fn tile_from(value: &Bound<PyAny>) -> PyResult<Tile> {
    if let Ok(tile) = value.cast::<PyTile>() {
        Ok(tile.get().0)
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str()?.parse().map_err(value_error)
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let [a, b] = value.extract()?;
        PyTile::new(a, b).map(|tile| tile.0)
    } else {
        Err(PyTypeError::new_err(format!(
            "a tile is a Tile, \"6-3\" or (6, 3), not {}",
            value.get_type().name()?
        )))
    }
}

/// A move, or a tile, or a dict as in a protocol reply.
pub fn attempt_from(value: &Bound<PyAny>) -> PyResult<Attempt> {
    if let Ok(chosen) = value.cast::<PyMove>() {
        return Ok(chosen.get().0.into());
    }
    let Ok(fields) = value.cast::<PyDict>() else {
        let is_a_type_error = |error: &PyErr| error.is_instance_of::<PyTypeError>(value.py());
        return match tile_from(value) {
            Err(error) if is_a_type_error(&error) => Err(PyTypeError::new_err(format!(
                "a move is an entry of `legal` or a tile, not {}; Move.from_action() converts an action",
                value.get_type().name()?
            ))),
            tile => Ok(Attempt { tile: tile?, end: None }),
        };
    };
    let end = |end: Bound<PyAny>| end.extract::<String>()?.parse::<End>().map_err(value_error);
    let tile = fields.get_item("tile")?.ok_or_else(|| value_error("a move's dict needs a \"tile\""))?;
    Ok(Attempt { tile: tile_from(&tile)?, end: fields.get_item("end")?.map(end).transpose()? })
}
