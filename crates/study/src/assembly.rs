//! Builds the model of one setting on one instance, or says which key does not fit.

use std::sync::Arc;

use archipel_core::Problem;
use archipel_core::genome::Shape;
use archipel_core::kinds::Arguments;
use archipel_islands::{IslandSetup, Log, Model, Stop};
use archipel_optimizers::Breeding;
use archipel_optimizers::ga::{Adaptation, GeneticAlgorithm, Replacement, Scatter};

use crate::configuration::{
    Configuration, ConfigurationError, IslandConfiguration, KindChoice, Parameters,
};
use crate::limits::MOST_GENOME_BYTES;
use crate::registry::{Factory, Registry};
use crate::schema;
use crate::setting::Setting;
use crate::setup::StudyInstance;

/// A model, ready to run.
pub struct Assembled {
    /// The model.
    pub model: Model,
    /// The parameters that the setting leaves to the instance, such as a mutation's rate.
    pub derived: Parameters,
}

/// Builds the operator that a choice names, with its arguments. It is a macro because each
/// family's factory returns another type.
macro_rules! build {
    ($builder:expr, $choice:expr, $family:ident) => {
        match $choice {
            None => None,
            Some(choice) => {
                let (Factory::$family(build), arguments) = $builder.bind(choice)? else {
                    unreachable!("the registry gave a kind of another family")
                };
                let built = build(&arguments, $builder.problem).map_err(unfit(choice))?;
                Some((built, arguments))
            }
        }
    };
}

pub(crate) fn assemble(
    setting: &Setting,
    instance: &StudyInstance,
    stop: Stop,
    log: Log,
    registry: &Registry,
) -> Result<Assembled, ConfigurationError> {
    let (parameters, configuration) = setting
        .for_class(instance.class)
        .ok_or_else(|| ConfigurationError::new("", "the setting has no parameters for it"))?;
    let problem = encoded(configuration, &instance.problem)?;
    let shape = problem.describe().shape;
    let (count, population) = (configuration.islands(), configuration.population(shape.length()));
    if count > population {
        return Err(ConfigurationError::new(
            "islands",
            format!("{count} islands need a `population` of at least {count}, not {population}"),
        ));
    }

    let of_class = parameters.iter().filter(|(name, _)| !setting.parameters.contains_key(*name));
    let derived = of_class.map(|(name, value)| (name.clone(), value.clone())).collect();
    let mut builder = ModelBuilder { registry, problem: &*problem, shape: &shape, derived };
    let islands: Vec<IslandSetup> = configuration
        .sized_islands(shape.length())
        .map(|(island, size)| Ok(IslandSetup::new(size, builder.island(island, size)?)))
        .collect::<Result<_, _>>()?;
    let derived = builder.derived;

    let migration = configuration.migration().cloned();
    if let Some(migration) = &migration {
        let sizes: Vec<usize> = islands.iter().map(|island| island.size).collect();
        migration.check(&sizes).map_err(ConfigurationError::within("migration."))?;
    }
    let model = Model::new(problem, islands, migration, stop, log);
    model.check().map_err(ConfigurationError::within(""))?;
    check_memory(model.genome_bytes())?;
    Ok(Assembled { model, derived })
}

fn encoded(
    configuration: &Configuration,
    problem: &Arc<dyn Problem>,
) -> Result<Arc<dyn Problem>, ConfigurationError> {
    let propagate = configuration.propagate;
    match configuration.encoding.as_deref() {
        Some(encoding) if propagate || problem.encodings().first() != Some(&encoding) => {
            problem.encoded(encoding, propagate).map_err(ConfigurationError::within(""))
        }
        _ => Ok(problem.clone()),
    }
}

fn check_memory(bytes: u128) -> Result<(), ConfigurationError> {
    if bytes <= MOST_GENOME_BYTES {
        return Ok(());
    }
    let (needed, limit) = (bytes.div_ceil(1 << 30), MOST_GENOME_BYTES >> 30);
    let message =
        format!("population times genome needs {needed} GiB, past the limit of {limit} GiB");
    Err(ConfigurationError::new("population", message))
}

