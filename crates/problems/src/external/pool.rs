//! The processes of a study's external problems, which are reused from run to run.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use archipel_core::{Error, Problem};

use super::command::Launch;
use super::problem::External;
use super::process::{GRACE_PERIOD, Process, locked};
use super::program::Program;

/// Owns the processes that external problems start. Its clones share them.
///
/// Whoever runs a study [adopts](Self::adopt) its problems, and at last calls
/// [`finish`](Self::finish) or [`end`](Self::end).
#[derive(Clone, Default)]
pub struct Processes(Arc<Mutex<Pool>>);

#[derive(Default)]
struct Pool {
    /// Every process that may be alive, whether or not a thread is using it.
    alive: Vec<Weak<Process>>,
    /// The programs that no thread is using, the longest unused first.
    idle: VecDeque<Program>,
    /// The most programs that have been in use at once.
    most_busy: usize,
    doubts: Vec<Doubt>,
    is_ended: bool,
}

/// A program printed a stray line, so any of its answers may have gone to the wrong genome.
#[derive(Clone)]
pub struct Doubt {
    /// What the program did.
    pub message: String,
    /// When its process started. Runs that had finished by then are sound.
    pub since: Instant,
    launch: Arc<Launch>,
}

impl Doubt {
    /// Whether the program was that of this instance's problem.
    pub fn concerns(&self, problem: &dyn Problem) -> bool {
        External::of(problem).is_some_and(|external| Arc::ptr_eq(&self.launch, &external.launch))
    }
}

impl Processes {
    /// Makes an external problem start its programs here. Any other problem is left alone.
    pub fn adopt(&self, problem: &dyn Problem) {
        if let Some(external) = External::of(problem) {
            *locked(&external.processes) = self.clone();
        }
    }

    /// Whether a problem's next evaluation would have to wait for its program to start.
    pub fn needs_start(&self, problem: &dyn Problem) -> bool {
        External::of(problem).is_some_and(|External { launch, .. }| {
            !locked(&self.0).idle.iter().any(|program| Arc::ptr_eq(&program.launch, launch))
        })
    }

    /// Ends every program, even one that a thread is waiting for, and refuses to start more.
    pub fn end(&self) {
        locked(&self.0).end();
    }

    /// Ends the idle programs, and returns a doubt for each program that printed a stray line.
    ///
    /// A slow program's extra line may show only here, so call this once the runs are over.
    pub fn finish(&self) -> Vec<Doubt> {
        let idle = std::mem::take(&mut locked(&self.0).idle);
        self.retire(idle.into());
        std::mem::take(&mut locked(&self.0).doubts)
    }

    /// An idle program of this launch, or else a new one.
    pub(super) fn take(&self, launch: &Arc<Launch>) -> Result<Program, Error> {
        let mut pool = locked(&self.0);
        pool.expect_open()?;
        let own = pool.idle.iter().rposition(|program| Arc::ptr_eq(&program.launch, launch));
        if let Some(program) = own.and_then(|index| pool.idle.remove(index)) {
            return Ok(program);
        }
        let process = Arc::new(launch.start()?);
        pool.alive.retain(|other| other.strong_count() > 0);
        pool.alive.push(Arc::downgrade(&process));
        // The idle programs are those of other instances, of which there may be thousands.
        pool.most_busy = pool.most_busy.max(pool.alive.len() - pool.idle.len());
        let surplus = pool.idle.len().saturating_sub(pool.most_busy);
        let unused = pool.idle.drain(..surplus).collect();
        drop(pool);
        self.retire(unused);
        Ok(Program::new(launch.clone(), process))
    }

    /// Fails once [`end`](Self::end) has been called.
    pub(super) fn expect_open(&self) -> Result<(), Error> {
        locked(&self.0).expect_open()
    }

    pub(super) fn put_back(&self, program: Program) {
        locked(&self.0).idle.push_back(program);
    }

    /// Notes that a program has printed a stray line.
    pub(super) fn doubt(&self, program: &Program, deed: &str) {
        let (message, launch) = (program.sentence(deed), program.launch.clone());
        locked(&self.0).doubts.push(Doubt { message, since: program.started, launch });
    }

    /// Notes that a launch's latest answers are in doubt, though its finished runs are sound.
    pub(super) fn doubt_answers(&self, launch: &Arc<Launch>, error: &Error) {
        let (message, since, launch) = (error.to_string(), Instant::now(), launch.clone());
        locked(&self.0).doubts.push(Doubt { message, since, launch });
    }

    /// Ends programs side by side, and checks that none has an answer left.
    fn retire(&self, programs: Vec<Program>) {
        programs.iter().for_each(|program| program.process.close_input());
        let closed = Instant::now();
        for mut program in programs {
            if let Some(deed) = program.leftover_answer(closed + program.patience(GRACE_PERIOD)) {
                self.doubt(&program, &deed);
            }
        }
    }
}

impl Pool {
    fn expect_open(&self) -> Result<(), Error> {
        if self.is_ended { Err(Error::new("the study's programs have been ended")) } else { Ok(()) }
    }

    fn end(&mut self) {
        self.is_ended = true;
        let alive: Vec<Arc<Process>> = self.alive.iter().filter_map(Weak::upgrade).collect();
        alive.iter().for_each(|process| process.close_input());
        let deadline = Instant::now() + GRACE_PERIOD;
        for process in alive {
            process.end_by(deadline);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.end();
    }
}
