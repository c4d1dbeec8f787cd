//! One run, an epoch at a time.

mod ending;
mod merging;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use archipel_core::Error;

pub(crate) use self::merging::Finish;
use crate::aggregator::Aggregator;
use crate::clock::{Clock, Moment, Time, end_of};
use crate::island::Island;
use crate::scheduler::{self, Epoch};
use crate::shares::AdaptiveShares;
use crate::signals::Signals;
use crate::{Checkpoint, Model, Observer, RunResult, asynchronous};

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
    clock: Clock,
    shares: Option<AdaptiveShares>,
    /// The moment of the budget's last evaluation.
    budget_end: Moment,
    signals: Arc<Signals>,
    pause: Arc<AtomicBool>,
    may_continue: bool,
    /// What the islands do between two waits.
    work: Duration,
    /// The latest epochs in which no island could run. One may, so that the aggregator catches up.
    idle_epochs: u8,
    started: Instant,
    /// The time that it had taken before `started`.
    earlier: Duration,
}

impl<'a> Archipelago<'a> {
    /// A run from its start. Setting `abandoned` ends even a long generation.
    pub fn new(model: &'a Model, seed: u64, abandoned: Arc<AtomicBool>) -> Self {
        let mut run = Self::after(Duration::ZERO, model, seed, abandoned);
        run.deal_budget();
        run
    }

    /// A run from a checkpoint, unless that is of another model or past this one's budget.
    pub fn resume(
        model: &'a Model,
        seed: u64,
        abandoned: Arc<AtomicBool>,
        checkpoint: Checkpoint,
    ) -> Option<Self> {
        let Checkpoint { islands, totals, clock, shares, elapsed } = checkpoint;
        let mut run = Self::after(elapsed, model, seed, abandoned);
        if islands.len() != run.islands.len() {
            return None;
        }
        for (island, saved) in run.islands.iter_mut().zip(islands) {
            island.restore(saved).ok()?;
        }
        let is_within = |limit: Option<u64>, spent| limit.is_none_or(|limit| spent <= limit);
        let is_early = is_within(model.stop.generations, totals.generation);
        (run.aggregator.totals, run.clock, run.shares) = (totals, clock, shares);
        run.deal_budget();
        // The earlier budget may have ended before a change that this one reaches.
        run.adapt_shares();
        let has_budget =
            |own: &Island<'_>| run.clock.moment(own.index, own.at_break) <= run.budget_end;
        (is_early && run.islands.iter().all(|own| own.at_break == 0 || has_budget(own)))
            .then_some(run)
    }

    fn after(earlier: Duration, model: &'a Model, seed: u64, abandoned: Arc<AtomicBool>) -> Self {
        let (started, clock) = (Instant::now(), model.clock());
        let allowed =
            model.stop.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let deadline =
            allowed.and_then(|allowed| started.checked_add(allowed.saturating_sub(earlier)));
        let signals = Arc::new(Signals::new(model.islands.len(), deadline, abandoned));
        Self {
            model,
            seed,
            islands: Island::all(model, seed, &signals),
            aggregator: Aggregator::new(model),
            shares: model.adapts_shares.then(|| AdaptiveShares::new(model, &clock)),
            clock,
            budget_end: end_of(Time::NEVER),
            signals,
            pause: Arc::default(),
            may_continue: false,
            work: Duration::ZERO,
            idle_epochs: 0,
            started,
            earlier,
        }
    }

    /// Has an epoch end at the islands' next breaks once this flag is set.
    pub fn pause_at(&mut self, flag: Arc<AtomicBool>) {
        self.pause = flag;
    }

    /// Has the run hand the observer a [continuation](Observer::continuation) if it ends on
    /// `stop.evaluations` or `stop.generations`. It may be asked for between any two epochs.
    pub fn keep_continuation(&mut self) {
        self.may_continue = !self.model.reads_budget();
        self.islands.iter_mut().for_each(|island| island.may_continue = self.may_continue);
    }

    /// All that is needed to go on after an epoch that left the run [running](Progress::Running).
    pub fn checkpoint(&self) -> Checkpoint {
        self.save().expect("a running epoch leaves each island at a break")
    }

