//! One run of a sweep, from whatever the folder holds of it to its record.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use archipel_islands::{Archipelago, Log, Model, Progress, RunResult, Stop};
use archipel_results::{
    Inheritance, Location, MOST_PROBES, Recorder, SavedRun, StoredResult, StoredRun,
};
use archipel_study::{Failure, Run};

use super::workers::{FinishedRun, Shared, WHOLE, Workers};
use crate::function::{AnswerBook, locked};
use crate::runner::failure_of;

/// A signal that stops the sweep may end a fitness program too, as `scancel` does. So a failure
/// this shortly before the stop, or after it, may be no fault of its genome.
const SIGNAL_SPREAD: Duration = Duration::from_secs(1);
/// A quicker run of a built-in problem is made again for a larger budget, and not kept.
const WORTH_CONTINUING: Duration = Duration::from_secs(2);
/// About how many probes a run leaves.
const PROBES_A_RUN: usize = 3;

impl Workers {
    /// Does a run and stores it. Returns `None` if it was stopped, or must wait for a success.
    pub(super) fn execute(
        &self,
        run: &Run<'_>,
        progress: &AtomicU32,
    ) -> Result<Option<FinishedRun>, Failure> {
        let Shared { runner, study, folder, journal, reusable, failures } = &*self.sweep;
        let instance = run.group.instance;
        // The report shows the islands of the first replicate, and must not make it again.
        let log = Log { summary: run.replicate == 1, ..study.setup.log };
        let model = run.group.assemble_with(instance.stop, log)?.model;
        let mut model = failures.watch(model, run);
        let mut states = Vec::new();
        if !model.reads_budget() {
            match reusable.inheritance(run)? {
                Inheritance::Whole(record) => {
                    return self.store(*record, instance.problem.clone()).map(Some);
                }
                Inheritance::States(inherited) => states = inherited,
            }
        }
        let Some(_reservation) = self.memory.reserve(run, &model, &self.stopping)? else {
            return Ok(None);
        };
        let mut book = None;
        if instance.is_users {
            let (opened, with_book) = AnswerBook::open(&self.sweep, run, model);
            (book, model) = (Some(opened), with_book);
        }

        let mut recorder = Recorder::new(journal);
        let mut has_checkpoint = locked(&self.checkpoints).contains_key(&run.id);
        let started = Instant::now();
        let mut archipelago = self.begin(run, &model, &states, &mut recorder)?;
        if let Some(book) = &book {
            book.recall(reusable.answers(run, archipelago.spent().0)?);
        }
        let ended = self.evolve(run, &mut archipelago, &mut recorder, book.as_deref(), progress);
        let Ok(Some(result)) = ended else {
            let saved = book.map_or(Ok(()), |book| book.save());
            return ended.and(saved).map(|()| None);
        };

        has_checkpoint |= started.elapsed() >= runner.checkpoint_interval;
        let is_fruitless = self.is_fruitless(run);
        if let Some(book) = book.filter(|_| !is_fruitless) {
            book.close(self.wants_probes(run))?;
        }
        let most = continuation_bytes(instance.is_users, result.seconds);
        let continuation = recorder.continuation.map(|state| state.append(run, most, journal));
        let record = StoredRun {
            continuation: continuation.transpose()?.flatten(),
            ..StoredRun::of(run, StoredResult::of(run, result), recorder.logs)
        };
        if is_fruitless {
            locked(&self.fruitless).push((record, instance.problem.clone()));
            return Ok(None);
        }
        let stored = self.store(record, instance.problem.clone())?;
        if has_checkpoint {
            journal.sync()?;
            folder.discard_checkpoint(run.id);
        }
        Ok(Some(stored))
    }