/// For `map_err`: the kind does not fit the problem or the island.
fn unfit(choice: &KindChoice) -> impl Fn(archipel_core::Error) -> ConfigurationError {
    move |error| {
        let KindChoice { family, prefix, name, .. } = choice;
        let message = format!("the {family} `{name}` cannot work here: {error}");
        ConfigurationError { message, ..ConfigurationError::within(prefix)(error) }
    }
}

struct ModelBuilder<'a> {
    registry: &'a Registry,
    problem: &'a dyn Problem,
    shape: &'a Shape,
    derived: Parameters,
}

impl<'a> ModelBuilder<'a> {
    /// A choice's factory, and its arguments with the defaults that depend on the instance.
    fn bind(
        &mut self,
        choice: &KindChoice,
    ) -> Result<(&'a Factory, Arguments), ConfigurationError> {
        let KindChoice { family, prefix, name, values } = choice;
        let entry = self.registry.find(family, name).ok_or_else(|| {
            ConfigurationError::new(prefix, format!("this program has no {family} `{name}`"))
        })?;
        let given = |key: &str| values.iter().find(|(own, _)| own == key).map(|(_, value)| value);
        let parameters = [schema::common_parameters(family), entry.parameters].concat();
        let arguments = Arguments::bind(&parameters, Some(self.shape), given)
            .map_err(ConfigurationError::within(prefix))?;
        for (key, value) in arguments.values().iter().filter(|(key, _)| given(key).is_none()) {
            self.derived.insert(format!("{prefix}{key}"), value.clone());
        }
        Ok((&entry.factory, arguments))
    }

    fn island(
        &mut self,
        island: &IslandConfiguration,
        size: usize,
    ) -> Result<GeneticAlgorithm, ConfigurationError> {
        let missing = |family| ConfigurationError::new(family, format!("there is no {family}"));
        let (selection, _) =
            build!(self, &island.selection, Selection).ok_or_else(|| missing("selection"))?;
        let crossover = build!(self, &island.crossover, Crossover);
        let mutation = build!(self, &island.mutation, Mutation);
        let (replacement, _) =
            build!(self, &island.replacement, Replacement).ok_or_else(|| missing("replacement"))?;
        let local_search = build!(self, &island.local_search, LocalSearch);
        let scatter = build!(self, &island.scatter, Scatter);
        Ok(GeneticAlgorithm {
            elites: elites(island, size, replacement)?,
            breeding: Breeding {
                selection,
                crossover_rate: crossover
                    .as_ref()
                    .map_or(0.0, |(_, arguments)| arguments.real("rate")),
                crossover: crossover.map(|(crossover, _)| crossover),
                mutation: mutation.map(|(mutation, _)| mutation),
            },
            unique: false,
            adaptation: Adaptation::None,
            local_search_share: local_search
                .as_ref()
                .map_or(0.0, |(_, arguments)| arguments.real("share")),
            local_search: local_search.map(|(search, _)| search),
            replacement,
            cutoff: island.cutoff,
            scatter: scatter.map_or(Scatter::None, |(scatter, _)| scatter),
            restart_after: island.restart_after,
        })
    }
}

/// An island's elites, which must leave room for its children.
fn elites(
    island: &IslandConfiguration,
    size: usize,
    replacement: Replacement,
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
        Replacement::Worst(_) if replacement.children(size, elites) + elites > size => {
            let children = replacement.children(size, elites);
            let prefix = island.replacement.as_ref().map_or("", |choice| &choice.prefix);
            Err(ConfigurationError::new(
                format!("{prefix}children"),
                format!(
                    "{children} `children` and {elites} `elites` don't fit on an island of {size}"
                ),
            ))
        }
        Replacement::Generational | Replacement::Worst(_) => Ok(elites),
    }
}
