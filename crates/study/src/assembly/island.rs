//! Builds one island's optimizer from the kinds that its configuration names.

use archipel_core::kinds::{Arguments, Value};
use archipel_core::operators::{Selection, tournament};
use archipel_core::{Description, Error, Optimizer, Problem};
use archipel_optimizers::Breeding;
use archipel_optimizers::ga::{Adaptation, GeneticAlgorithm, Replacement, Scatter};
use archipel_optimizers::nsga2::{self, Nsga2};

use crate::configuration::{IslandConfiguration, KindChoice, Parameters};
use crate::failure::ConfigurationError;
use crate::registry::{Entry, Factory, Origin, Registry};
use crate::schema;

pub(super) struct IslandBuilder<'a> {
    pub registry: &'a Registry,
    pub problem: &'a dyn Problem,
    pub description: &'a Description,
    /// Whether a run ends after a known number of evaluations or generations.
    pub has_budget: bool,
    /// Takes the defaults that depend on the instance.
    pub derived: &'a mut Parameters,
}

/// A kind, with a value for each of its parameters.
struct Bound<'a> {
    choice: &'a KindChoice,
    entry: &'a Entry,
    arguments: Arguments,
}

impl Bound<'_> {
    /// The kind does not fit the problem or the island.
    fn unfit(&self, error: Error) -> ConfigurationError {
        let KindChoice { family, prefix, name, .. } = self.choice;
        let message = format!("the {family} `{name}` cannot work here: {error}");
        ConfigurationError { message, ..ConfigurationError::within(prefix)(error) }
    }
}

/// Calls the factory of a [`Bound`] kind with its arguments and any further ones. It is a macro
/// because each family's factory has another type.
macro_rules! build {
    ($bound:expr, $family:ident $(, $further:expr)*) => {{
        let Factory::$family(build) = &$bound.entry.factory else {
            unreachable!("the registry gave a kind of another family")
        };
        build(&$bound.arguments $(, $further)*)
    }};
}

impl<'a> IslandBuilder<'a> {
    pub fn optimizer(
        &mut self,
        island: &'a IslandConfiguration,
        size: usize,
    ) -> Result<Box<dyn Optimizer>, ConfigurationError> {
        let bound = self.bind(&island.optimizer)?;
        Ok(match bound.entry.factory {
            Factory::GeneticAlgorithm => Box::new(self.genetic_algorithm(island, size)?),
            Factory::Nsga2 => {
                let (breeding, _) = self.breeding(island, tournament(nsga2::TOURNAMENT_SIZE))?;
                Box::new(Nsga2 { breeding })
            }
            _ => {
                build!(bound, Optimizer, self.problem, size).map_err(|error| bound.unfit(error))?
            }
        })
    }

    fn bind(&mut self, choice: &'a KindChoice) -> Result<Bound<'a>, ConfigurationError> {
        let KindChoice { family, prefix, name, values } = choice;
        let entry = self.registry.find(family, name).ok_or_else(|| {
            ConfigurationError::new(prefix, format!("this program has no {family} `{name}`"))
        })?;
        let given = |key: &str| values.iter().find(|(own, _)| own == key).map(|(_, value)| value);
        let parameters = [schema::common_parameters(family), entry.parameters].concat();
        let arguments = Arguments::bind(&parameters, Some(&self.description.shape), given)
            .map_err(ConfigurationError::within(prefix))?;
        for (key, value) in arguments.values().iter().filter(|(key, _)| given(key).is_none()) {
            self.derived.insert(format!("{prefix}{key}"), value.clone());
        }
        Ok(Bound { choice, entry, arguments })
    }

    fn optional(
        &mut self,
        choice: &'a Option<KindChoice>,
    ) -> Result<Option<Bound<'a>>, ConfigurationError> {
        choice.as_ref().map(|choice| self.bind(choice)).transpose()
    }

