//! The value that holds everything a sweep depends on besides its study and its folder.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use archipel_core::Error;
use archipel_islands::{Archipelago, Model, Observer, RunResult};
use archipel_problems::external::Processes;
use archipel_study::{Failure, Run, Study};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::function::FailureWatch;
use crate::memory::MemoryBudget;

/// Runs, estimates and verifies studies, one after another.
///
/// Each call starts its own threads and programs, and has ended them all when it returns. Nothing
/// is shared with the rest of the process, so several runners may work side by side.
#[derive(Clone)]
pub struct Runner {
    /// How many threads; by default one for each core.
    pub threads: Option<usize>,
    /// How often a run in progress is saved.
    pub checkpoint_interval: Duration,
    /// Go on in a folder although the fitness program has changed.
    pub allow_changed_program: bool,
    /// Digests of the parts of the fitness program that are not files, such as functions, by the
    /// names that a message gives them. They are recorded and checked as the files are.
    pub program_parts: BTreeMap<String, String>,
    /// Store every answer of a user's function, however quick, and with its solution.
    pub keeps_all_answers: bool,
    /// The folder is thrown away afterwards, so nothing waits for the disk.
    pub scratch: bool,
    /// Is set once a call has stored anything that the next one need not do again.
    pub has_stored: Arc<AtomicBool>,
    /// Setting this stops the call in progress, and any later one until it is cleared.
    pub cancel: Arc<AtomicBool>,
    /// Is given each worker to run to its end, so that a host such as Python can set the thread up,
    /// or lend one of its own.
    pub host_thread: Arc<dyn Fn(Worker) + Send + Sync>,
}

impl Default for Runner {
    fn default() -> Self {
        Self {
            threads: None,
            checkpoint_interval: Duration::from_secs(60),
            allow_changed_program: false,
            program_parts: BTreeMap::new(),
            keeps_all_answers: false,
            scratch: false,
            has_stored: Arc::default(),
            cancel: Arc::default(),
            host_thread: Arc::new(|worker| worker()),
        }
    }
}

/// All that one thread of a pool does.
pub type Worker = Box<dyn FnOnce() + Send>;

/// The threads and the child processes of one call.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub pool: &'a ThreadPool,
    pub processes: &'a Processes,
}

/// Ends the programs when dropped, even by a panic, which frees any thread that waits for one.
struct EndPrograms<'a>(&'a Processes);

impl Drop for EndPrograms<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

/// The failure for an error in a run. One that blames a key of the study is bad input.
pub(crate) fn failure_of(run: &Run<'_>, error: &Error) -> Failure {
    let message = format!("{} failed: {error}", run.title());
    if error.parameter().is_some() { Failure::input(message) } else { Failure::work(message) }
}

impl Runner {
    pub(crate) fn thread_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
        self.threads.unwrap_or_else(cores)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Relaxed)
    }

    /// Does a run to its end on this model of it, and stores nothing.
    pub(crate) fn run_once(
        &self,
        run: &Run<'_>,
        model: Model,
        observer: &mut dyn Observer,
    ) -> Result<RunResult, Failure> {
        let model = FailureWatch::new(true).watch(model, run);
        MemoryBudget::default().reserve(run, &model, &self.cancel)?;
        let result = Archipelago::new(&model, run.seed, self.cancel.clone()).finish(observer);
        let result = result.map_err(|error| failure_of(run, &error))?;
        result.ok_or_else(|| Failure::work("it was cancelled"))
    }

    /// Does `work` on the calling thread, then ends the study's programs and joins the pool.
    pub(crate) fn with_resources<T>(
        &self,
        study: &Study,
        work: impl FnOnce(Resources<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let processes = Processes::default();
        for instance in study.setup.instances() {
            processes.adopt(&*instance.problem);
        }
        let with_pool = |pool: &ThreadPool| {
            let _end = EndPrograms(&processes);
            work(Resources { pool, processes: &processes })
        };
        ThreadPoolBuilder::new()
            .num_threads(self.thread_count())
            .build_scoped(|thread| (self.host_thread)(Box::new(|| thread.run())), with_pool)
            .map_err(|error| Failure::work(format!("cannot start threads: {error}")))?
    }
}
