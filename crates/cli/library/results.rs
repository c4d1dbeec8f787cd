//! A finished study as values.

use std::path::Path;

use archipel_report::{Format, Report};
use archipel_results::{ENGINE, FolderRuns, RunSummary, StoredResult};
use archipel_study::{Failure, Phase};

/// What a finished study found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Results {
    /// The rows of `runs.csv`, in order.
    pub runs: Vec<Run>,
    /// The comparison of the algorithms, in Markdown.
    pub comparison: String,
    /// What `archipel run` would have warned of.
    pub warnings: Vec<String>,
}

/// One finished run. The fields are the columns of `runs.csv`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// Its `run_id`.
    pub id: String,
    /// Whether it is a run of `[confirm]`.
    pub is_confirming: bool,
    /// Its algorithm's name.
    pub algorithm: String,
    /// Its setting's id.
    pub setting: String,
    /// Its setting's values on the axes of the grid.
    pub label: String,
    /// Whether its setting is its algorithm's best, which `chosen.csv` lists.
    pub is_chosen: bool,
    /// Its instance's name.
    pub instance: String,
    /// From 1.
    pub replicate: u64,
    /// Whether it reached the target, if there is one.
    pub solved: Option<bool>,
    /// Its best fitness, unless it found nothing feasible.
    pub best: Option<f64>,
    /// Under constraints, its solution's violation.
    pub violation: Option<f64>,
    /// The evaluations that it spent.
    pub evaluations: u64,
    /// Those of them that failed.
    pub failures: u64,
    /// Its solution as numbers. A choice is the index of its option.
    pub solution: Vec<f64>,
    /// Its `solution` cell, which has the names of any variables.
    pub solution_json: String,
    /// With several objectives, the objectives and the solution of each member of its front.
    pub front: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Results {
    /// Reads a finished study's folder, and writes its report.
    pub(super) fn read(folder: &Path, mut warnings: Vec<String>) -> Result<Self, Failure> {
        let mut report = Report::read(folder)?;
        if report.results.as_ref().is_some_and(|own| own.manifest.engine == ENGINE) {
            report.write_page()?;
        }
        warnings.extend(report.comparison.warnings.iter().cloned());
        let comparison = report.render(Format::Markdown)?;
        let ((_, mut stored), mut runs) = (report.into_parts(), Vec::new());
        for run in std::mem::take(&mut stored.runs) {
            runs.extend(stored.record(&run)?.map(|own| Run::of(&stored, &run, own.result)));
        }
        Ok(Self { runs, comparison, warnings })
    }
}

impl Run {
    fn of(folder: &FolderRuns, run: &RunSummary, result: StoredResult) -> Self {
        let slot = run.slot;
        let (algorithm, setting) = folder.manifest.setting(slot);
        let instance = folder.manifest.instance(slot);
        let (solved, solution_json) = (result.is_solved(), result.solution_cell());
        let StoredResult { best, evaluations, solution, extras, .. } = result;
        Self {
            id: run.id.to_string(),
            is_confirming: slot.phase == Phase::Confirm,
            algorithm: algorithm.name.clone(),
            setting: setting.id.clone(),
            label: setting.label.clone(),
            is_chosen: folder
                .chosen
                .as_ref()
                .is_some_and(|all| all[slot.algorithm] == slot.setting),
            instance: instance.name.clone(),
            replicate: slot.replicate,
            solved: instance.target.map(|_| solved),
            best: best.is_finite().then_some(best),
            violation: extras.violation,
            evaluations,
            failures: extras.failures,
            solution_json,
            solution,
            front: extras.front.into_iter().map(|own| (own.objectives, own.solution)).collect(),
        }
    }
}
