//! The native half of the Python package. It converts values, and leaves every rule to the layers above.

mod arguments;
mod bot;
mod deal;
mod decisions;
mod random;
mod table;
mod tile;
mod turn;
mod vector;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::ai::observation;
use crate::sys::own_binary;

/// Adds every class, function and constant to `dekabes._native`.
///
/// # Errors
/// If Python is out of memory.
pub fn fill_module(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<tile::PyTile>()?;
    module.add_class::<tile::PyMove>()?;
    module.add_class::<turn::PyTurn>()?;
    module.add_class::<deal::PyDeal>()?;
    module.add_class::<bot::Speaker>()?;
    module.add_class::<table::Table>()?;
    module.add_class::<vector::Tables>()?;
    module.add_class::<decisions::LoggedGames>()?;
    module.add_class::<decisions::LoggedGame>()?;
    module.add_function(wrap_pyfunction!(turn::position, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("ACTIONS", observation::ACTIONS)?;
    module.add("OBSERVATION_VERSION", observation::VERSION)?;
    module.add("OBSERVATION_SIZE", observation::SIZE)?;
    module.add("OBSERVATION_PARTS", observation::PARTS.map(|(name, range)| (name, range.start, range.end)))
}

/// Runs the `dekabes` command, and returns its exit code. `python` with the `launcher` arguments runs it again.
#[pyfunction]
fn run_command(py: Python, words: Vec<OsString>, python: PathBuf, launcher: Vec<String>) -> u8 {
    own_binary::LAUNCHER.get_or_init(|| (python, launcher));
    let code = py.detach(|| crate::cli::run(words));
    // Only a Rust `main` flushes this at exit.
    let _ = std::io::stdout().flush();
    code
}