    /// The run from its checkpoint, or from the end of a smaller budget, or from its start.
    fn begin<'m>(
        &self,
        run: &Run<'_>,
        model: &'m Model,
        states: &[Location],
        recorder: &mut Recorder<'_>,
    ) -> Result<Archipelago<'m>, Failure> {
        let own = locked(&self.checkpoints).remove(&run.id);
        let inherited = states.iter().map(|&state| self.sweep.reusable.state(state));
        for saved in [Ok(own)].into_iter().chain(inherited) {
            if let Some(SavedRun { logs, state }) = saved?
                && let Some(resumed) =
                    Archipelago::resume(model, run.seed, self.abandoned.clone(), state)
            {
                recorder.logs = logs;
                return Ok(resumed);
            }
        }
        Ok(Archipelago::new(model, run.seed, self.abandoned.clone()))
    }

    /// Runs epochs until the run ends or is stopped, and saves it now and then.
    fn evolve(
        &self,
        run: &Run<'_>,
        archipelago: &mut Archipelago<'_>,
        recorder: &mut Recorder<'_>,
        book: Option<&AnswerBook>,
        progress: &AtomicU32,
    ) -> Result<Option<RunResult>, Failure> {
        let (instance, runner) = (run.group.instance, &self.sweep.runner);
        archipelago.pause_at(runner.cancel.clone());
        let (started, is_resumed) = (Instant::now(), archipelago.spent().0 > 0);
        let (mut last_saved, mut is_worth_continuing) = (started, false);
        let (mut failures, mut last_failure) = (archipelago.failures(), None);
        loop {
            if !is_worth_continuing
                && (instance.is_users || is_resumed || started.elapsed() > WORTH_CONTINUING)
            {
                archipelago.keep_continuation();
                is_worth_continuing = true;
            }
            book.inspect(|book| book.spent.store(archipelago.spent().0, Relaxed));
            let state = archipelago.epoch(recorder).map_err(|error| failure_of(run, &error))?;
            recorder.failure.take().map_or(Ok(()), Err)?;
            let failures_now = match &state {
                Progress::Finished(result) => {
                    result.extras.failures + result.extras.failed_reevaluations
                }
                _ => archipelago.failures(),
            };
            if failures_now > failures {
                (failures, last_failure) = (failures_now, Some(Instant::now()));
            }
            if runner.is_cancelled() && last_failure.is_some_and(|at| at.elapsed() < SIGNAL_SPREAD)
            {
                return Ok(None);
            }
            match state {
                Progress::Running => {}
                Progress::Finished(result) => return Ok(Some(*result)),
                Progress::Abandoned => return Ok(None),
            }
            progress.store((WHOLE * share_done(archipelago, instance.stop)) as u32, Relaxed);
            let stopping = self.stopping.load(Relaxed) || runner.is_cancelled();
            let is_due = stopping || last_saved.elapsed() >= runner.checkpoint_interval;
            if is_due && !self.is_fruitless(run) {
                book.map_or(Ok(()), AnswerBook::save)?;
                let saved =
                    SavedRun { logs: recorder.logs.clone(), state: archipelago.checkpoint() };
                saved.write(run, &self.sweep.journal)?;
                runner.has_stored.store(true, Relaxed);
                last_saved = Instant::now();
            }
            if stopping {
                return Ok(None);
            }
        }
    }

    /// Whether a run is of a user's function that has never succeeded, and may simply be broken.
    fn is_fruitless(&self, run: &Run<'_>) -> bool {
        run.group.instance.is_users && !self.sweep.failures.has_succeeded()
    }

    /// Whether a finished run is among the first few of its instance.
    fn wants_probes(&self, run: &Run<'_>) -> bool {
        let problem = self.sweep.study.problem_key(run.group.instance);
        let mut counts = locked(&self.probes);
        let count = counts.entry(problem).or_insert(self.sweep.reusable.probe_count(problem));
        *count += PROBES_A_RUN;
        *count < MOST_PROBES + 2 * PROBES_A_RUN
    }
}

/// The most bytes that a run's continuation may take, for the time that it would save.
fn continuation_bytes(is_users: bool, seconds: f64) -> usize {
    (if is_users { 1e6 * (1.0 + seconds) } else { 1e5 * seconds }) as usize
}

/// How near a run is to its budget or its last generation, from 0 to 1.
fn share_done(archipelago: &Archipelago<'_>, stop: Stop) -> f64 {
    let (evaluations, generations) = archipelago.spent();
    let share = |spent: u64, limit: Option<u64>| {
        limit.map_or(0.0, |limit| spent as f64 / (limit as f64 + 1.0))
    };
    share(evaluations, stop.evaluations).max(share(generations, stop.generations))
}
