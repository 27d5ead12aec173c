//! `dekabes._native`. Its classes are in `src/python`, where they can reach the engine.

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: dekabes::CountingAllocator = dekabes::CountingAllocator;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    dekabes::fill_python_module(module)
}
