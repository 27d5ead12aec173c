//! Arguments that several classes take, and our errors as Python's.

use std::cell::{Cell, OnceCell};
use std::fmt::Display;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::ai::observation::{ACTIONS, action_of, move_of};
use crate::ai::{Builtin, StopCheck};
use crate::arena::fresh_seed;
use crate::bots::borrowing::{borrow, is_expert_barred_here};
use crate::game::{Mode, Move, Rules, Seat, Seed, Turn};
use crate::sys::Error;

/// Each check takes the GIL, which another thread may hold.
const CHECK_SIGNALS_EVERY: Duration = Duration::from_millis(100);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(problem) => PyValueError::new_err(problem),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
            other => PyOSError::new_err(other.to_string()),
        }
    }
}

pub fn value_error(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}

/// `rules` maps each house rule's key to its value.
pub fn mode_and_rules(mode: &str, rules: Option<&Bound<PyDict>>) -> PyResult<(Mode, Rules)> {
    let settings: Vec<String> =
        rules.into_iter().flatten().map(|(key, value)| format!("{key}={value}")).collect();
    Ok((mode.parse().map_err(value_error)?, Rules::default().with(&settings).map_err(value_error)?))
}

/// Without one, a seed is drawn.
pub fn seed(seed: Option<i128>) -> PyResult<Seed> {
    let Some(seed) = seed else { return Ok(fresh_seed()?) };
    seed.try_into()
        .map(Seed)
        .map_err(|_| value_error(format_args!("a seed is from 0 to 2**64 - 1, not {seed}")))
}

pub fn seat(mode: Mode, seat: i64) -> PyResult<Seat> {
    mode.seat(seat.try_into().map_err(|_| value_error("seats are numbered from 0"))?).map_err(value_error)
}

pub fn builtin(name: &str) -> PyResult<Builtin> {
    borrow(Builtin::named(name).map_err(value_error)?, is_expert_barred_here()).map_err(value_error)
}

pub fn action(action: i64) -> Result<Move, String> {
    let chosen = action.try_into().ok().and_then(move_of);
    chosen.ok_or_else(|| format!("an action is from 0 to {}, not {action}", ACTIONS - 1))
}

/// The move for an action of the turn's mask. For any other, the reason that it is not there.
pub fn legal_action(turn: &Turn, action: i64) -> Result<Move, String> {
    let chosen = self::action(action)?;
    if turn.legal().contains(chosen) {
        return Ok(chosen);
    }
    Err(match turn.judge(chosen.into()) {
        Ok(listed) => format!(
            "action {action} ({chosen}) is not in the mask, which has it as {} ({listed})",
            action_of(listed)
        ),
        Err(rule) => format!("action {action} ({chosen}) is illegal: {rule}"),
    })
}

/// Runs a search without the GIL, but so that Ctrl-C can stop it.
pub fn interruptibly<T: Send>(py: Python, search: impl FnOnce(StopCheck) -> T + Send) -> PyResult<T> {
    py.detach(|| {
        let raised = OnceCell::new();
        let checked = Cell::new(Instant::now());
        let found = search(&|| {
            if raised.get().is_none() && checked.get().elapsed() > CHECK_SIGNALS_EVERY {
                if let Err(error) = Python::attach(|py| py.check_signals()) {
                    raised.get_or_init(|| error);
                }
                checked.set(Instant::now());
            }
            raised.get().is_some()
        });
        raised.into_inner().map_or(Ok(found), Err)
    })
}
