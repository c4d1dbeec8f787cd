//! How the engine's threads call Python during one call of `run`.
//!
//! As a rule they hand each call to the thread that called `run`, as only there can Ctrl-C interrupt
//! a function that waits. They take turns, so the user's functions need not be thread-safe.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use archipel_core::Error;
use crossbeam_channel::{Receiver, Sender};
use pyo3::prelude::*;

/// What the engine asks of the thread that called `run`.
pub enum Request {
    Call(Box<dyn FnOnce(Python<'_>) + Send>),
    /// The engine is done, and there is no need to wait for more.
    Finish,
}

pub struct Session {
    requests: Sender<Request>,
    /// The runner's flag. It is set along with `exception`.
    pub cancel: Arc<AtomicBool>,
    /// Held while one of the user's functions is called in this process.
    turn: Mutex<()>,
    /// What ended the work, and is raised once the engine has stopped.
    exception: Mutex<Option<PyErr>>,
}

impl Session {
    pub fn new() -> (Arc<Self>, Receiver<Request>) {
        let (requests, receiver) = crossbeam_channel::unbounded();
        let (cancel, turn, exception) = Default::default();
        (Arc::new(Self { requests, cancel, turn, exception }), receiver)
    }

    /// Has the thread that called `run` do the work, and waits for it.
    pub fn call<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let _turn = self.take_turn();
        let (reply, answer) = crossbeam_channel::bounded(1);
        let session = self.clone();
        self.send(Request::Call(Box::new(move |py| drop(reply.send(session.attempt(py, work))))));
        answer.recv().unwrap_or_else(|_| Err(stopped()))
    }

    /// Likewise, but does not wait.
    pub fn post(self: &Arc<Self>, work: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        let session = self.clone();
        self.send(Request::Call(Box::new(move |py| drop(session.attempt(py, work)))));
    }

    /// Does the work on this thread.
    pub fn call_here<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Error> {
        Python::attach(|py| self.attempt(py, work))
    }

    /// Waits until no other thread is calling a function of the user's. Never hold the GIL here.
    pub fn take_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn send(&self, request: Request) {
        // Nobody listens only once `run` has returned.
        let _ = self.requests.send(request);
    }

    fn attempt<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Python<'_>) -> PyResult<T>,
    ) -> Result<T, Error> {
        if self.is_stopped() {
            return Err(stopped());
        }
        let answer = work(py).map_err(|exception| self.stop(exception))?;
        // Stopping kills the worker processes, whose failures must not enter a result.
        if self.is_stopped() { Err(stopped()) } else { Ok(answer) }
    }

    /// Stops the engine. The first exception is the one that `run` raises.
    pub fn stop(&self, exception: PyErr) -> Error {
        let mut first = self.exception();
        if first.is_none() {
            *first = Some(exception);
        }
        self.cancel.store(true, Relaxed);
        stopped()
    }

    /// Stops the engine for a signal, which may also be the cause of any earlier exception.
    pub fn interrupt(&self, exception: PyErr) {
        let _earlier = self.exception().replace(exception);
        self.cancel.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.cancel.load(Relaxed)
    }

    /// Fails with the exception that stopped the engine, if one did.
    pub fn raise(&self) -> PyResult<()> {
        self.exception().take().map_or(Ok(()), Err)
    }

    fn exception(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the engine is told. The user sees the exception in its place.
fn stopped() -> Error {
    Error::new("Python has raised an exception")
}