    fn required(
        &mut self,
        choice: &'a Option<KindChoice>,
        family: &str,
    ) -> Result<Bound<'a>, ConfigurationError> {
        let missing = || ConfigurationError::new(family, format!("the setting has no {family}"));
        self.optional(choice)?.ok_or_else(missing)
    }

    /// The operators that make children, and the kind of the mutation among them.
    fn breeding(
        &mut self,
        island: &'a IslandConfiguration,
        selection: Box<dyn Selection>,
    ) -> Result<(Breeding, Option<Bound<'a>>), ConfigurationError> {
        let mut breeding =
            Breeding { selection, crossover: None, crossover_rate: 0.0, mutation: None };
        if let Some(bound) = self.optional(&island.crossover)? {
            let built = build!(bound, Crossover, self.problem);
            breeding.crossover = Some(built.map_err(|error| bound.unfit(error))?);
            breeding.crossover_rate = bound.arguments.real("rate");
        }
        let mutation = self.optional(&island.mutation)?;
        if let Some(bound) = &mutation {
            let built = build!(bound, Mutation, self.problem);
            breeding.mutation = Some(built.map_err(|error| bound.unfit(error))?);
        }
        Ok((breeding, mutation))
    }

    fn genetic_algorithm(
        &mut self,
        island: &'a IslandConfiguration,
        size: usize,
    ) -> Result<GeneticAlgorithm, ConfigurationError> {
        let bound = self.required(&island.selection, "selection")?;
        let selection =
            build!(bound, Selection, self.problem).map_err(|error| bound.unfit(error))?;
        let (breeding, mutation) = self.breeding(island, selection)?;

        let bound = self.required(&island.replacement, "replacement")?;
        let replacement = build!(bound, Replacement);
        let (mut local_search, mut local_search_share) = (None, 0.0);
        if let Some(bound) = self.optional(&island.local_search)? {
            let built = build!(bound, LocalSearch, self.problem);
            local_search = Some(built.map_err(|error| bound.unfit(error))?);
            local_search_share = bound.arguments.real("share");
        }
        let scatter = match self.optional(&island.scatter)? {
            Some(bound) => build!(bound, Scatter, self.problem),
            None => Scatter::None,
        };
        let adaptation = match (self.optional(&island.adaptation)?, mutation) {
            (Some(bound), Some(mutation)) => {
                self.adaptation(&bound, &mutation).map_err(|error| bound.unfit(error))?
            }
            _ => Adaptation::None,
        };
        Ok(GeneticAlgorithm {
            breeding,
            elites: elites(island, size, replacement, bound.choice)?,
            local_search,
            local_search_share,
            replacement,
            unique: island.unique,
            cutoff: island.cutoff,
            scatter,
            restart_after: island.restart_after,
            adaptation,
        })
    }

    fn adaptation(&self, bound: &Bound<'_>, mutation: &Bound<'_>) -> Result<Adaptation, Error> {
        let rate = mutation.arguments.get("rate").and_then(Value::as_real);
        let Some(rate) = rate.filter(|_| mutation.entry.origin == Origin::BuiltIn) else {
            let name = &mutation.entry.name;
            let cause =
                format!("it changes the rate of a built-in mutation, which `{name}` is not");
            return Err(Error::new(cause).at("kind"));
        };
        let adaptation = build!(bound, Adaptation, rate)?;
        if adaptation.follows_budget() && !self.has_budget {
            let cause =
                "it follows the budget, so it needs `stop.evaluations` or `stop.generations`";
            return Err(Error::new(cause).at("kind"));
        }
        Ok(adaptation)
    }
}

/// An island's elites, which must leave room for its children.
fn elites(
    island: &IslandConfiguration,
    size: usize,
    replacement: Replacement,
    choice: &KindChoice,
) -> Result<usize, ConfigurationError> {
    let elites = island.elites.among(size);
    match replacement {
        Replacement::Plus(_) | Replacement::Crowding(_) => Ok(elites.min(size)),
        Replacement::Generational if elites >= size => Err(ConfigurationError::new(
            &island.elites.key,
            format!(
                "{elites} `elites` leave no room for a child on an island of {size}; \
                 set `elites` lower, or to 0"
            ),
        )),
        Replacement::Generational => Ok(elites),
        Replacement::Worst(_) => match replacement.children(size, elites) {
            children if children + elites <= size => Ok(elites),
            children => Err(ConfigurationError::new(
                format!("{}children", choice.prefix),
                format!(
                    "{children} `children` and {elites} `elites` don't fit on an island of {size}"
                ),
            )),
        },
    }
}