    fn save(&self) -> Option<Checkpoint> {
        Some(Checkpoint {
            islands: self.islands.iter().map(Island::save).collect::<Option<_>>()?,
            totals: self.aggregator.totals.clone(),
            clock: self.clock.clone(),
            shares: self.shares.clone(),
            elapsed: self.earlier + self.started.elapsed(),
        })
    }

    /// The evaluations spent and the generations finished so far.
    pub fn spent(&self) -> (u64, u64) {
        (self.aggregator.totals.evaluations(), self.aggregator.totals.generation)
    }

    /// How many evaluations have failed so far, whether or not the run will be charged for them.
    pub fn failures(&self) -> u64 {
        let pending = self.islands.iter().map(|island| island.records.failures());
        self.aggregator.totals.failures.count + pending.sum::<u64>()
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
        loop {
            let finish = if self.model.is_asynchronous() {
                let Self { model, islands, aggregator, clock, signals, .. } = self;
                asynchronous::run(model, islands, aggregator, clock, signals, observer).map(Some)
            } else {
                let has_run = self.evolve();
                self.idle_epochs = if has_run { 0 } else { self.idle_epochs + 1 };
                assert!(self.idle_epochs < 4, "no island can go on, and yet the run is not over");
                self.adapt_shares();
                self.merge(has_run, observer)
            };
            if self.signals.abandoned.load(Relaxed) {
                return Ok(Progress::Abandoned);
            }
            if let Some(finish) = finish? {
                return Ok(Progress::Finished(Box::new(self.result(finish, observer)?)));
            }
            // Once an island has ended, the others only have to catch up with it.
            if self.islands.iter().all(|island| island.end.is_none()) {
                return Ok(Progress::Running);
            }
        }
    }

    /// Lets each island make those of its evaluations that are among the budget's.
    fn deal_budget(&mut self) {
        let Some(budget) = self.model.stop.evaluations else { return };
        self.budget_end = (Time::DAWN, 0);
        for (island, allowed) in self.islands.iter_mut().zip(self.clock.allowances(budget)) {
            island.deme.allow(allowed);
            if allowed > 0 {
                self.budget_end = self.budget_end.max(self.clock.moment(island.index, allowed));
            }
        }
    }

    /// Runs the islands as far as they may go for now, and says whether any could.
    fn evolve(&mut self) -> bool {
        let (clock, totals) = (&self.clock, &self.aggregator.totals);
        // An island that is past the horizon shows a time that the run reaches.
        let reached = |horizon: u64| {
            let passed = self.islands.iter().zip(&totals.islands).filter_map(|(island, merged)| {
                let end =
                    island.records.breaks.get(horizon.checked_sub(merged.generations)? as usize)?;
                Some(clock.time(island.index, end.evaluations))
            });
            (horizon, passed.max().unwrap_or(Time::DAWN))
        };
        let mark = self.shares.as_ref().map_or(Time::NEVER, |shares| shares.mark);
        let will_report = |island: &Island<'_>| island.report.is_some() || island.is_active();
        let shares_may_change = self.islands.iter().all(will_report)
            && self.islands.iter().any(|island| island.report.is_none());
        let epoch = Epoch {
            model: self.model,
            clock,
            signals: &self.signals,
            pause: &self.pause,
            age: self.started.elapsed(),
            horizon: self.aggregator.horizon().map(reached),
            mark,
            end: if shares_may_change { mark } else { Time::NEVER },
            counted: totals.islands.iter().map(|island| island.evaluations).collect(),
        };
        let has_run = scheduler::run(&epoch, &mut self.islands, &mut self.work);
        self.islands.iter_mut().for_each(Island::collect_mail);
        has_run
    }

    /// Changes the shares once all islands have reported, unless the budget ends first.
    fn adapt_shares(&mut self) {
        let Some(shares) = &mut self.shares else { return };
        let times = self
            .islands
            .iter()
            .map(|own| Some(self.clock.time(own.index, own.report.as_ref()?.evaluations)));
        let last = times.collect::<Option<Vec<Time>>>().and_then(|times| times.into_iter().max());
        if last.is_some_and(|last| end_of(last) < self.budget_end) {
            let reports = self.islands.iter_mut().filter_map(|island| island.report.take());
            shares.adapt(self.model, &mut self.clock, reports.collect());
            self.deal_budget();
        }
    }
}
