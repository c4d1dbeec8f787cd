//! The pool's threads, each taking the next run until none is left.
//!
//! A thread that is out of runs goes back to the pool, where it helps with the others' islands.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use archipel_core::Problem;
use archipel_results::{Folder, Journal, Location, Reusable, SavedRun, Stage, StoredRun};
use archipel_study::identity::RunId;
use archipel_study::{Failure, Study};
use crossbeam_channel::Sender;

use crate::Runner;
use crate::function::FailureWatch;
use crate::memory::MemoryBudget;

/// A whole run, in the units of a thread's progress.
pub(super) const WHOLE: f64 = 1e6;

/// A run that is yet to be done: the index of its group in the stage, and its replicate.
pub(super) type PendingRun = (u32, u32);

/// A run that a worker has stored.
pub(super) struct FinishedRun {
    pub id: RunId,
    pub location: Location,
    pub problem: Arc<dyn Problem>,
    pub at: Instant,
}

/// What a sweep shares with its threads, in all its stages.
pub(crate) struct Shared {
    pub runner: Runner,
    pub study: Arc<Study>,
    pub folder: Folder,
    pub journal: Journal,
    pub reusable: Reusable,
    pub failures: Arc<FailureWatch>,
}

/// What the threads share while they work on one stage.
pub(super) struct Workers {
    pub sweep: Arc<Shared>,
    pub stage: Stage,
    pub pending: Vec<PendingRun>,
    /// How many of them are taken.
    pub taken: AtomicUsize,
    pub checkpoints: Mutex<HashMap<RunId, SavedRun>>,
    pub memory: MemoryBudget,
    /// Finished runs that are held back until some evaluation succeeds.
    pub fruitless: Mutex<Vec<(StoredRun, Arc<dyn Problem>)>>,
    /// About how many probes each problem has.
    pub probes: Mutex<HashMap<u64, usize>>,
    /// Asks each run to save itself at the end of its epoch.
    pub stopping: AtomicBool,
    /// Ends the runs that were too slow for that.
    pub abandoned: Arc<AtomicBool>,
    /// How far each thread is into its run.
    pub progress: Vec<AtomicU32>,
}

impl Workers {
    /// The runs in progress, as a number of whole ones.
    pub fn under_way(&self) -> f64 {
        self.progress.iter().map(|progress| f64::from(progress.load(Relaxed))).sum::<f64>() / WHOLE
    }

    pub fn work(&self, thread: usize, reports: &Sender<Result<FinishedRun, Failure>>) {
        while !self.stopping.load(Relaxed)
            && !self.sweep.runner.cancel.load(Relaxed)
            && let Some(&(group, replicate)) = self.pending.get(self.taken.fetch_add(1, Relaxed))
        {
            let run =
                self.stage.slot(group as usize, 1).group(&self.sweep.study).run(replicate.into());
            let progress = &self.progress[thread];
            let done = catch_unwind(AssertUnwindSafe(|| self.execute(&run, progress)))
                .unwrap_or_else(|_| Err(Failure::work(format!("{} panicked", run.title()))));
            progress.store(0, Relaxed);
            self.stopping.fetch_or(done.is_err(), Relaxed);
            if let Some(report) = done.transpose() {
                // Nobody listens once the runs are abandoned, and the journal has it anyway.
                let _ = reports.send(report);
            }
        }
    }

    /// Appends a finished run to the journal.
    pub fn store(
        &self,
        record: StoredRun,
        problem: Arc<dyn Problem>,
    ) -> Result<FinishedRun, Failure> {
        let (id, location) = (record.id, self.sweep.journal.append_run(record)?);
        self.sweep.runner.has_stored.store(true, Relaxed);
        Ok(FinishedRun { id, location, problem, at: Instant::now() })
    }
}
