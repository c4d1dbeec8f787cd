//! One run, an epoch at a time.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use archipel_core::Error;
use archipel_core::genome::raw::genome_bytes;
use rayon::prelude::*;

use crate::aggregator::Aggregator;
use crate::island::{Island, Signals};
use crate::pace::Pace;
use crate::record::SAMPLE;
use crate::result::Ending;
use crate::{Checkpoint, Mode, Model, Observer, Reason, RunResult, asynchronous};

/// About the most memory that an epoch's records take.
const RECORD_BYTES: usize = 1 << 20;

/// Where a run stands after an epoch.
#[derive(Debug)]
pub enum Progress {
    /// It goes on, and may be saved.
    Running,
    /// It is over.
    Finished(Box<RunResult>),
    /// It was told to stop at once, and can neither go on nor be saved.
    Abandoned,
}

/// A run in progress.
pub struct Archipelago<'a> {
    model: &'a Model,
    seed: u64,
    islands: Vec<Island<'a>>,
    aggregator: Aggregator<'a>,
    signals: Arc<Signals>,
    pace: Pace,
    longest_epoch: u64,
    started: Instant,
    /// The time that it had taken before `started`.
    earlier: Duration,
}

impl<'a> Archipelago<'a> {
    /// A run from its start. Setting `abandoned` ends even a long generation.
    pub fn new(model: &'a Model, seed: u64, abandoned: Arc<AtomicBool>) -> Self {
        Self::after(Duration::ZERO, model, seed, abandoned)
    }

    /// A run from a checkpoint, unless that is of another model.
    pub fn resume(
        model: &'a Model,
        seed: u64,
        abandoned: Arc<AtomicBool>,
        checkpoint: Checkpoint,
    ) -> Option<Self> {
        let mut run = Self::after(checkpoint.elapsed, model, seed, abandoned);
        if checkpoint.islands.len() != run.islands.len() {
            return None;
        }
        for (island, snapshot) in run.islands.iter_mut().zip(checkpoint.islands) {
            island.deme.restore(snapshot, checkpoint.totals.generation).ok()?;
        }
        run.aggregator.totals = checkpoint.totals;
        Some(run)
    }

    fn after(earlier: Duration, model: &'a Model, seed: u64, abandoned: Arc<AtomicBool>) -> Self {
        let started = Instant::now();
        let allowed =
            model.stop.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let deadline =
            allowed.and_then(|allowed| started.checked_add(allowed.saturating_sub(earlier)));
        let signals =
            Arc::new(Signals { last_turn: AtomicU64::new(u64::MAX), deadline, abandoned });
        let recorded = SAMPLE + if model.keeps_members() { model.members() } else { 0 };
        let sample = recorded * genome_bytes(&model.description.shape);
        Self {
            model,
            seed,
            islands: Island::all(model, seed, &signals),
            aggregator: Aggregator::new(model),
            signals,
            pace: Pace::default(),
            longest_epoch: (RECORD_BYTES / (sample + 256 * model.islands.len())).max(1) as u64,
            started,
            earlier,
        }
    }

