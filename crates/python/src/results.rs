//! What a results folder says: its comparison and its best solutions.

use std::path::PathBuf;
use std::sync::Mutex;

use archipel_core::kinds::Value;
use archipel_report::{Format, Question, Report, Source};
use archipel_results::{FolderRuns, InstanceEntry, Manifest, MergedFront, MergedPoint};
use archipel_study::Failure;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::session::locked;

/// The kind in a folder's `[problem]`. Fails unless it is a results folder.
#[pyfunction]
pub fn problem_kind(py: Python<'_>, folder: PathBuf) -> PyResult<String> {
    Ok(py.detach(|| Manifest::read(&folder)).map_err(exception)?.kind().to_owned())
}

/// An instance's name, and the `solution` cell of its best feasible solution, if it has one. The
/// flag says whether the study's `genome` is one of reals.
type Best = (String, Option<String>, bool);

/// The best solution on each instance. In an unfinished study it may be that of a run under way.
#[pyfunction]
pub fn best_solutions(py: Python<'_>, folder: PathBuf) -> PyResult<Vec<Best>> {
    let read = || -> Result<_, Failure> {
        let mut results = FolderRuns::read(&folder)?;
        let mut all = Vec::new();
        for (name, entry) in results.manifest.distinct_instances().all {
            let unfinished = results.unfinished_best(entry)?.filter(|own| own.violation == 0.0);
            let is_real = has_real_genome(&results.manifest, entry);
            all.push((name, unfinished.map(|own| own.solution), is_real));
        }
        for ((_, solution, _), run) in all.iter_mut().zip(results.best_runs()) {
            let run = run.filter(|run| solution.is_none() && run.observation.cost.is_finite());
            if let Some(run) = run {
                *solution = Some(results.solution(&run)?);
            }
        }
        Ok(all)
    };
    py.detach(read).map_err(exception)
}

fn has_real_genome(manifest: &Manifest, entry: &InstanceEntry) -> bool {
    let genome = manifest.problem_keys(entry).remove("genome");
    matches!(genome, Some(Value::Table(keys)) if keys.get("kind") == Some(&"reals".into()))
}

/// An instance's name, its objectives' names, whether each is maximised, and the points of its
/// front: each with its algorithm, run, objectives and `solution` cell.
type Front = (String, Vec<String>, Vec<bool>, Vec<(String, String, Vec<f64>, String)>);

/// The front of all runs on each instance.
#[pyfunction]
pub fn merged_fronts(py: Python<'_>, folder: PathBuf) -> PyResult<Vec<Front>> {
    let read = || -> Result<_, Failure> {
        let results = FolderRuns::read(&folder)?;
        let point = |MergedPoint { run, objectives, solution }| {
            let algorithm = results.manifest.algorithms[run.slot.algorithm].name.clone();
            (algorithm, run.id.to_string(), objectives, solution)
        };
        let front = |MergedFront { instance, objectives, points, .. }| {
            (
                instance,
                objectives.names,
                objectives.maximise,
                points.into_iter().map(point).collect(),
            )
        };
        Ok(results.merged_fronts()?.into_iter().map(front).collect())
    };
    py.detach(read).map_err(exception)
}

/// The same as CSV, with a column for each objective and variable.
#[pyfunction]
pub fn front_csv(py: Python<'_>, folder: PathBuf) -> PyResult<String> {
    py.detach(|| FolderRuns::read(&folder)?.front_csv()).map_err(exception)
}

/// A path, or the name and the text of a table.
#[derive(FromPyObject)]
enum GivenSource {
    Table(String, String),
    Path(PathBuf),
}

/// A comparison, in each of its forms.
#[pyclass(frozen, module = "archipel._engine")]
pub struct Comparison(Mutex<Report>);

#[pymethods]
impl Comparison {
    #[new]
    #[pyo3(signature = (sources, baseline=None, budget=None, filters=vec![], by=None, reference=None))]
    fn new(
        py: Python<'_>,
        sources: Vec<GivenSource>,
        baseline: Option<String>,
        budget: Option<u64>,
        filters: Vec<(String, String)>,
        by: Option<String>,
        reference: Option<Vec<f64>>,
    ) -> PyResult<Self> {
        let sources = Vec::from_iter(sources.into_iter().map(|source| match source {
            GivenSource::Table(name, text) => Source::Table { name, text },
            GivenSource::Path(path) => Source::Path(path),
        }));
        let question = Question { baseline, budget, filters, by, reference };
        let report = py.detach(|| Report::compare(&sources, &question)).map_err(exception)?;
        Ok(Self(report.into()))
    }

    fn csv(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Format::Csv)
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Format::Html)
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Format::Table)
    }

    fn verdict(&self, py: Python<'_>) -> String {
        py.detach(|| locked(&self.0).verdict())
    }

    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| locked(&self.0).comparison.warnings.clone())
    }
}

impl Comparison {
    fn render(&self, py: Python<'_>, format: Format) -> PyResult<String> {
        py.detach(|| locked(&self.0).render(format)).map_err(exception)
    }
}
