//! The names that a study can use.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use archipel_core::kinds::{self, Arguments, Constructor, Kind, Parameter};
use archipel_core::operators::{Crossover, Mutation, Selection};
use archipel_core::search::LocalSearch;
use archipel_core::{Error, Instance, Optimizer, Problem};
use archipel_optimizers::ga::{self, Adaptation, Part, Replacement, Scatter};
use archipel_problems::external::EXTERNAL;

use crate::node::names;
use crate::presets::{PRESETS, Preset};
use crate::schema::{FAMILIES, GA, NSGA2};

/// Builds an operator for a problem, or says why the two don't fit.
pub(crate) type Build<Operator> =
    Arc<dyn Fn(&Arguments, &dyn Problem) -> Result<Operator, Error> + Send + Sync>;

/// Builds a problem's instances from the keys of `[problem]`.
pub(crate) type BuildInstances =
    Arc<dyn Fn(&Arguments) -> Result<Vec<Instance>, Error> + Send + Sync>;

/// Builds an optimizer for a problem and an island of the given size.
pub(crate) type BuildOptimizer =
    Arc<dyn Fn(&Arguments, &dyn Problem, usize) -> Result<Box<dyn Optimizer>, Error> + Send + Sync>;

/// What an entry builds, and how.
#[derive(Clone)]
pub(crate) enum Factory {
    Problem(BuildInstances),
    Selection(Build<Box<dyn Selection>>),
    Crossover(Build<Box<dyn Crossover>>),
    Mutation(Build<Box<dyn Mutation>>),
    LocalSearch(Build<Box<dyn LocalSearch>>),
    Replacement(fn(&Arguments) -> Replacement),
    Scatter(fn(&Arguments, &dyn Problem) -> Scatter),
    /// It is also given the mutation's own rate.
    Adaptation(fn(&Arguments, f64) -> Result<Adaptation, Error>),
    Optimizer(BuildOptimizer),
    /// An optimizer that is put together from the study's operators.
    GeneticAlgorithm,
    /// An optimizer that takes the study's crossover and mutation.
    Nsga2,
}

impl From<Constructor> for Factory {
    fn from(constructor: Constructor) -> Self {
        match constructor {
            Constructor::Problem(build) => Self::Problem(Arc::new(build)),
            Constructor::Selection(build) => Self::Selection(Arc::new(build)),
            Constructor::Crossover(build) => Self::Crossover(Arc::new(build)),
            Constructor::Mutation(build) => Self::Mutation(Arc::new(build)),
            Constructor::LocalSearch(build) => Self::LocalSearch(Arc::new(build)),
            Constructor::Optimizer(build) => Self::Optimizer(Arc::new(build)),
        }
    }
}

/// Who made a kind. A special rule for a built-in never applies to a user's kind of its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn,
    /// A problem whose fitness is the user's program or function, with the keys of `external`.
    External,
    User,
}

/// A kind that owns its name and constructor, so that one can be made at run time.
#[derive(Clone)]
pub(crate) struct Entry {
    /// The study's table that can name it.
    pub family: &'static str,
    pub name: String,
    pub help: &'static str,
    pub parameters: &'static [Parameter],
    pub factory: Factory,
    pub origin: Origin,
}

impl Entry {
    fn of(kind: Kind, origin: Origin) -> Self {
        let inside = kinds::Entry::of(kind);
        let kinds::Entry { name, help, parameters, constructor } = inside;
        let (family, factory) = (inside.family(), constructor.into());
        Self { family, name: name.to_owned(), help, parameters, factory, origin }
    }

    fn built_in(family: &'static str, part: &Part<impl Sized>, factory: Factory) -> Self {
        let Part { name, help, parameters, .. } = *part;
        Self { family, name: name.to_owned(), help, parameters, factory, origin: Origin::BuiltIn }
    }

    /// Whether this optimizer has a use for one of an island's keys.
    pub fn uses(&self, key: &str) -> bool {
        match self.factory {
            Factory::GeneticAlgorithm => true,
            Factory::Nsga2 => matches!(key, "optimizer" | "crossover" | "mutation"),
            _ => key == "optimizer",
        }
    }

    /// A user's kind with no parameters.
    fn named(family: &'static str, name: &str, factory: Factory) -> Self {
        let (name, help) = (name.to_owned(), "your own function");
        Self { family, name, help, parameters: &[], factory, origin: Origin::User }
    }
}

/// The problems, operators and presets that studies can name. The default has the built-in ones.
#[derive(Clone)]
pub struct Registry {
    entries: Vec<Entry>,
    pub(crate) presets: &'static [Preset],
}

