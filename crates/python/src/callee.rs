//! What all kinds that are Python functions share.

use std::sync::Arc;

use archipel_core::kinds::Arguments;
use archipel_core::{Error, Problem};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::StudyError;
use crate::fitness;
use crate::session::Session;

/// A `Probed` of `_changes.py`, which wraps the user's function.
#[derive(Clone)]
pub struct Callee {
    pub session: Arc<Session>,
    wrapper: Arc<Py<PyAny>>,
    /// Such as "the mutation `nudge`".
    title: String,
    /// What is added to the problem's genes, so that the function sees what `fitness` sees.
    pub offset: f64,
    /// Whether it is told how much of the budget is spent.
    pub takes_spent: bool,
}

impl Callee {
    pub fn new(session: &Arc<Session>, wrapper: &Bound<'_, PyAny>) -> PyResult<Self> {
        let title = wrapper.getattr("title")?.extract()?;
        let takes_spent = wrapper.getattr("keywords")?.contains("spent")?;
        let wrapper = Arc::new(wrapper.clone().unbind());
        Ok(Self { session: session.clone(), wrapper, title, offset: 0.0, takes_spent })
    }

    /// The one that a kind was registered with.
    pub fn of(arguments: &Arguments, problem: &dyn Problem) -> Self {
        Self { offset: fitness::offset(problem), ..arguments.bound::<Self>().clone() }
    }

    /// Calls it with the keywords that `fill` sets, and has `read` convert its answer.
    pub fn call<T: Send + 'static>(
        &self,
        fill: impl FnOnce(&Bound<'_, PyDict>) -> PyResult<()> + Send + 'static,
        read: fn(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T, Error> {
        let wrapper = self.wrapper.clone();
        self.session.call(move |py| {
            let keywords = PyDict::new(py);
            fill(&keywords)?;
            read(&wrapper.bind(py).call((), Some(&keywords))?)
        })
    }

    /// Stops the engine, as the function has done what `deed` says.
    pub fn blame(&self, deed: &str) -> Error {
        self.session.stop(StudyError::new_err(format!("{} {deed}", self.title)))
    }
}
