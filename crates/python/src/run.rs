//! What runs a study or repeats its runs: `run`, `minimize`, `verify` and `replay`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use archipel_report::Report;
use archipel_results::stored_answers;
use archipel_runner::{Runner, Scope, SweepSummary};
use archipel_study::{Group, Phase, Study};
use pyo3::prelude::*;
use pyo3::types::PyCFunction;

use crate::errors::{StudyError, exception};
use crate::fitness;
use crate::host::Host;
use crate::session::Session;

/// A study that is read, and the session through which its functions are called.
struct Sweep<'a, 'py> {
    study: Arc<Study>,
    session: Arc<Session>,
    host: &'a Host<'py>,
}

impl<'a, 'py> Sweep<'a, 'py> {
    fn read(
        study: &Bound<'_, PyAny>,
        files: &BTreeMap<String, String>,
        host: &'a Host<'py>,
    ) -> PyResult<Self> {
        let (session, registry) = host.open()?;
        let study = crate::study::read(study, files, host.fitness.is_some(), &registry);
        session.raise()?;
        Ok(Self { study: Arc::new(study?), session, host })
    }

    fn run(&self, out: &Path, set: impl FnOnce(Runner) -> Runner + Send) -> PyResult<SweepSummary> {
        let Self { study, session, host } = self;
        // A cache can keep the engine from calling Python, which would leave Ctrl-C unseen. And
        // gathered islands call their operators from threads of their own, which need serving.
        let needs_serving = study.setup.instances().any(|instance| {
            let description = instance.problem.describe();
            description.cache || (description.gathers_islands && !host.kinds.is_empty())
        });
        host.serve(session, host.has_one_thread() && !needs_serving, |runner, watcher| {
            set(runner).run(study, out, Scope::default(), watcher)
        })
    }
}

/// `archipel.run`. `files` holds the text of each `initial` that is no file, by its name.
#[pyfunction]
pub fn run(
    study: Bound<'_, PyAny>,
    files: BTreeMap<String, String>,
    host: Host<'_>,
    out: PathBuf,
    allow_changed_program: bool,
) -> PyResult<()> {
    let warn = |warning: &String| host.progress.call_method1("warn", (warning,)).map(drop);
    let sweep = Sweep::read(&study, &files, &host)?;
    sweep.study.warnings().iter().try_for_each(warn)?;
    let summary = sweep.run(&out, |runner| Runner { allow_changed_program, ..runner })?;
    summary.findings.warnings().iter().try_for_each(warn)?;
    write_report(study.py(), out)
}

#[pyfunction]
pub fn write_report(py: Python<'_>, folder: PathBuf) -> PyResult<()> {
    py.detach(|| Report::read(&folder)?.write_page()).map(drop).map_err(exception)
}

/// One pass of `minimize`. Returns the run's violation, its fitness if it is feasible, and warnings.
#[pyfunction]
pub fn search(
    study: Bound<'_, PyAny>,
    files: BTreeMap<String, String>,
    host: Host<'_>,
    out: PathBuf,
    is_lasting: bool,
    allow_changed_program: bool,
) -> PyResult<(f64, Option<f64>, Vec<String>)> {
    let sweep = Sweep::read(&study, &files, &host)?;
    if sweep.study.runs() > 1 {
        let cause = "`algorithm` must be one setting; to compare several, use `archipel.run`";
        return Err(StudyError::new_err(cause));
    }
    if let Some(wrapper) = host.fitness.as_ref().filter(|_| is_lasting) {
        let (own, folder) = (sweep.study.clone(), out.clone());
        let stored = PyCFunction::new_closure(study.py(), None, None, move |arguments, _| {
            let (algorithm, instance) = (&own.algorithms[0], &own.setup.search.instances[0]);
            let run =
                Group::new(&own, Phase::Search, algorithm, &algorithm.settings[0], instance).run(1);
            let answers = stored_answers(&folder, &run).map_err(exception)?;
            fitness::points_and_scores(arguments.py(), &*instance.problem, &answers)
        })?;
        wrapper.setattr("stored", stored)?;
    }
    let findings = sweep
        .run(&out, |runner| Runner {
            allow_changed_program,
            keeps_all_answers: is_lasting,
            scratch: !is_lasting,
            ..runner
        })?
        .findings;
    let warnings = [sweep.study.warnings().to_vec(), findings.warnings()].concat();
    let (violation, fitness) = findings.best_solutions().next().map_or((None, None), |best| {
        (best.violation.or(best.fitness.and(Some(0.0))), best.fitness)
    });
    Ok((violation.unwrap_or(f64::INFINITY), fitness, warnings))
}

/// Returns what was checked in words, and what could not be.
#[pyfunction]
pub fn verify(
    host: Host<'_>,
    folder: PathBuf,
    allow_program: bool,
) -> PyResult<(String, Vec<String>)> {
    let (session, registry) = host.open()?;
    let found =
        host.serve(&session, false, |runner, _| runner.verify(&folder, &registry, allow_program))?;
    Ok((found.outcome(&folder).map_err(exception)?, found.omissions))
}

/// Repeats a run of `folder` with every log on, into `out`.
#[pyfunction]
pub fn replay(
    host: Host<'_>,
    folder: PathBuf,
    run_id: &str,
    out: PathBuf,
    allow_program: bool,
) -> PyResult<()> {
    let (session, registry) = host.open()?;
    host.serve(&session, false, |runner, _| {
        runner.replay(&folder, run_id, &out, &registry, allow_program).map(drop)
    })
}
