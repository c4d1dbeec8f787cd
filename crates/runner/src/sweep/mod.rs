//! Runs what a folder lacks, and keeps its CSV files up with the finished runs.

mod crew;
mod scope;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::{Duration, Instant};

use archipel_results::Manifest;
use archipel_results::{ENGINE, Folder, Header, Journal, SavedRun, Store, terms};
use archipel_results::{Tables, best_settings};
use archipel_study::identity::RunId;
use archipel_study::{Failure, Phase, Plan, Study, limits};
use crossbeam_channel::RecvTimeoutError;

use crew::Crew;
pub use scope::{Scope, Shard};

/// How often finished runs are collected. Waking for each one would slow tiny runs down.
const TICK: Duration = Duration::from_millis(25);
/// How long runs get to save themselves after Ctrl-C.
const GRACE: Duration = Duration::from_millis(500);
/// The shortest wait between two refreshes of the CSV files.
const REFRESH: Duration = Duration::from_secs(5);
const CHECKPOINT_VARIABLE: &str = "ARCHIPEL_CHECKPOINT_SECONDS";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// How far a phase has got.
#[derive(Debug, Clone, Copy)]
pub struct Status {
    /// The phase.
    pub phase: Phase,
    /// The runs that this process has to do in it.
    pub pending: usize,
    /// Those of them that are finished.
    pub finished: usize,
    /// The runs in progress, as a number of whole ones.
    pub under_way: f64,
}

/// Hears about a sweep as it goes.
pub trait Watcher {
    /// Called many times a second.
    fn status(&mut self, status: Status);
    /// Something that the user should know, though the sweep goes on.
    fn warn(&mut self, warning: &str);
}

/// How a sweep ended, if it did not fail.
#[derive(Debug, Clone, Copy, Default)]
pub struct Summary {
    /// The runs that it did.
    pub ran: usize,
    /// The runs of its scope that were done before.
    pub kept: usize,
    /// Whether it was stopped with runs left.
    pub interrupted: bool,
}

/// Does the runs of `scope` that the folder lacks, until `interrupt` is set.
///
/// Whatever happens, finished runs stay; and unless it is a shard, the CSV files then hold them.
pub fn sweep(
    study: &Arc<Study>,
    path: &Path,
    scope: Scope,
    interrupt: &AtomicBool,
    watcher: &mut dyn Watcher,
) -> Result<Summary, Failure> {
    let (folder, checkpoint_interval) = (Folder::new(path), checkpoint_interval()?);
    let Some((store, _lock)) = enter(&folder, study, scope, interrupt, watcher)? else {
        return Ok(Summary { interrupted: true, ..Summary::default() });
    };
    let journal = Arc::new(Journal::new(
        &folder.store(),
        Header { engine: ENGINE, fingerprint: terms(&study.setup.resolved) },
    ));
    let mut tables = None;
    if scope.shard.is_none() {
        Manifest::write(study, &folder, journal.id)?;
        tables = Some(Tables::create(study, study.setup.log, &folder, journal.id)?);
    }
    let pool = limits::thread_pool(scope.threads)?;
    let (summary, failure) = (Summary::default(), None);
    let mut sweep = Sweep {
        folder,
        store,
        journal,
        tables,
        pool,
        scope,
        checkpoint_interval,
        interrupt,
        watcher,
        summary,
        failure,
    };

    let search = Plan::search(study);
    sweep.run_phase(&search, true);
    if study.setup.confirm.is_some()
        && let Some(best) = best_settings(&search, &mut sweep.store)?
    {
        // A shard leaves this phase to the next round, unless it found its search done.
        let has_searched = scope.shard.is_some() && sweep.summary.ran > 0;
        sweep.run_phase(&Plan::confirm(study, best), !scope.search_only && !has_searched);
    }
    sweep.finish()
}

/// Checks that a study may go on in a folder, and gives the folder its manifest, without running.
pub fn prepare(study: &Study, path: &Path) -> Result<(), Failure> {
    let folder = Folder::new(path);
    Store::admit(&folder, study)?;
    folder.create().map_err(Failure::before_work)?;
    Manifest::write(study, &folder, std::process::id().into())
}

fn checkpoint_interval() -> Result<Duration, Failure> {
    let Ok(text) = std::env::var(CHECKPOINT_VARIABLE) else { return Ok(CHECKPOINT_INTERVAL) };
    let interval = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    interval.ok_or_else(|| {
        Failure::input(format!("{CHECKPOINT_VARIABLE} must be a number of seconds, not {text:?}"))
    })
}

/// Reads the folder, after waiting for any other plain run in it. `None` if interrupted meanwhile.
fn enter(
    folder: &Folder,
    study: &Study,
    scope: Scope,
    interrupt: &AtomicBool,
    watcher: &mut dyn Watcher,
) -> Result<Option<(Store, Option<File>)>, Failure> {
    let store = Store::admit(folder, study)?;
    folder.create().map_err(Failure::before_work)?;
    if scope.shard.is_some() {
        return Ok(Some((store, None)));
    }
    if let Some(lock) = folder.try_lock()? {
        return Ok(Some((store, Some(lock))));
    }
    watcher.warn(&format!("another run is at work in {}; waiting for it", folder.path.display()));
    while !interrupt.load(Relaxed) {
        if let Some(lock) = folder.try_lock()? {
            return Ok(Some((Store::admit(folder, study)?, Some(lock))));
        }
        std::thread::sleep(TICK);
    }
    Ok(None)
}