    /// All that is needed to go on from here.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            islands: self.islands.iter().map(|island| island.deme.snapshot()).collect(),
            totals: self.aggregator.totals.clone(),
            elapsed: self.earlier + self.started.elapsed(),
        }
    }

    /// The evaluations spent and the generations finished so far.
    pub fn spent(&self) -> (u64, u64) {
        (self.aggregator.totals.evaluations, self.aggregator.totals.generation)
    }

    /// How many evaluations have failed so far.
    pub fn failures(&self) -> u64 {
        self.aggregator.totals.failures.count
    }

    /// Runs to the end, or returns `None` if abandoned.
    pub fn finish(mut self, observer: &mut dyn Observer) -> Result<Option<RunResult>, Error> {
        loop {
            match self.epoch(observer)? {
                Progress::Running => {}
                Progress::Finished(result) => return Ok(Some(*result)),
                Progress::Abandoned => return Ok(None),
            }
        }
    }

    /// Runs some generations on the current rayon pool: an asynchronous run, all of them.
    pub fn epoch(&mut self, observer: &mut dyn Observer) -> Result<Progress, Error> {
        let reason = match &self.model.migration {
            Some(migration) if migration.mode == Mode::Asynchronous => {
                let Self { islands, aggregator, signals, .. } = self;
                asynchronous::run(self.model, migration, islands, aggregator, signals, observer)
                    .map(Some)
            }
            _ => {
                let last = self.evolve();
                self.merge(last, observer)
            }
        };
        if self.signals.abandoned.load(Relaxed) {
            return Ok(Progress::Abandoned);
        }
        match reason? {
            Some(reason) => Ok(Progress::Finished(Box::new(self.result(reason)?))),
            None => Ok(Progress::Running),
        }
    }

    /// Runs each island as a task of its own, and returns the epoch's last generation.
    fn evolve(&mut self) -> u64 {
        let migration = self.model.migration.as_ref();
        let first = self.aggregator.totals.generation;
        let next_migration = migration
            .map_or(u64::MAX, |migration| first.max(1).next_multiple_of(migration.interval));
        let length = self.pace.length().min(self.longest_epoch);
        let last = (first + length - 1).min(next_migration).min(self.aggregator.horizon());

        if self.model.keeps_members() && first > 0 {
            let members = self.islands.iter().map(|island| island.deme.members().clone());
            self.aggregator.members = members.collect();
        }

        let task = |island: &mut Island<'_>| {
            for generation in first..=last {
                if !island.advance(generation) {
                    break;
                }
            }
            if let Some(migration) = migration.filter(|_| last == next_migration) {
                island.send(migration, last);
            }
        };
        let generations = last - first + 1;
        let work = if self.islands.len() > 1 && self.pace.is_worth_sharing(generations) {
            self.islands.par_iter_mut().with_max_len(1).map(|island| timed(|| task(island))).sum()
        } else {
            timed(|| self.islands.iter_mut().for_each(task))
        };
        self.pace.measure(generations, work);
        last
    }

    /// Enters the epoch's records, then delivers its migrants unless the run is over.
    fn merge(&mut self, last: u64, observer: &mut dyn Observer) -> Result<Option<Reason>, Error> {
        let late = self.signals.is_late();
        for generation in self.aggregator.totals.generation..=last {
            for island in &mut self.islands {
                self.aggregator.enter(island.index, island.next_record(generation)?)?;
                if self.aggregator.target_reached().is_some() {
                    break;
                }
            }
            let out_of_time = late && self.islands.iter().all(|island| island.records.is_empty());
            self.aggregator.measure_scheduled_front();
            let mut reason = self.aggregator.rule_met(out_of_time);
            if reason.is_some() {
                // The last front may yet reach the target.
                self.aggregator.measure_front(self.islands.iter().map(|own| own.deme.members()));
                reason = self.aggregator.target_reached().map(|_| Reason::Target).or(reason);
            }
            self.aggregator.close(reason.is_some(), observer);
            if reason.is_some() {
                return Ok(reason);
            }
        }
        if let Some(migration) =
            self.model.migration.as_ref().filter(|migration| migration.is_due_after(last))
        {
            for island in &mut self.islands {
                island.receive(migration, last, |arrival| {
                    self.aggregator.enter_arrival(&arrival, observer)
                });
            }
        }
        Ok(None)
    }

    fn result(&self, reason: Reason) -> Result<RunResult, Error> {
        let totals = &self.aggregator.totals;
        let members = if self.model.keeps_members() {
            self.aggregator.members.iter().collect()
        } else {
            self.islands.iter().map(|island| island.deme.members()).collect()
        };
        let best = self.islands[totals.improved_on].deme.best();
        let seconds = (self.earlier + self.started.elapsed()).as_secs_f64();
        Ending { model: self.model, seed: self.seed, totals, best, members }.result(reason, seconds)
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}
