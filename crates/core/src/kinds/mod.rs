//! How a study names a problem, an operator or a policy: a kind, its parameters, and their values.

mod arguments;
mod optimizer;
mod parameter;

pub use crate::value::{Number, Value};
pub use arguments::{Arguments, Source};
pub use optimizer::{Needs, Part};
pub use parameter::{Domain, Fallback, Parameter, Specification, optional, suggestion};

use crate::mating::{Crossover, Mutation, Selection};
use crate::migration::{Emigration, Immigration, Topology};
use crate::walk::LocalSearch;
use crate::{Error, Instance, Optimizer, Problem};

/// Builds an operator for a problem, or says why the two don't fit.
pub type Build<Operator> = fn(&Arguments, &dyn Problem) -> Result<Operator, Error>;

/// Builds an optimizer for a problem and an island of some size, or says why they don't fit.
pub type BuildOptimizer = fn(&Arguments, &dyn Problem, usize) -> Result<Box<dyn Optimizer>, Error>;

/// Builds a topology for some number of islands, or says why it cannot join them.
pub type BuildTopology = fn(&Arguments, usize) -> Result<Box<dyn Topology>, Error>;

/// Builds a problem's instances from the keys of `[problem]`.
pub type BuildInstances = fn(&Arguments) -> Result<Vec<Instance>, Error>;

/// Something that a study can name: its name, parameters and constructor.
#[derive(Clone, Copy)]
pub struct Kind(Entry);

/// The inside of a [`Kind`].
#[derive(Clone, Copy)]
pub struct Entry {
    /// The study's table that can name it.
    pub family: &'static str,
    /// What a study writes after `kind =`.
    pub name: &'static str,
    /// One line for `archipel list`.
    pub help: &'static str,
    /// The keys that may stand beside `kind`.
    pub parameters: &'static [Parameter],
    /// What it builds.
    pub constructor: Constructor,
    /// What an optimizer takes from the study.
    pub needs: Needs,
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
    Topology(BuildTopology),
    Send(Build<Box<dyn Emigration>>),
    Replace(Build<Box<dyn Immigration>>),
    /// Nothing: the optimizer that takes its family goes by its name.
    None,
}

impl Entry {
    /// The inside of `kind`.
    pub const fn of(kind: Kind) -> Self {
        kind.0
    }

    /// A kind from all its parts.
    pub const fn kind(
        family: &'static str,
        name: &'static str,
        help: &'static str,
        parameters: &'static [Parameter],
        constructor: Constructor,
    ) -> Kind {
        Kind(Self { family, name, help, parameters, constructor, needs: Needs::NONE })
    }
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident: $variant:ident($build:ty);)*) => {$(
        $(#[$doc])*
        pub const fn $name(
            name: &'static str,
            help: &'static str,
            parameters: &'static [Parameter],
            build: $build,
        ) -> Self {
            Entry::kind(stringify!($name), name, help, parameters, Constructor::$variant(build))
        }
    )*};
}

impl Kind {
    constructors! {
        /// A value for `problem.kind`. `build` returns the instances that the keys ask for.
        problem: Problem(BuildInstances);
        /// A value for `selection.kind`, and for `migration.send`.
        selection: Selection(Build<Box<dyn Selection>>);
        /// A value for `crossover.kind`. The engine adds and applies `rate`.
        crossover: Crossover(Build<Box<dyn Crossover>>);
        /// A value for `mutation.kind`.
        mutation: Mutation(Build<Box<dyn Mutation>>);
        /// A value for `local_search.kind`. The engine adds and applies `share`.
        local_search: LocalSearch(Build<Box<dyn LocalSearch>>);
        /// A value for `optimizer.kind`. `build` is also told the size of the island.
        optimizer: Optimizer(BuildOptimizer);
        /// A value for `migration.topology`. `build` is told the number of islands.
        topology: Topology(BuildTopology);
        /// A value for `migration.send`.
        send: Send(Build<Box<dyn Emigration>>);
        /// A value for `migration.replace`.
        replace: Replace(Build<Box<dyn Immigration>>);
    }
}
