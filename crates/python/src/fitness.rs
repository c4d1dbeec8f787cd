//! The problem whose fitness is a Python function.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use archipel_core::genome::{Batch, Genome};
use archipel_core::kinds::{Arguments, Value};
use archipel_core::{Description, Error, FailureKind, Instance, Problem, Scores};
use archipel_problems::external::{Definition, TIMEOUT};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays;
use crate::session::Session;

/// The problem's `kind` in a results folder.
pub const KIND: &str = "python";

/// A genome's place in its batch, whether it timed out, and the cause.
type Failure = (usize, bool, String);

struct PythonProblem {
    definition: Definition,
    session: Arc<Session>,
    /// A `Scorer` of `_fitness.py`.
    scorer: Arc<Py<PyAny>>,
    in_processes: bool,
}

/// The instances that the keys of `[problem]` ask for. `fitness` is a `Fitness` of `_fitness.py`.
pub fn instances(
    session: &Arc<Session>,
    fitness: &Py<PyAny>,
    arguments: &Arguments,
) -> Result<Vec<Instance>, Error> {
    let mut definition = Definition::read(arguments)?;
    let in_processes =
        session.call_here(|py| fitness.getattr(py, "in_processes")?.is_truthy(py))?;
    // Within one process, nothing is gained by sharing a batch among threads.
    if !in_processes {
        definition.description = definition.description.with_whole_batches();
    }
    definition.instances(KIND, arguments, |instance: Option<&Path>| {
        let scorer = session.call_here(|py| {
            let (description, keys) = (&definition.description, PyDict::new(py));
            keys.set_item("layout", arrays::layout(py, &description.shape)?)?;
            keys.set_item("noisy", description.reevaluate.is_some())?;
            keys.set_item("count", description.score_length())?;
            keys.set_item("wanted", definition.wanted_answer())?;
            keys.set_item("survives", definition.survives_failures())?;
            keys.set_item("timeout", arguments.get(TIMEOUT).and_then(Value::as_real))?;
            keys.set_item("instance", instance)?;
            fitness.call_method(py, "scorer", (), Some(&keys))
        })?;
        let (definition, session) = (definition.clone(), session.clone());
        Ok(PythonProblem { definition, session, scorer: Arc::new(scorer), in_processes })
    })
}

/// What is added to a problem's genes for a Python operator, so that it sees what `fitness` sees.
pub fn offset(problem: &dyn Problem) -> f64 {
    (problem as &dyn Any).downcast_ref().map_or(0.0, |own: &PythonProblem| own.definition.offset)
}

impl Problem for PythonProblem {
    fn describe(&self) -> Description {
        self.definition.description.clone()
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        let genomes = arrays::matrix(batch.shape(), batch.iter(), self.definition.offset);
        let is_noisy = self.definition.description.reevaluate.is_some();
        let seeds: Option<Vec<i64>> =
            is_noisy.then(|| (0..batch.len()).map(|index| scores.seed(index) as i64).collect());
        let scorer = self.scorer.clone();
        let score = move |py: Python<'_>| {
            let seeds = seeds.map(|seeds| seeds.into_pyarray(py));
            let answer = scorer.bind(py).call1((arrays::to_python(py, genomes), seeds))?;
            let (numbers, failures): (Bound<'_, PyAny>, Vec<Failure>) = answer.extract()?;
            Ok((arrays::from_python(&numbers)?, failures))
        };
        let (numbers, failures) = if self.in_processes {
            // The call only waits for a worker process, so each thread makes its own.
            self.session.call_here(score)?
        } else {
            self.session.call(score)?
        };
        scores.numbers_mut().copy_from_slice(&numbers);
        for (index, timed_out, cause) in failures {
            let kind = if timed_out { FailureKind::Timeout } else { FailureKind::Crash };
            scores.fail(index, kind, cause);
        }
        Ok(())
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        self.definition.solution(genome)
    }

    fn genes(&self, solution: &[f64]) -> Result<Vec<f64>, Error> {
        Ok(self.definition.genes(solution))
    }
}
