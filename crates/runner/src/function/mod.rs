//! What stands between a run and a user's function.
//!
//! | Part | Job |
//! |---|---|
//! | `failures` | Names each kind of failure, and gives up on a function that never succeeds |
//! | `answers` | Stores a slow function's answers and replays them |
//! | `samples` | Picks the genomes that are stored as probes |
//! | `probes` | Asks the function about those, to see whether it has changed |

mod answers;
mod failures;
mod probes;
mod samples;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use archipel_core::genome::{Batch, Genome};
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Problem, Scores};
use archipel_islands::Model;

pub(crate) use answers::AnswerBook;
pub(crate) use failures::FailureWatch;
pub(crate) use probes::Probing;

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The model with another description of its problem, and with `evaluate` in the place of the
/// problem's own, which it is given to call.
pub(crate) fn intercept<Evaluate>(
    model: Model,
    description: Description,
    evaluate: Evaluate,
) -> Model
where
    Evaluate:
        Fn(&Arc<dyn Problem>, &Batch, &mut Scores) -> Result<(), Error> + Send + Sync + 'static,
{
    model.map_problem(|problem| Arc::new(Intercepted { problem, description, evaluate }))
}

struct Intercepted<Evaluate> {
    problem: Arc<dyn Problem>,
    description: Description,
    evaluate: Evaluate,
}

impl<Evaluate> Problem for Intercepted<Evaluate>
where
    Evaluate:
        Fn(&Arc<dyn Problem>, &Batch, &mut Scores) -> Result<(), Error> + Send + Sync + 'static,
{
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        (self.evaluate)(&self.problem, batch, scores)
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        self.problem.moves()
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        self.problem.solution(genome)
    }

    fn genes(&self, solution: &[f64]) -> Result<Vec<f64>, Error> {
        self.problem.genes(solution)
    }
}
