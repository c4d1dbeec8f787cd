//! What the engine needs to know about a problem.

use std::any::Any;
use std::sync::Arc;

use crate::Error;
use crate::genome::{Batch, Genome, Shape};
use crate::search::Moves;

/// Which way fitness improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Lower is better.
    Minimize,
    /// Higher is better.
    Maximize,
}

impl Goal {
    /// Turns a fitness into a cost, for which lower is better, or a cost back into a fitness.
    #[inline(always)]
    pub fn orient(self, value: f64) -> f64 {
        // Either sum turns -0 into 0.
        match self {
            Self::Minimize => 0.0 + value,
            Self::Maximize => 0.0 - value,
        }
    }
}

/// A problem's genome, its goal and its optimum.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Description {
    /// What a genome looks like.
    pub shape: Shape,
    /// Which way fitness improves.
    pub goal: Goal,
    /// The best possible fitness, if it is known. It is the default `stop.target`.
    pub optimum: Option<f64>,
}

impl Description {
    /// A problem whose optimum is not known.
    pub fn new(shape: Shape, goal: Goal) -> Self {
        Self { shape, goal, optimum: None }
    }

    /// Adds the known optimum.
    #[must_use]
    pub fn with_optimum(self, optimum: f64) -> Self {
        Self { optimum: Some(optimum), ..self }
    }
}

/// Something to optimise. Only [`describe`](Self::describe) and [`score`](Self::score) are needed.
pub trait Problem: Any + Send + Sync {
    /// The genome, the goal and the optimum.
    fn describe(&self) -> Description;

    /// Writes each genome's fitness to `scores`, which is as long as the batch.
    ///
    /// A fitness must be finite, and must depend on its genome alone.
    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error>;

    /// Scores small changes quickly. Without it, local search scores whole genomes.
    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        None
    }

    /// A genome as the `solution` column shows it. By default, its genes.
    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        genome.numbers()
    }

    /// The fitness of what [`solution`](Self::solution) returned. Override both or neither.
    fn rescore(&self, solution: &[f64]) -> Result<f64, Error> {
        score_genes(self, solution)
    }

    /// The values that a study's `encoding` can take, the default first. Most problems have none.
    fn encodings(&self) -> &'static [&'static str] {
        &[]
    }

    /// This problem under one of its [`encodings`](Self::encodings), narrowed by logic if
    /// `propagate` is set.
    fn encoded(&self, encoding: &str, propagate: bool) -> Result<Arc<dyn Problem>, Error> {
        let _ = propagate;
        Err(Error::new(format!("this problem has no encoding `{encoding}`")))
    }
}

/// The fitness of the genome with these genes.
pub fn score_genes(problem: &(impl Problem + ?Sized), genes: &[f64]) -> Result<f64, Error> {
    let mut score = [f64::NAN];
    problem.score(&Batch::from_numbers(problem.describe().shape, &[genes])?, &mut score)?;
    Ok(score[0])
}

/// One case of a problem: a puzzle, a size, a data file.
#[derive(Clone)]
#[non_exhaustive]
pub struct Instance {
    /// What the `instance` column shows.
    pub name: String,
    /// Whatever tells this instance from others. Seeds and run ids follow from it.
    pub content: String,
    /// The problem, in its default encoding.
    pub problem: Arc<dyn Problem>,
}

impl Instance {
    /// An instance. Put in `content` all the data that its fitness depends on, so that changed
    /// data is never mistaken for stored results.
    pub fn new(name: impl Into<String>, content: impl Into<String>, problem: impl Problem) -> Self {
        Self { name: name.into(), content: content.into(), problem: Arc::new(problem) }
    }
}
