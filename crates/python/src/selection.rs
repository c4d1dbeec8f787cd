//! Which settings and runs the plots show, as `compare` chooses and ranks them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use archipel_analysis::{critical_difference, friedman, mean_ranks};
use archipel_report::{Report, pictured_islands};
use archipel_results::{FolderRuns, RunSummary, Slot};
use archipel_runner::Runner;
use archipel_study::{Failure, Phase, Registry};
use pyo3::prelude::*;

use crate::errors::exception;

/// A folder's best settings, and their runs.
#[pyclass(module = "archipel._engine")]
pub struct Selection {
    /// The phase that `compare` judges.
    #[pyo3(get)]
    phase: String,
    #[pyo3(get)]
    unfinished: bool,
    /// The id of each algorithm's best setting.
    #[pyo3(get)]
    best_settings: BTreeMap<String, String>,
    results: FolderRuns,
}

#[pymethods]
impl Selection {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        let (comparison, results) = py.detach(|| Report::with_runs(&folder)).map_err(exception)?;
        let best = comparison.best_settings.into_iter();
        Ok(Self {
            phase: comparison.phase.name().to_owned(),
            unfinished: comparison.unfinished,
            best_settings: best.map(|own| (own.algorithm, own.setting)).collect(),
            results,
        })
    }

    /// The id of a best setting's middle run, or of the better of the middle two.
    fn median_run(&self, phase: &str, algorithm: &str, instance: &str) -> Option<String> {
        let mut runs = self.runs(phase, algorithm, instance)?.to_vec();
        runs.sort_by(|a, b| a.observation.order(&b.observation));
        Some(runs[(runs.len() - 1) / 2].id.to_string())
    }

    /// The id of a best setting's first run.
    fn first_run(&self, phase: &str, algorithm: &str, instance: &str) -> Option<String> {
        Some(self.runs(phase, algorithm, instance)?[0].id.to_string())
    }

    /// What a run's islands did, as JSON, if it has several. A run of a built-in problem that
    /// stores no summary is made again.
    fn islands(&mut self, py: Python<'_>, run_id: &str) -> PyResult<Option<String>> {
        let (FolderRuns { manifest, runs, .. }, id) = (&self.results, run_id.parse());
        let has_islands =
            |slot: Slot| manifest.algorithms[slot.algorithm].settings[slot.setting].islands() > 1;
        let Some(&run) = runs.iter().find(|run| Ok(run.id) == id && has_islands(run.slot)) else {
            return Ok(None);
        };
        let read = || -> Result<_, Failure> {
            let stored = self.results.record(&run)?;
            if let Some(pictured) = stored.and_then(|stored| pictured_islands(&stored.result)) {
                return Ok(Some(pictured));
            }
            let (folder, registry) = (&self.results.folder, Registry::default());
            Ok(pictured_islands(&Runner::default().summarise(folder, run_id, &registry, false)?))
        };
        Ok(py.detach(read).map_err(exception)?.map(|data| data.to_string()))
    }

    /// The algorithms' mean ranks, Nemenyi's critical difference, and on how many of the instances
    /// they rest: those that all have run. Nothing, without two algorithms and such an instance.
    fn mean_ranks(
        &self,
        phase: &str,
        algorithms: Vec<String>,
        instances: Vec<String>,
    ) -> Option<(Vec<f64>, f64, usize)> {
        let ranks_on = |instance: &String| {
            let sample = |algorithm: &String| {
                let runs = self.runs(phase, algorithm, instance)?;
                Some(vec![Vec::from_iter(runs.iter().map(|run| run.observation))])
            };
            Some(mean_ranks(&algorithms.iter().map(sample).collect::<Option<Vec<_>>>()?))
        };
        let ranks: Vec<Vec<f64>> = instances.iter().filter_map(ranks_on).collect();
        (algorithms.len() > 1 && !ranks.is_empty()).then(|| {
            let difference = critical_difference(algorithms.len(), ranks.len());
            (friedman(&ranks).mean_ranks, difference, ranks.len())
        })
    }
}

impl Selection {
    /// The runs of an algorithm's best setting on an instance, if it has any.
    fn runs(&self, phase: &str, algorithm: &str, instance: &str) -> Option<&[RunSummary]> {
        let (manifest, id) = (&self.results.manifest, self.best_settings.get(algorithm)?);
        let phase = [Phase::Search, Phase::Confirm].into_iter().find(|own| own.name() == phase)?;
        let algorithm = manifest.algorithms.iter().position(|own| own.name == algorithm)?;
        let setting =
            manifest.algorithms[algorithm].settings.iter().position(|own| own.id == *id)?;
        let mut instances = manifest.instances.iter().filter(|entry| entry.phase == phase);
        let instance = instances.position(|entry| entry.name == instance)?;
        let slot = Slot { phase, algorithm, setting, instance, replicate: 1 };
        Some(self.results.group(slot)).filter(|runs| !runs.is_empty())
    }
}