// A registry is never changed in place, so a panic cannot leave it half done.
impl UnwindSafe for Registry {}
impl RefUnwindSafe for Registry {}

impl Default for Registry {
    fn default() -> Self {
        let optimizer = |name, help, factory| {
            Entry::built_in("optimizer", &Part { name, help, parameters: &[], build: () }, factory)
        };
        let mut entries = vec![
            optimizer(
                GA,
                "a genetic algorithm, made of the operators below",
                Factory::GeneticAlgorithm,
            ),
            optimizer(
                NSGA2,
                "NSGA-II for several objectives, with `crossover` and `mutation`",
                Factory::Nsga2,
            ),
        ];
        let kinds = archipel_core::operator_kinds()
            .chain(archipel_optimizers::KINDS.iter().copied())
            .chain(archipel_problems::KINDS.iter().copied());
        entries.extend(kinds.map(|kind| Entry::of(kind, Origin::BuiltIn)));
        entries.push(Entry::of(EXTERNAL, Origin::External));
        for part in ga::REPLACEMENTS {
            entries.push(Entry::built_in("replacement", part, Factory::Replacement(part.build)));
        }
        for part in ga::SCATTERS {
            entries.push(Entry::built_in("scatter", part, Factory::Scatter(part.build)));
        }
        for part in ga::ADAPTATIONS {
            entries.push(Entry::built_in("adaptation", part, Factory::Adaptation(part.build)));
        }
        entries.into_iter().fold(Self { entries: Vec::new(), presets: PRESETS }, Self::with_entry)
    }
}

impl Registry {
    /// Adds a kind. It takes the place of any of the same family and name, so a built-in of a
    /// later release never displaces yours.
    ///
    /// Panics if the kind names a parameter twice, or one that the engine adds, such as `rate`.
    #[must_use]
    pub fn with(self, kind: Kind) -> Self {
        self.with_entry(Entry::of(kind, Origin::User))
    }

    /// Puts a kind in the place of the built-in of its name, unless a user's kind has that place.
    #[doc(hidden)]
    #[must_use]
    pub fn with_built_in(self, kind: Kind) -> Self {
        let new = Entry::of(kind, Origin::BuiltIn);
        match self.find(new.family, &new.name) {
            Some(present) if present.origin != Origin::BuiltIn => self,
            _ => self.with_entry(new),
        }
    }

    /// Adds a problem whose keys follow the rules of `external`: the same ones stay out of ids,
    /// and the files of `instances` are left for it to read.
    #[doc(hidden)]
    #[must_use]
    pub fn with_external_problem(
        self,
        name: &str,
        parameters: &'static [Parameter],
        build: impl Fn(&Arguments) -> Result<Vec<Instance>, Error> + Send + Sync + 'static,
    ) -> Self {
        let entry = Entry::named("problem", name, Factory::Problem(Arc::new(build)));
        self.with_entry(Entry { parameters, origin: Origin::External, ..entry })
    }

    /// Adds a mutation whose name is known only at run time.
    #[doc(hidden)]
    #[must_use]
    pub fn with_mutation(
        self,
        name: &str,
        parameters: &'static [Parameter],
        build: impl Fn(&Arguments, &dyn Problem) -> Result<Box<dyn Mutation>, Error>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let entry = Entry::named("mutation", name, Factory::Mutation(Arc::new(build)));
        self.with_entry(Entry { parameters, ..entry })
    }

    /// Adds a crossover whose name is known only at run time.
    #[doc(hidden)]
    #[must_use]
    pub fn with_crossover(
        self,
        name: &str,
        parameters: &'static [Parameter],
        build: impl Fn(&Arguments, &dyn Problem) -> Result<Box<dyn Crossover>, Error>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let entry = Entry::named("crossover", name, Factory::Crossover(Arc::new(build)));
        self.with_entry(Entry { parameters, ..entry })
    }

    fn with_entry(mut self, new: Entry) -> Self {
        let family = FAMILIES.iter().filter(|family| family.name == new.family);
        let mut taken =
            Vec::from_iter(family.flat_map(|family| names(family.common)).chain(["kind"]));
        for name in names(new.parameters) {
            assert!(
                !taken.contains(&name),
                "`{}` cannot have a parameter `{name}`: that is taken",
                new.name
            );
            taken.push(name);
        }
        self.entries.retain(|entry| (entry.family, &entry.name) != (new.family, &new.name));
        self.entries.push(new);
        self
    }

    pub(crate) fn family(&self, family: &str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.family == family)
    }

    pub(crate) fn find(&self, family: &str, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name && entry.family == family)
    }
}
