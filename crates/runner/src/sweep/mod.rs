//! Runs what a folder lacks, stage by stage, and keeps its CSV files up with the finished runs.

mod doubts;
mod entry;
mod execution;
mod function;
mod scope;
mod state;
mod supervise;
mod watcher;
mod workers;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use archipel_results::{Folder, Manifest, Schedule, Tables};
use archipel_study::{Failure, Study};

use entry::Entry;
pub use scope::{Scope, Shard};
use state::Sweep;
pub use state::SweepSummary;
pub use watcher::{Status, Watcher};
pub(crate) use workers::Shared;

use crate::Runner;
use crate::function::FailureWatch;

impl Runner {
    /// Does the runs of `scope` that the folder lacks, unless it is cancelled.
    ///
    /// Whatever happens, finished runs stay; and unless it is a shard, the CSV files then hold them.
    pub fn run(
        &self,
        study: &Arc<Study>,
        path: &Path,
        scope: Scope,
        watcher: &mut dyn Watcher,
    ) -> Result<SweepSummary, Failure> {
        let mut folder = Folder::new(path);
        folder.is_scratch = self.scratch;
        let (manifest, is_shard) = (Manifest::in_folder(study, path), scope.shard.is_some());
        if let Some(kept) = self.earlier_runs(&folder, study, &manifest)? {
            return Ok(SweepSummary { kept, ..SweepSummary::default() });
        }
        let Some(mut entry) = self.enter(&folder, study, &manifest, is_shard, watcher)? else {
            return Ok(SweepSummary { interrupted: true, ..SweepSummary::default() });
        };
        let schedule = Schedule::of(&manifest);
        self.with_resources(study, |resources| {
            let pool = (!scope.is_probed).then_some(resources.pool);
            self.check_function(study, &mut entry, pool, watcher)?;
            let Entry { folder, journal, admission, program, lock } = entry;
            if !is_shard {
                admission.take_over(&folder, study, &manifest)?;
            }
            drop(manifest);
            let mut store = admission.store;
            let tables =
                if is_shard { None } else { Some(Tables::create(study, &folder, &store)?) };
            let reusable = std::mem::take(&mut store.reusable);
            let mut problems = study.setup.instances().map(|instance| study.problem_key(instance));
            let failures = FailureWatch::new(problems.any(|problem| reusable.has_success(problem)));
            let runner = self.clone();
            let shared =
                Shared { runner, study: study.clone(), folder, journal, reusable, failures };
            let sweep = Sweep {
                shared: Arc::new(shared),
                study,
                scope,
                resources,
                watcher,
                store,
                program,
                program_checked: Instant::now(),
                program_edit: None,
                tables,
                program_runs: Vec::new(),
                summary: SweepSummary::default(),
                failure: None,
            };
            Ok(SweepSummary { lock, ..sweep.complete(&schedule)? })
        })
    }
}