struct Sweep<'a> {
    folder: Folder,
    store: Store,
    journal: Arc<Journal>,
    /// None for a shard, and after a failure to write them.
    tables: Option<Tables>,
    pool: rayon::ThreadPool,
    scope: Scope,
    checkpoint_interval: Duration,
    interrupt: &'a AtomicBool,
    watcher: &'a mut dyn Watcher,
    summary: Summary,
    /// The first failure. It stops the runs, but not the saving of those that finished.
    failure: Option<Failure>,
}

impl Sweep<'_> {
    /// Does a plan's missing runs if `may_run`, and in any case writes its finished ones.
    fn run_phase(&mut self, plan: &Plan, may_run: bool) {
        let (mut pending, mut stored) = (Vec::new(), 0);
        for (index, run) in plan.runs().enumerate().filter(|(index, _)| self.scope.includes(*index))
        {
            if self.store.has(run.id) { stored += 1 } else { pending.push(index as u32) }
        }
        self.summary.kept += stored;
        if may_run && !pending.is_empty() && self.failure.is_none() {
            self.store.damage.drain(..).for_each(|damage| self.watcher.warn(&damage));
            let crew = Arc::new(self.crew(plan, pending));
            let finished = self.supervise(&crew);
            self.summary.ran += finished;
            self.summary.interrupted |= finished < crew.pending.len();
        }
        self.with_tables(|tables, store| tables.complete(plan, store));
    }

    fn crew(&mut self, plan: &Plan, pending: Vec<u32>) -> Crew {
        let saved: HashSet<RunId> =
            self.folder.checkpoints().unwrap_or_default().into_iter().collect();
        let mut checkpoints = HashMap::new();
        let runs =
            pending.iter().take_while(|_| !saved.is_empty()).map(|&index| plan.run(index as usize));
        for run in runs.filter(|run| saved.contains(&run.id)) {
            match SavedRun::read(&self.folder, run.id, &self.journal.header, &self.store) {
                Some(checkpoint) => drop(checkpoints.insert(run.id, checkpoint)),
                None => self.watcher.warn(&format!(
                    "the checkpoint of {} is damaged or outdated; it starts again",
                    run.title()
                )),
            }
        }
        Crew {
            plan: plan.clone(),
            pending,
            taken: 0.into(),
            checkpoints: checkpoints.into(),
            checkpoint_interval: self.checkpoint_interval,
            folder: self.folder.clone(),
            journal: self.journal.clone(),
            stopping: self.interrupt.load(Relaxed).into(),
            abandoned: Arc::default(),
            progress: (0..self.pool.current_num_threads()).map(|_| AtomicU32::new(0)).collect(),
        }
    }

    /// Collects the crew's runs until it is done or stopped, and returns how many it finished.
    fn supervise(&mut self, crew: &Arc<Crew>) -> usize {
        let (sender, reports) = crossbeam_channel::unbounded();
        // Nothing is ever sent here: the channel closes when the last thread is done.
        let (alive, all_done) = crossbeam_channel::bounded::<()>(0);
        let workers = crew.clone();
        self.pool.spawn_broadcast(move |thread| {
            let _alive = &alive;
            workers.work(thread.index(), &sender);
        });

        let (mut finished, mut stopped, mut refresh) = (0, None, Instant::now() + REFRESH);
        // Copies of the CSV files must not show fewer runs than those that they replace.
        let mut published = self.store.count();
        loop {
            let is_done = all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected);
            for report in reports.try_iter() {
                match report {
                    Ok((id, location)) => {
                        self.store.note(id, location);
                        finished += 1;
                    }
                    // A signal may have reached the user's program too, which is no fault of its.
                    Err(_) if self.interrupt.load(Relaxed) => {}
                    Err(failure) => self.failure = self.failure.take().or(Some(failure)),
                }
            }
            if self.failure.is_some() || self.interrupt.load(Relaxed) {
                crew.stopping.store(true, Relaxed);
                stopped.get_or_insert_with(Instant::now);
            }
            if is_done || stopped.is_some_and(|stopped: Instant| stopped.elapsed() > GRACE) {
                crew.abandoned.store(true, Relaxed);
                return finished;
            }
            let (phase, pending) = (crew.plan.phase, crew.pending.len());
            self.watcher.status(Status { phase, pending, finished, under_way: crew.under_way() });
            self.with_tables(|tables, store| {
                tables.follow(&crew.plan, store, Instant::now() + 4 * TICK)?;
                let started = Instant::now();
                if started >= refresh && tables.written > published && stopped.is_none() {
                    tables.publish_copies()?;
                    // Copying takes at most a hundredth of the time.
                    (published, refresh) =
                        (tables.written, Instant::now() + REFRESH.max(100 * started.elapsed()));
                }
                Ok(())
            });
        }
    }

    fn with_tables(&mut self, write: impl FnOnce(&mut Tables, &mut Store) -> Result<(), Failure>) {
        if let Some(Err(failure)) =
            self.tables.as_mut().map(|tables| write(tables, &mut self.store))
        {
            (self.tables, self.failure) = (None, self.failure.take().or(Some(failure)));
        }
    }

    fn finish(self) -> Result<Summary, Failure> {
        let published = self.tables.map_or(Ok(()), Tables::publish);
        let synced = self.journal.sync();
        self.failure.map_or(published, Err).and(synced)?;
        if self.scope.shard.is_none() && !self.scope.search_only && !self.summary.interrupted {
            self.folder.discard_checkpoints();
        }
        Ok(self.summary)
    }
}
