//! How a study names a problem or an operator: a kind, its parameters, and their values.

mod arguments;
mod parameter;

pub use crate::value::{Number, Value};
pub use arguments::{Arguments, Source};
pub use parameter::{Domain, Fallback, Parameter, Specification, suggestion};

use crate::mating::{Crossover, Mutation, Selection};
use crate::walk::LocalSearch;
use crate::{Error, Instance, Optimizer, Problem};

/// Builds an operator for a problem, or says why the two don't fit.
pub type Build<Operator> = fn(&Arguments, &dyn Problem) -> Result<Operator, Error>;

/// Builds an optimizer for a problem and an island of some size, or says why they don't fit.
pub type BuildOptimizer = fn(&Arguments, &dyn Problem, usize) -> Result<Box<dyn Optimizer>, Error>;

/// Builds a problem's instances from the keys of `[problem]`.
pub type BuildInstances = fn(&Arguments) -> Result<Vec<Instance>, Error>;

/// A problem, an optimizer or an operator that a study can name: its name, parameters and constructor.
#[derive(Clone, Copy)]
pub struct Kind(Entry);

/// The inside of a [`Kind`].
#[derive(Clone, Copy)]
pub struct Entry {
    /// What a study writes after `kind =`.
    pub name: &'static str,
    /// One line for `archipel list`.
    pub help: &'static str,
    /// The keys that may stand beside `kind`.
    pub parameters: &'static [Parameter],
    /// What it builds.
    pub constructor: Constructor,
}

/// What a kind builds, and how.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Constructor {
    Problem(BuildInstances),
    Selection(Build<Box<dyn Selection>>),
    Crossover(Build<Box<dyn Crossover>>),
    Mutation(Build<Box<dyn Mutation>>),
    LocalSearch(Build<Box<dyn LocalSearch>>),
    Optimizer(BuildOptimizer),
}

impl Entry {
    /// The inside of `kind`.
    pub const fn of(kind: Kind) -> Self {
        kind.0
    }

    /// The study's table that can name this kind.
    pub fn family(&self) -> &'static str {
        match self.constructor {
            Constructor::Problem(_) => "problem",
            Constructor::Selection(_) => "selection",
            Constructor::Crossover(_) => "crossover",
            Constructor::Mutation(_) => "mutation",
            Constructor::LocalSearch(_) => "local_search",
            Constructor::Optimizer(_) => "optimizer",
        }
    }
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $visibility:vis $name:ident: $variant:ident($build:ty);)*) => {$(
        $(#[$doc])*
        $visibility const fn $name(
            name: &'static str,
            help: &'static str,
            parameters: &'static [Parameter],
            build: $build,
        ) -> Self {
            Self(Entry { name, help, parameters, constructor: Constructor::$variant(build) })
        }
    )*};
}

impl Kind {
    constructors! {
        /// A value for `problem.kind`. `build` returns the instances that the keys ask for.
        pub problem: Problem(BuildInstances);
        /// A value for `selection.kind`.
        pub selection: Selection(Build<Box<dyn Selection>>);
        /// A value for `crossover.kind`. The engine adds and applies `rate`.
        pub crossover: Crossover(Build<Box<dyn Crossover>>);
        /// A value for `mutation.kind`.
        pub mutation: Mutation(Build<Box<dyn Mutation>>);
        /// A value for `local_search.kind`. The engine adds and applies `share`.
        pub local_search: LocalSearch(Build<Box<dyn LocalSearch>>);
        /// A value for `optimizer.kind`. `build` is also told the size of the island.
        pub optimizer: Optimizer(BuildOptimizer);
    }
}
