//! `archipel._engine`, the compiled part of the Python package in `crates/python/archipel`.
//!
//! It is a thin layer. `run` reads a study with a registry that also holds the user's functions,
//! and hands it to a `Runner`, which the `host` serves. The functions become a problem (`fitness`)
//! and other kinds, and are called through a `session`. `results` reads a folder back. What a
//! user's function takes and returns is handled on the Python side.

mod arrays;
mod callee;
mod errors;
mod fitness;
mod host;
mod operators;
mod optimizer;
mod policies;
mod results;
mod run;
mod selection;
mod session;
mod study;

use std::ffi::OsString;

use archipel_study::Registry;
use pyo3::prelude::*;

/// The `archipel` command. `launcher` is the words that start it again. Returns the exit status.
#[pyfunction]
#[pyo3(name = "main")]
fn command(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let arguments = std::iter::once("archipel".into()).chain(arguments).collect();
    py.detach(|| archipel::main_from(Registry::default(), launcher, arguments))
}

#[pymodule]
fn _engine(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MOST_THREADS", archipel_study::MOST_THREADS)?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(run::run, module)?)?;
    module.add_function(wrap_pyfunction!(run::search, module)?)?;
    module.add_function(wrap_pyfunction!(run::write_report, module)?)?;
    module.add_function(wrap_pyfunction!(run::verify, module)?)?;
    module.add_function(wrap_pyfunction!(run::replay, module)?)?;
    module.add_function(wrap_pyfunction!(results::problem_kind, module)?)?;
    module.add_function(wrap_pyfunction!(results::best_solutions, module)?)?;
    module.add_function(wrap_pyfunction!(results::merged_fronts, module)?)?;
    module.add_function(wrap_pyfunction!(results::front_csv, module)?)?;
    module.add_class::<selection::Selection>()?;
    module.add_class::<results::Comparison>()
}
