//! Runs a study on threads of its own, while the calling thread serves Python.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use archipel_report::Report;
use archipel_results::{Folder, ProgramWatch};
use archipel_runner::{Runner, Scope, Status, Watcher, Worker};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::session::{Request, Session};

/// How often the calling thread looks for Ctrl-C when it has nothing else to do.
const SIGNAL_POLL: Duration = Duration::from_millis(25);

/// `archipel.run`, once its functions are wrapped.
#[pyfunction]
#[pyo3(signature = (
    study, *, out, threads, fitness, mutations, crossovers, fingerprints, allow_changed_program, progress
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn run(
    study: Bound<'_, PyAny>,
    out: PathBuf,
    threads: Option<usize>,
    fitness: Option<Bound<'_, PyAny>>,
    mutations: BTreeMap<String, Bound<'_, PyAny>>,
    crossovers: BTreeMap<String, Bound<'_, PyAny>>,
    fingerprints: BTreeMap<String, String>,
    allow_changed_program: bool,
    progress: Py<PyAny>,
) -> PyResult<()> {
    let (py, session) = (study.py(), Session::new());
    let registry = crate::study::registry(&session, fitness.as_ref(), mutations, crossovers)?;
    let study = crate::study::read(&study, fitness.is_some(), &registry);
    session.raise()?;
    let study = Arc::new(study?);
    for warning in study.warnings() {
        progress.call_method1(py, "warn", (warning,))?;
    }

    // A cache can keep the engine from calling Python, which would leave Ctrl-C unseen.
    let is_cached = study.setup.instances().any(|instance| instance.problem.describe().cache);
    // So it is within a fitness function that itself runs a study.
    let is_worker = rayon::current_thread_index().is_some();
    let lends_thread =
        threads == Some(1) && !is_cached && !is_worker && calls_here(fitness.as_ref())?;
    let lender = session.clone();
    let host_thread = move |worker: Worker| {
        if lends_thread {
            return lender.lend_thread(worker);
        }
        // Python then keeps its state for the thread, which is too costly to make for each call.
        Python::attach(|py| py.detach(worker));
    };
    let runner = Runner {
        threads,
        allow_changed_program,
        program_parts: fingerprints,
        cancel: session.cancel.clone(),
        host_thread: Arc::new(host_thread),
        ..Runner::default()
    };
    let mut watcher =
        Progress { session: session.clone(), display: Arc::new(progress), is_busy: Arc::default() };
    let outcome = thread::scope(|scope| {
        let engine = scope.spawn(|| {
            let outcome = runner.run(&study, &out, Scope::default(), &mut watcher);
            session.send(Request::Finish);
            outcome
        });
        serve(py, &session, fitness.as_ref(), || engine.is_finished());
        py.detach(|| engine.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    // A request that was never served holds the session, which would then never be dropped.
    session.requests.try_iter().for_each(drop);
    session.raise()?;
    for warning in outcome.map_err(exception)?.findings.warnings() {
        watcher.display.call_method1(py, "warn", (warning,))?;
    }
    py.detach(|| Report::read(&out, None)?.write_page()).map_err(exception)?;
    Ok(())
}

/// Whether there is a fitness function, and it is called in this process.
fn calls_here(fitness: Option<&Bound<'_, PyAny>>) -> PyResult<bool> {
    fitness.map_or(Ok(false), |own| Ok(!own.getattr("in_processes")?.is_truthy()?))
}

/// Notes in a results folder that the functions change these parts of their fingerprints themselves.
#[pyfunction]
pub fn note_written_parts(folder: PathBuf, names: BTreeSet<String>) -> PyResult<()> {
    ProgramWatch::note_written_parts(&Folder::new(&folder), names).map_err(exception)
}

/// Makes the engine's calls until it is done, and stops it at a signal.
fn serve(
    py: Python<'_>,
    session: &Session,
    mut fitness: Option<&Bound<'_, PyAny>>,
    is_finished: impl Fn() -> bool,
) {
    let requests = &session.requests;
    loop {
        match py.detach(|| requests.recv_timeout(SIGNAL_POLL)) {
            Ok(Request::Call(work)) => work(py),
            Ok(Request::Work(worker)) => py.detach(worker),
            Ok(Request::Finish) => return,
            // It has panicked.
            Err(_) if is_finished() && requests.is_empty() => return,
            Err(_) => {}
        }
        if let Err(signal) = py.check_signals() {
            session.interrupt(signal);
        }
        // This frees the threads that are in the middle of a call.
        if let Some(fitness) = fitness.take_if(|_| session.is_stopped())
            && let Err(error) = fitness.call_method0("close")
        {
            session.stop(error);
        }
    }
}

/// Passes the sweep's news to a `Progress` of `_progress.py`.
struct Progress {
    session: Arc<Session>,
    display: Arc<Py<PyAny>>,
    /// Whether a status is still waiting to be shown, as it does behind a slow function.
    is_busy: Arc<AtomicBool>,
}

impl Watcher for Progress {
    fn status(&mut self, status: Status<'_>) {
        if self.is_busy.swap(true, Relaxed) {
            return;
        }
        let (display, is_busy) = (self.display.clone(), self.is_busy.clone());
        let done = status.finished as f64 + status.under_way;
        let arguments = (status.stage.to_owned(), done, status.pending);
        self.session.post(move |py| {
            is_busy.store(false, Relaxed);
            display.call_method1(py, "show", arguments).map(drop)
        });
    }

    fn warn(&mut self, warning: &str) {
        let (display, warning) = (self.display.clone(), warning.to_owned());
        self.session.post(move |py| display.call_method1(py, "warn", (warning,)).map(drop));
    }
}
