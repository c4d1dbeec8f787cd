//! One run, an epoch at a time.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use archipel_core::Error;
use archipel_core::evolution::Snapshot;
use archipel_core::genome::raw::{self, Block};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::island::{Island, SAMPLE, Signals};
use crate::ledger::{Ledger, Totals};
use crate::pace::Pace;
use crate::{Mode, Model, Observer, Reason, Trace, asynchronous};

/// About the most memory that an epoch's records take.
const RECORD_BYTES: usize = 1 << 20;

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The rule that ended it.
    pub reason: Reason,
    /// The best fitness found.
    pub best: f64,
    /// The solution with that fitness.
    pub solution: Vec<f64>,
    /// The evaluations spent.
    pub evaluations: u64,
    /// Those of them that local search spent.
    pub neighbours: u64,
    /// The generation in which it ended.
    pub generations: u64,
    /// How its best cost fell.
    pub trace: Trace,
    /// The time that it took.
    pub seconds: f64,
}

/// Where a run stands after an epoch.
#[derive(Debug)]
pub enum Progress {
    /// It goes on, and may be saved.
    Running,
    /// It is over.
    Finished(Outcome),
    /// It was told to stop at once, and can neither go on nor be saved.
    Abandoned,
}

/// A run between two epochs, as plain data.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    populations: Vec<Snapshot>,
    totals: Totals,
    elapsed: Duration,
}

/// A run in progress.
pub struct Archipelago<'a> {
    model: &'a Model,
    islands: Vec<Island<'a>>,
    ledger: Ledger<'a>,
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
        if checkpoint.populations.len() != run.islands.len() {
            return None;
        }
        for (island, snapshot) in run.islands.iter_mut().zip(checkpoint.populations) {
            island.population.restore(snapshot)?;
        }
        run.ledger.totals = checkpoint.totals;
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
        let sample = SAMPLE * size_of::<Block>() * raw::stride(&model.problem.describe().shape);
        Self {
            model,
            islands: Island::all(model, seed, &signals),
            ledger: Ledger::new(model),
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
            populations: self.islands.iter().map(|island| island.population.snapshot()).collect(),
            totals: self.ledger.totals.clone(),
            elapsed: self.earlier + self.started.elapsed(),
        }
    }

    /// The evaluations spent and the generations finished so far.
    pub fn spent(&self) -> (u64, u64) {
        (self.ledger.totals.evaluations, self.ledger.totals.generation)
    }

    /// Runs to the end, or returns `None` if abandoned.
    pub fn finish(mut self, observer: &mut dyn Observer) -> Result<Option<Outcome>, Error> {
        loop {
            match self.epoch(observer)? {
                Progress::Running => {}
                Progress::Finished(outcome) => return Ok(Some(outcome)),
                Progress::Abandoned => return Ok(None),
            }
        }
    }

    /// Runs some generations on the current rayon pool: an asynchronous run, all of them.
    pub fn epoch(&mut self, observer: &mut dyn Observer) -> Result<Progress, Error> {
        let reason = match &self.model.migration {
            Some(migration) if migration.mode == Mode::Asynchronous => {
                let Self { islands, ledger, signals, .. } = self;
                asynchronous::run(self.model, migration, islands, ledger, signals, observer)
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
        reason?.map_or(Ok(Progress::Running), |reason| self.outcome(reason).map(Progress::Finished))
    }

    /// Runs each island as a task of its own, and returns the epoch's last generation.
    fn evolve(&mut self) -> u64 {
        let migration = self.model.migration.as_ref();
        let first = self.ledger.totals.generation;
        let next_migration = migration
            .map_or(u64::MAX, |migration| first.max(1).next_multiple_of(migration.interval));
        let length = self.pace.length().min(self.longest_epoch);
        let last = (first + length - 1).min(next_migration).min(self.ledger.horizon());

        let task = |island: &mut Island<'_>| {
            (first..=last).all(|generation| island.advance(generation));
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
        for generation in self.ledger.totals.generation..=last {
            for island in &mut self.islands {
                self.ledger.enter(island.index, island.next_record(generation)?);
                if self.ledger.target_reached().is_some() {
                    break;
                }
            }
            let out_of_time = late && self.islands.iter().all(|island| island.records.is_empty());
            let reason = self.ledger.rule_met(out_of_time);
            self.ledger.close(reason.is_some(), observer);
            if reason.is_some() {
                return Ok(reason);
            }
        }
        if let Some(migration) =
            self.model.migration.as_ref().filter(|migration| migration.is_due_after(last))
        {
            for island in &mut self.islands {
                island.receive(migration, last, |arrival| {
                    self.ledger.enter_arrival(&arrival, observer)
                });
            }
        }
        Ok(None)
    }

    fn outcome(&self, reason: Reason) -> Result<Outcome, Error> {
        let (problem, totals) = (&self.model.problem, &self.ledger.totals);
        let champion = self.islands[totals.improved_on].population.champion();
        let champion =
            champion.ok_or_else(|| Error::new("the run ended before its first evaluation"))?;
        champion
            .check()
            .map_err(|error| Error::new(format!("an operator broke a genome: {error}")))?;
        Ok(Outcome {
            reason,
            best: problem.describe().goal.orient(totals.trace.best()),
            solution: problem.solution(champion),
            evaluations: totals.evaluations,
            neighbours: totals.neighbours,
            generations: totals.generation,
            trace: totals.trace.clone(),
            seconds: (self.earlier + self.started.elapsed()).as_secs_f64(),
        })
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}
