//! The calling thread's job while the workers run a stage: it collects, reports and stops.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use archipel_problems::external::command;
use archipel_results::{SavedRun, Stage, Store, Tables};
use archipel_study::identity::RunId;
use archipel_study::{Failure, Fault};
use crossbeam_channel::RecvTimeoutError;

use super::state::Sweep;
use super::watcher::{Status, TICK};
use super::workers::{FinishedRun, PendingRun, Workers};
use crate::function::locked;
use crate::memory::MemoryBudget;

/// How long runs get to save themselves once the sweep is stopped.
const GRACE: Duration = Duration::from_millis(500);
/// The shortest wait between two refreshes of the CSV files.
const REFRESH: Duration = Duration::from_secs(5);
/// After so many failures and no success, the user hears of their causes.
const WORRYING: u64 = 300;

impl Sweep<'_> {
    /// Has the workers do these runs until they are done or stopped. Returns how many they finished.
    pub(super) fn supervise(&mut self, stage: &Stage, pending: Vec<PendingRun>) -> usize {
        let threads = self.resources.pool.current_num_threads();
        let workers = Arc::new(Workers {
            sweep: self.shared.clone(),
            checkpoints: self.checkpoints(stage, &pending).into(),
            stage: stage.clone(),
            pending,
            taken: 0.into(),
            memory: MemoryBudget::default(),
            fruitless: Mutex::default(),
            probes: Mutex::default(),
            stopping: self.shared.runner.is_cancelled().into(),
            abandoned: Arc::default(),
            progress: (0..threads).map(|_| 0.into()).collect(),
        });
        let (sender, reports) = crossbeam_channel::unbounded();
        // Nothing is ever sent here: the channel closes when the last thread is done.
        let (alive, all_done) = crossbeam_channel::bounded::<()>(0);
        let own = workers.clone();
        self.resources.pool.spawn_broadcast(move |thread| {
            let _alive = &alive;
            own.work(thread.index(), &sender);
        });

        let mut refresh = Refresh { due: Instant::now() + REFRESH, published: self.store.count() };
        let (mut finished, mut stopped, mut is_warned) = (0, None, false);
        loop {
            let is_done = all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected);
            for report in reports.try_iter() {
                match report {
                    Ok(run) => {
                        self.collect(run);
                        finished += 1;
                    }
                    // A signal may have reached the user's program too, which is no fault of its.
                    Err(_) if self.shared.runner.is_cancelled() => {}
                    Err(failure) if self.shared.failures.has_given_up() => self.give_up(failure),
                    Err(failure) => self.note_failure(Err(failure)),
                }
            }
            finished += self.settle_fruitless_runs(&workers, is_done);
            if self.shared.failures.fruitless_tries() >= WORRYING
                && !std::mem::replace(&mut is_warned, true)
            {
                self.watcher.warn(&self.shared.failures.complaint());
            }
            self.watch_program();
            if self.failure.is_some() || self.shared.runner.is_cancelled() {
                workers.stopping.store(true, Relaxed);
                stopped.get_or_insert_with(Instant::now);
            }
            if is_done || stopped.is_some_and(|stopped: Instant| stopped.elapsed() > GRACE) {
                workers.abandoned.store(true, Relaxed);
                return finished;
            }
            let (pending, under_way) = (workers.pending.len(), workers.under_way());
            self.watcher.status(Status { stage: &stage.name, pending, finished, under_way });
            // Before its last round, a race does not know how many rows its first setting will have.
            if stage.ends_phase && stopped.is_none() {
                self.with_tables(|tables, store| refresh.keep_up(tables, stage, store));
            }
        }
    }

    /// Stores the runs in which everything failed once anything has succeeded, and counts them.
    /// A function that is simply broken must leave no runs behind.
    fn settle_fruitless_runs(&mut self, workers: &Workers, is_done: bool) -> usize {
        let mut fruitless = locked(&workers.fruitless);
        if !self.shared.failures.has_succeeded() {
            if is_done && !fruitless.is_empty() && !self.shared.runner.is_cancelled() {
                self.give_up(Failure::work(self.shared.failures.complaint()));
            }
            return 0;
        }
        let mut stored = 0;
        for (record, problem) in fruitless.drain(..) {
            let run = workers.store(record, problem);
            stored += usize::from(run.is_ok());
            let collected = run.map(|run| self.collect(run));
            self.note_failure(collected);
        }
        stored
    }

    fn give_up(&mut self, failure: Failure) {
        self.note_failure(Err(Failure { fault: Fault::Fruitless, ..failure }));
    }

    fn collect(&mut self, run: FinishedRun) {
        self.store.note(run.id, run.location);
        if command(&*run.problem).is_some() {
            self.program_runs.push(run);
        }
    }

    fn checkpoints(&mut self, stage: &Stage, pending: &[PendingRun]) -> HashMap<RunId, SavedRun> {
        let saved: HashSet<RunId> =
            self.shared.folder.checkpoints().unwrap_or_default().into_iter().collect();
        let mut checkpoints = HashMap::new();
        if saved.is_empty() {
            return checkpoints;
        }
        for &(group, replicate) in pending {
            let run = stage.slot(group as usize, 1).group(self.study).run(replicate.into());
            if !saved.contains(&run.id) {
                continue;
            }
            match SavedRun::read(&self.shared.folder, &run, &self.store) {
                Some(checkpoint) => drop(checkpoints.insert(run.id, checkpoint)),
                None => self.watcher.warn(&format!(
                    "the checkpoint of {} is damaged or outdated; it starts again",
                    run.title()
                )),
            }
        }
        checkpoints
    }
}

/// When copies of the growing CSV files are next put in place.
struct Refresh {
    due: Instant,
    /// The runs in the files that are in place. A copy must not show fewer.
    published: usize,
}

impl Refresh {
    fn keep_up(
        &mut self,
        tables: &mut Tables<'_>,
        stage: &Stage,
        store: &mut Store,
    ) -> Result<(), Failure> {
        tables.follow(stage, store, Instant::now() + 4 * TICK)?;
        let started = Instant::now();
        if started >= self.due && tables.written() > self.published {
            tables.publish_copies()?;
            self.published = tables.written();
            // Copying takes at most a hundredth of the time.
            self.due = Instant::now() + REFRESH.max(100 * started.elapsed());
        }
        Ok(())
    }
}
