//! Genomes as NumPy matrices. Each is a copy, so nothing that Python does can reach the engine's.

use archipel_core::genome::{Genes, Genome, Shape, options};
use archipel_core::kinds::Value;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// A row for each genome, with `offset` added to each whole-numbered gene.
pub fn matrix<'a>(
    shape: &Shape,
    genomes: impl ExactSizeIterator<Item = Genome<'a>>,
    offset: f64,
) -> Array2<f64> {
    let size = (genomes.len(), shape.length());
    let mut numbers = Vec::with_capacity(size.0 * size.1);
    for genome in genomes {
        match shape.genes() {
            Genes::Reals { .. } | Genes::Mixed => numbers.extend_from_slice(genome.reals()),
            _ => numbers.extend(genome.integers().map(|gene| f64::from(gene) + offset)),
        }
    }
    Array2::from_shape_vec(size, numbers).expect("each genome has its shape's length")
}

pub fn to_python(py: Python<'_>, matrix: Array2<f64>) -> Bound<'_, PyAny> {
    matrix.into_pyarray(py).into_any()
}

/// A matrix's numbers, row after row.
pub fn from_python(matrix: &Bound<'_, PyAny>) -> PyResult<Vec<f64>> {
    Ok(matrix.extract::<PyReadonlyArray2<'_, f64>>()?.as_slice()?.to_vec())
}

/// The `Layout` that turns a row of numbers into what the user's function takes.
pub fn layout<'py>(py: Python<'py>, shape: &Shape) -> PyResult<Bound<'py, PyAny>> {
    let is_whole = match shape.genes() {
        Genes::Reals { .. } => false,
        Genes::Mixed => shape.variable(0).is_integer(),
        _ => true,
    };
    let mut variables = Vec::new();
    for variable in shape.named_variables().unwrap_or_default() {
        let choices: PyResult<Vec<_>> =
            options(variable).iter().map(|option| choice(py, option)).collect();
        variables.push((variable.name(), variable.is_integer(), choices?));
    }
    py.import("archipel._genomes")?.call_method1("Layout", (is_whole, variables))
}

fn choice(py: Python<'_>, option: &Value) -> PyResult<Py<PyAny>> {
    match option {
        Value::Flag(flag) => flag.into_py_any(py),
        Value::Integer(integer) => integer.into_py_any(py),
        Value::Real(real) => real.into_py_any(py),
        text => text.to_string().into_py_any(py),
    }
}
