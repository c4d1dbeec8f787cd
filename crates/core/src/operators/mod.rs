//! Selection, crossover and mutation. Each call does a whole generation's work.
//!
//! Operators are immutable: whatever lasts between generations belongs to the population.

pub(crate) mod crossover;
pub(crate) mod mutation;
pub(crate) mod selection;

mod chance;

pub(crate) use chance::Chance;
pub use crossover::default_crossover;
pub use mutation::default_mutation;
pub use selection::share_of;

use crate::genome::{Batch, Shape};
use crate::search::Moves;
use crate::{Error, Problem, Random};

/// Chooses parents.
pub trait Selection: Send + Sync {
    /// Fills `parents` with indices into `costs`, where lower is better whatever the goal.
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>);
}

/// Two members of the population, and the child to make from them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mating {
    /// An index among the parents.
    pub first: usize,
    /// An index among the parents.
    pub second: usize,
    /// An index among the children.
    pub child: usize,
}

impl Mating {
    /// A mating of your own, for testing a crossover.
    pub fn new(first: usize, second: usize, child: usize) -> Self {
        Self { first, second, child }
    }
}

/// Combines parents into children.
pub trait Crossover: Send + Sync {
    /// Writes every gene of each mating's child. Children start with meaningless genes, and
    /// those without a mating are overwritten afterwards.
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    );
}

/// Changes children at random.
pub trait Mutation: Send + Sync {
    /// Edits the children in place.
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>);
}

/// What an island lends to its operators.
pub struct Context<'a> {
    pub(crate) random: Random,
    pub(crate) moves: Option<Box<dyn Moves + 'a>>,
    pub(crate) scratch: Scratch,
}

impl<'a> Context<'a> {
    /// A context of its own, for testing an operator.
    pub fn new(problem: &'a dyn Problem, seed: u64) -> Self {
        Self { random: Random::new(seed), moves: problem.moves(), scratch: Scratch::default() }
    }

    /// The island's generator. A run repeats only if every random choice comes from here.
    #[inline(always)]
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }
}

/// Buffers that operators reuse, so that a generation allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub words: Vec<u64>,
    pub indices: Vec<u32>,
    pub more_indices: Vec<u32>,
    pub reals: Vec<f64>,
    pub marks: Vec<u8>,
}

/// The first `length` items of a buffer, which grows if it must. Their values are left-overs.
#[inline(always)]
pub(crate) fn room<Item: Copy + Default>(buffer: &mut Vec<Item>, length: usize) -> &mut [Item] {
    if buffer.len() < length {
        buffer.resize(length, Item::default());
    }
    &mut buffer[..length]
}

/// The problem's shape, if the operator `fits` it; if not, an error that says what it `needs`.
fn shape_if(problem: &dyn Problem, needs: &str, fits: fn(&Shape) -> bool) -> Result<Shape, Error> {
    let shape = problem.describe().shape;
    if fits(&shape) {
        return Ok(shape);
    }
    Err(Error::new(format!("it needs {needs}, but the genome is {}", shape.noun())).at("kind"))
}
