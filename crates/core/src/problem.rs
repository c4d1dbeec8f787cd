//! What the engine needs from a problem.

use std::any::Any;
use std::sync::Arc;

use crate::genome::{Batch, Genome};
use crate::moves::Moves;
use crate::places::Places;
use crate::{Description, Error, Scores};

/// Something to optimise. It needs [`describe`](Self::describe), and either
/// [`score`](Self::score) or [`evaluate`](Self::evaluate).
///
/// ```
/// # use archipel_core::{genome::*, *};
/// /// The squared distance from the origin.
/// struct Bowl;
///
/// impl Problem for Bowl {
///     fn describe(&self) -> Description {
///         Description::new(Shape::reals(2, -5.0..=5.0), Goal::Minimize).with_optimum(0.0)
///     }
///
///     fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
///         for (genome, score) in batch.iter().zip(scores) {
///             *score = genome.reals().iter().map(|x| x * x).sum();
///         }
///         Ok(())
///     }
/// }
///
/// assert_eq!(Bowl.rescore(&[3.0, 4.0]), Ok(25.0));
/// ```
pub trait Problem: Any + Send + Sync {
    /// The genome, the goal and the optimum.
    fn describe(&self) -> Description;

    /// Writes each genome's fitness to `scores`, which is as long as the batch.
    ///
    /// A fitness must be finite, and must depend on its genome alone.
    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        let _ = (batch, scores);
        Err(Error::new("the problem implements neither `score` nor `evaluate`"))
    }

    /// Takes the place of [`score`](Self::score) in a problem with constraints, several
    /// objectives, noise or failures. An error ends the sweep, whatever the description says.
    ///
    /// ```
    /// # use archipel_core::{genome::*, *};
    /// /// The shortest fence around a field of at least 100 square metres.
    /// struct Fence;
    ///
    /// impl Problem for Fence {
    ///     fn describe(&self) -> Description {
    ///         Description::new(Shape::reals(2, 1.0..=50.0), Goal::Minimize).with_constraints()
    ///     }
    ///
    ///     fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
    ///         for (index, genome) in batch.iter().enumerate() {
    ///             let (width, depth) = (genome.reals()[0], genome.reals()[1]);
    ///             let missing_area = (100.0 - width * depth).max(0.0);
    ///             scores.set(index, &[2.0 * (width + depth), missing_area]);
    ///         }
    ///         Ok(())
    ///     }
    /// }
    ///
    /// let mut scores = Scores::new(1, 2);
    /// Fence.evaluate(&Batch::from_numbers(Fence.describe().shape, &[&[9.0, 10.0]])?, &mut scores)?;
    /// assert_eq!(scores.get(0), [38.0, 10.0]);
    /// # Ok::<(), Error>(())
    /// ```
    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        if scores.length > 1 {
            let cause =
                "a problem with constraints or several objectives must implement `evaluate`";
            return Err(Error::new(cause));
        }
        self.score(batch, &mut scores.numbers)
    }

    /// Scores small changes quickly. Without it, local search scores whole genomes.
    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        None
    }

    /// The distances between its cities, if it asks for a shortest tour.
    #[doc(hidden)]
    fn places(&self) -> Option<Arc<dyn Places>> {
        None
    }

    /// A genome as the `solution` column shows it. By default, its genes.
    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        genome.numbers()
    }

    /// The inverse of [`solution`](Self::solution), which a study's `initial` needs.
    fn genes(&self, solution: &[f64]) -> Result<Vec<f64>, Error> {
        Ok(solution.to_vec())
    }

    /// The fitness of what [`solution`](Self::solution) returned; with several objectives, the
    /// first. If you override that method, override this or [`genes`](Self::genes) too.
    fn rescore(&self, solution: &[f64]) -> Result<f64, Error> {
        let (genes, description) = (self.genes(solution)?, self.describe());
        let mut scores = Scores::new(1, description.score_length());
        self.evaluate(&Batch::from_numbers(description.shape, &[&genes])?, &mut scores)?;
        scores.failures.pop().map_or(Ok(scores.numbers[0]), |own| Err(Error::new(own.cause)))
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
    /// What the user should know about it, though it can run.
    pub warnings: Vec<String>,
}

impl Instance {
    /// An instance. Put in `content` all the data that its fitness depends on, so that changed
    /// data is never mistaken for stored results.
    pub fn new(name: impl Into<String>, content: impl Into<String>, problem: impl Problem) -> Self {
        let (name, content) = (name.into(), content.into());
        Self { name, content, problem: Arc::new(problem), warnings: Vec::new() }
    }
}
