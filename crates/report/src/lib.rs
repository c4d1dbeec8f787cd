//! Reads a results folder and says which algorithm is better, by how much, and how sure that is.

pub mod render;

mod axes;
mod caveats;
mod choice;
mod comparison;
mod contrast;
mod costs;
mod curves;
mod elites;
mod error;
mod facts;
mod fairness;
mod runs;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use archipel_analysis::BOOTSTRAP_SEED;
use archipel_core::kinds::Value;
use archipel_results::Manifest;
pub use archipel_study::Phase;
pub use comparison::{
    AxisEffect, BestSetting, Comparison, Contrast, Estimate, Outcome, Success, Verdict,
};
pub use error::ReportError;
pub use facts::SettingFacts;
pub use fairness::fairness_warnings;

use choice::Choice;
use runs::Runs;

/// A difference is believed when its corrected p is below this.
const SIGNIFICANCE: f64 = 0.05;

/// What a study set out to do, which its runs alone do not tell.
#[derive(Clone, Debug)]
pub struct Design {
    /// Whether a higher fitness is better.
    pub maximise: bool,
    /// `stop.evaluations`.
    pub evaluation_limit: Option<u64>,
    /// `stop.generations`.
    pub generation_limit: Option<u64>,
    /// The runs of each setting on each instance, in the search.
    pub replicates: u64,
    /// The same under `[confirm]`, if the study has that table.
    pub confirm_replicates: Option<u64>,
    /// How many instances get a verdict: those of `[confirm]` if it names any, else the problem's.
    pub judged_instances: usize,
    /// The runs of the finished study, in both phases.
    pub planned_runs: u64,
    /// Every algorithm in study order, with the dotted names of its grid axes.
    pub axes: Vec<(String, Vec<String>)>,
}

impl Design {
    /// What the report needs to know beyond the runs.
    pub fn of(manifest: &Manifest) -> Self {
        let count =
            |value: Option<&Value>| value.and_then(Value::as_integer).map(|count| count as u64);
        let confirm_replicates = count(manifest.key("confirm", "replicates"));
        let judged = if confirm_replicates.is_some() { Phase::Confirm } else { Phase::Search };
        Self {
            maximise: manifest.maximise,
            evaluation_limit: count(manifest.key("stop", "evaluations")),
            generation_limit: count(manifest.key("stop", "generations")),
            replicates: count(manifest.study.get("replicates")).unwrap_or_default(),
            confirm_replicates,
            judged_instances: manifest
                .instances
                .iter()
                .filter(|instance| instance.phase == judged)
                .count(),
            planned_runs: manifest.runs,
            axes: manifest
                .algorithms
                .iter()
                .map(|algorithm| (algorithm.name.clone(), algorithm.axes.clone()))
                .collect(),
        }
    }

    fn has_grid(&self) -> bool {
        self.axes.iter().any(|(_, axes)| !axes.is_empty())
    }
}

/// Sets each algorithm's best setting against the baseline's, which is the first by default.
///
/// The folder may be unfinished, and may lack `timing.csv` and `curves.csv`.
pub fn compare(
    folder: &Path,
    design: &Design,
    baseline: Option<&str>,
) -> Result<Comparison, ReportError> {
    let baseline = baseline_name(design, baseline)?;
    let runs = Runs::read(folder, design)?;
    let choices: Vec<Choice> = runs.algorithms.iter().filter_map(Choice::of).collect();
    let phase = choice::judged_phase(&choices);

    let mut best_settings = contrast::judge(&choices, &baseline, phase, design);
    curves::attach(folder, phase, &mut best_settings)?;
    let cost_warning = costs::measured_warning(&choices, phase);

    let mut comparison = Comparison {
        phase,
        baseline,
        instances: runs.instances(phase),
        best_settings,
        axes: choices.iter().flat_map(axes::effects).collect(),
        unfinished: caveats::is_unfinished(&runs, design, phase),
        unconfirmed: phase == Phase::Search && design.has_grid(),
        unequal_costs: cost_warning.is_some(),
        warnings: Vec::new(),
    };
    comparison.warnings = caveats::warnings(&comparison, &runs, &choices, design);
    comparison.warnings.extend(fairness::setting_warnings(design, &facts::measured(&runs)));
    comparison.warnings.extend(cost_warning);
    Ok(comparison)
}

fn baseline_name(design: &Design, wanted: Option<&str>) -> Result<String, ReportError> {
    let names: Vec<String> = design.axes.iter().map(|(name, _)| name.clone()).collect();
    match wanted {
        None => Ok(names.into_iter().next().unwrap_or_default()),
        Some(wanted) if names.iter().any(|name| name == wanted) => Ok(wanted.to_owned()),
        Some(wanted) => Err(ReportError::UnknownBaseline { wanted: wanted.to_owned(), names }),
    }
}
