//! A finished study as values.

use std::path::Path;

use archipel_core::solution::json_array;
use archipel_report::{Format, Report};
use archipel_results::{Manifest, Schedule, Store, StoredResult};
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
    pub(super) fn read(
        study: &archipel_study::Study,
        folder: &Path,
        mut warnings: Vec<String>,
    ) -> Result<Self, Failure> {
        let mut store = Store::open(folder)?;
        let position = store.position(study, &Schedule::of(&Manifest::of(study)))?;
        let mut runs = Vec::new();
        for stage in position.stages() {
            for (group, run) in stage.runs(study) {
                let slot = stage.slot(group, run.replicate);
                let is_chosen =
                    position.chosen.as_ref().is_some_and(|all| all[slot.algorithm] == slot.setting);
                runs.extend(
                    store.record(run.id)?.map(|stored| Run::of(&run, is_chosen, stored.result)),
                );
            }
        }
        let mut report = Report::read(folder, None)?;
        report.write_page()?;
        warnings.extend(report.comparison().warnings.iter().cloned());
        Ok(Self { runs, comparison: report.render(Format::Markdown)?, warnings })
    }
}

impl Run {
    fn of(run: &archipel_study::Run<'_>, is_chosen: bool, result: StoredResult) -> Self {
        let (group, solved) = (run.group, result.is_solved());
        let StoredResult { best, evaluations, solution, extras, .. } = result;
        Self {
            id: run.id.to_string(),
            is_confirming: group.phase == Phase::Confirm,
            algorithm: group.algorithm.name.clone(),
            setting: group.setting.id.clone(),
            label: group.setting.label.clone(),
            is_chosen,
            instance: group.instance.name.clone(),
            replicate: run.replicate,
            solved: group.instance.stop.target.map(|_| solved),
            best: best.is_finite().then_some(best),
            violation: extras.violation,
            evaluations,
            failures: extras.failures,
            solution_json: extras.named_solution.unwrap_or_else(|| json_array(&solution)),
            solution,
            front: extras.front.into_iter().map(|own| (own.objectives, own.solution)).collect(),
        }
    }
}
