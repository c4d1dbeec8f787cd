//! Which settings and runs the plots show, as `compare` chooses and ranks them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use archipel_report::{BestSetting, Comparison, Ranking, Report, pictured_islands};
use archipel_results::{FolderRuns, RunSummary, Slot};
use archipel_runner::Runner;
use archipel_study::{Failure, Phase, Registry};
use pyo3::prelude::*;

use crate::errors::exception;

/// A folder's best settings, and their runs.
#[pyclass(module = "archipel._engine")]
pub struct Selection {
    comparison: Comparison,
    results: FolderRuns,
}

#[pymethods]
impl Selection {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        let (comparison, results) =
            py.detach(|| Report::read(&folder)).map_err(exception)?.into_parts();
        Ok(Self { comparison, results })
    }

    /// The phase that `compare` judges.
    #[getter]
    fn phase(&self) -> &'static str {
        self.comparison.phase.name()
    }

    #[getter]
    fn unfinished(&self) -> bool {
        self.comparison.unfinished
    }

    /// The id of each algorithm's best setting.
    #[getter]
    fn best_settings(&self) -> BTreeMap<String, String> {
        let all = self.comparison.best_settings.iter();
        all.map(|best| (best.algorithm.clone(), best.setting.clone())).collect()
    }

    /// The id of a best setting's median run.
    fn median_run(&self, phase: &str, algorithm: &str, instance: &str) -> Option<String> {
        Some(self.results.median_run(self.slot(phase, algorithm, instance)?)?.id.to_string())
    }

    /// The id of a best setting's first run.
    fn first_run(&self, phase: &str, algorithm: &str, instance: &str) -> Option<String> {
        Some(self.results.group(self.slot(phase, algorithm, instance)?).first()?.id.to_string())
    }

    /// What a run's islands did, as JSON, if it has several. A run of a built-in problem that
    /// stores no summary is made again.
    fn islands(&mut self, py: Python<'_>, run_id: &str) -> PyResult<Option<String>> {
        let has_islands =
            |run: &RunSummary| self.results.manifest.setting(run.slot).1.islands() > 1;
        let Some(run) = self.results.find(run_id).filter(has_islands) else { return Ok(None) };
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

    /// The algorithms' mean ranks, Nemenyi's critical difference, and the number and the name of
    /// the units that they rest on. Nothing, where the report would have no critical difference.
    fn mean_ranks(
        &self,
        phase: &str,
        algorithms: Vec<String>,
        instances: Vec<String>,
    ) -> Option<(Vec<f64>, f64, usize, &'static str)> {
        let settings: Vec<_> =
            algorithms.iter().map(|name| self.best(name)).collect::<Option<_>>()?;
        let ranking = Ranking::among(&self.results, &settings, Phase::named(phase)?, &instances)?;
        Some((ranking.mean_ranks, ranking.critical_difference?, ranking.instances, ranking.unit))
    }
}

impl Selection {
    fn best(&self, algorithm: &str) -> Option<&BestSetting> {
        self.comparison.best_settings.iter().find(|best| best.algorithm == algorithm)
    }

    /// The first replicate of an algorithm's best setting on an instance.
    fn slot(&self, phase: &str, algorithm: &str, instance: &str) -> Option<Slot> {
        let phase = Phase::named(phase)?;
        let mut instances = self.results.manifest.instances_of(phase).iter();
        Some(self.best(algorithm)?.slot(phase, instances.position(|own| own.name == instance)?))
    }
}
