//! Builds the model of one setting on one instance, or says which key does not fit.

use std::sync::Arc;

use archipel_core::evolution::{Algorithm, Cutoff, Replacement, Scatter};
use archipel_core::genome::Shape;
use archipel_core::genome::raw::{self, Block};
use archipel_core::kinds::{Arguments, Constructor, Parameter, Value};
use archipel_core::operators::share_of;
use archipel_core::{Error, Problem};
use archipel_islands::{Emigrants, Log, Migration, Mode, Model, Replace, Stop, Topology, split};

use crate::Registry;
use crate::limits::MOST_GENOME_BYTES;
use crate::study::{OVERRIDES, Parameters, StudyInstance, schema};

/// Why a setting cannot work, and the dotted name of the key to blame.
#[derive(Debug)]
pub struct ConfigurationError {
    pub key: String,
    pub message: String,
}

impl ConfigurationError {
    fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }

    /// For `map_err`: blames the error's parameter, in the table with this prefix.
    fn within(prefix: &str) -> impl Fn(Error) -> Self {
        move |error| {
            Self::new(
                format!("{prefix}{}", error.parameter().unwrap_or_default()),
                error.to_string(),
            )
        }
    }
}

pub struct Assembled {
    pub model: Model,
    /// The parameters that the setting leaves to the instance, such as a mutation's rate.
    pub derived: Parameters,
}

pub fn assemble(
    parameters: &Parameters,
    instance: &StudyInstance,
    stop: Stop,
    log: Log,
    registry: &Registry,
) -> Result<Assembled, ConfigurationError> {
    let problem = encoded(parameters, &instance.problem)?;
    let shape = problem.describe().shape;
    let mut builder = ModelBuilder {
        parameters,
        registry,
        problem: &*problem,
        shape,
        derived: Parameters::new(),
    };

    let whole = builder.bind("", schema::WHOLE)?;
    let (population, count) = (whole.count("population"), whole.count("islands"));
    if count > population {
        return Err(ConfigurationError::new(
            "islands",
            format!("{count} islands need a `population` of at least {count}, not {population}"),
        ));
    }
    let overrides =
        parameters.get(OVERRIDES).and_then(Value::as_integer).unwrap_or(1).max(1) as usize;
    let sizes = split(population as u64, &vec![1; count]).into_iter().enumerate();
    let islands: Vec<Algorithm> = sizes
        .map(|(island, size)| builder.island(island % overrides, size as usize))
        .collect::<Result<_, _>>()?;
    let migration = if count > 1 { builder.migration(&islands)? } else { None };

    let migrants = migration.as_ref().map_or(0, |migration| migration.migrants(count));
    let genomes = population + migrants + islands.iter().map(Algorithm::children).sum::<usize>();
    let bytes = genomes as u128 * (raw::stride(&builder.shape) * size_of::<Block>()) as u128;
    if bytes > MOST_GENOME_BYTES {
        let (needed, limit) = (bytes.div_ceil(1 << 30), MOST_GENOME_BYTES >> 30);
        let message =
            format!("population times genome needs {needed} GiB, past the limit of {limit} GiB");
        return Err(ConfigurationError::new("population", message));
    }
    let derived = builder.derived;
    Ok(Assembled { model: Model::new(problem, islands, migration, stop, log), derived })
}

fn encoded(
    parameters: &Parameters,
    problem: &Arc<dyn Problem>,
) -> Result<Arc<dyn Problem>, ConfigurationError> {
    let propagate = parameters.get("propagate") == Some(&Value::Flag(true));
    match parameters.get("encoding").and_then(Value::as_text) {
        Some(encoding) if propagate || problem.encodings().first() != Some(&encoding) => {
            problem.encoded(encoding, propagate).map_err(ConfigurationError::within(""))
        }
        _ => Ok(problem.clone()),
    }
}

struct ModelBuilder<'a> {
    parameters: &'a Parameters,
    registry: &'a Registry,
    problem: &'a dyn Problem,
    shape: Shape,
    derived: Parameters,
}

impl ModelBuilder<'_> {
    fn bind(
        &self,
        prefix: &str,
        parameters: &[Parameter],
    ) -> Result<Arguments, ConfigurationError> {
        let given = |name: &str| self.parameters.get(&format!("{prefix}{name}"));
        Arguments::bind(parameters, Some(&self.shape), given)
            .map_err(ConfigurationError::within(prefix))
    }

    /// The prefix of the keys that an island follows: its own if it has `key`, or else none.
    fn owner(&self, turn: usize, key: &str) -> String {
        let own = format!("island.{turn}.");
        if self.parameters.contains_key(&format!("{own}{key}")) { own } else { String::new() }
    }

    fn island(&mut self, turn: usize, size: usize) -> Result<Algorithm, ConfigurationError> {
        let (mut selection, mut crossover, mut mutation, mut local_search) =
            (None, None, None, None);
        let (mut replacement, mut scatter) = (Replacement::Generational, Scatter::None);
        let (mut crossover_rate, mut local_search_share) = (0.0, 0.0);
        for family in schema::FAMILIES {
            let prefix =
                format!("{}{}.", self.owner(turn, &format!("{}.kind", family.name)), family.name);
            let kind = self
                .parameters
                .get(&format!("{prefix}kind"))
                .and_then(Value::as_text)
                .unwrap_or("none");
            let Some(entry) = self.registry.find(family.name, kind) else {
                if kind == "none" {
                    continue;
                }
                return Err(ConfigurationError::new(
                    prefix,
                    format!("this program has no {} `{kind}`", family.name),
                ));
            };
            let arguments = self.bind(&prefix, &[family.common, entry.parameters].concat())?;
            let named = arguments
                .values()
                .iter()
                .map(|(name, value)| (format!("{prefix}{name}"), value.clone()));
            self.derived.extend(named.filter(|(name, _)| !self.parameters.contains_key(name)));

            let (arguments, problem) = (&arguments, self.problem);
            let built = match entry.constructor {
                Constructor::Selection(build) => {
                    build(arguments, problem).map(|built| selection = Some(built))
                }
                Constructor::Crossover(build) => {
                    crossover_rate = arguments.real("rate");
                    build(arguments, problem).map(|built| crossover = Some(built))
                }
                Constructor::Mutation(build) => {
                    build(arguments, problem).map(|built| mutation = Some(built))
                }
                Constructor::LocalSearch(build) => {
                    local_search_share = arguments.real("share");
                    build(arguments, problem).map(|built| local_search = Some(built))
                }
                Constructor::Replacement(build) => {
                    build(arguments, problem).map(|built| replacement = built)
                }
                Constructor::Scatter(build) => {
                    build(arguments, problem).map(|built| scatter = built)
                }
                Constructor::Problem(_) => Ok(()),
            };
            built.map_err(ConfigurationError::within(&prefix)).map_err(
                |ConfigurationError { key, message }| {
                    ConfigurationError::new(
                        key,
                        format!("the {} `{kind}` cannot work here: {message}", family.name),
                    )
                },
            )?;
        }

        let cutoff = self.bind(&self.owner(turn, "cutoff"), &[schema::CUTOFF])?;
        let restart =
            self.bind(&format!("{}restart.", self.owner(turn, "restart.after")), schema::RESTART)?;
        Ok(Algorithm {
            size,
            elites: self.elites(turn, size, replacement)?,
            selection: selection.ok_or_else(|| {
                ConfigurationError::new("selection", "the setting has no selection")
            })?,
            crossover,
            crossover_rate,
            mutation,
            local_search,
            local_search_share,
            replacement,
            cutoff: match cutoff.get("cutoff") {
                Some(&Value::Real(fitness)) => Cutoff::Fitness(fitness),
                _ if cutoff.word("cutoff") == "worst" => Cutoff::Worst,
                _ => Cutoff::None,
            },
            scatter,
            restart_after: restart
                .get("after")
                .and_then(Value::as_integer)
                .map(|after| after as u64),
        })
    }

    fn elites(
        &self,
        turn: usize,
        size: usize,
        replacement: Replacement,
    ) -> Result<usize, ConfigurationError> {
        let owner = self.owner(turn, "elites");
        let arguments = self.bind(&owner, &[schema::ELITES])?;
        let elites = match arguments.get("elites") {
            Some(&Value::Real(share)) => share_of(share, size),
            _ => arguments.count("elites"),
        };
        match replacement {
            Replacement::Plus(_) => Ok(elites.min(size)),
            Replacement::Generational if elites >= size => {
                let message = format!(
                    "{elites} `elites` leave no room for a child on an island of {size}; set `elites` lower, or to 0"
                );
                Err(ConfigurationError::new(format!("{owner}elites"), message))
            }
            Replacement::Worst(children) if children + elites > size => {
                let message = format!(
                    "{children} `children` and {elites} `elites` don't fit on an island of {size}"
                );
                Err(ConfigurationError::new(
                    format!("{}replacement.children", self.owner(turn, "replacement.kind")),
                    message,
                ))
            }
            _ => Ok(elites),
        }
    }

    fn migration(&self, islands: &[Algorithm]) -> Result<Option<Migration>, ConfigurationError> {
        let arguments = self.bind("migration.", schema::MIGRATION)?;
        let edges = arguments.get("edges").and_then(schema::edges).map(Topology::Edges);
        let topology = edges.or_else(|| Topology::named(arguments.word("topology")));
        let Some(topology) = topology.filter(|_| arguments.count("count") > 0) else {
            return Ok(None);
        };
        let migration = Migration {
            topology,
            interval: arguments.integer("interval") as u64,
            count: arguments.count("count"),
            send: if arguments.word("send") == "random" {
                Emigrants::Random
            } else {
                Emigrants::Best
            },
            replace: match arguments.word("replace") {
                "random" => Replace::Random,
                "if_better" => Replace::IfBetter,
                _ => Replace::Worst,
            },
            mode: if arguments.word("mode") == "async" {
                Mode::Asynchronous
            } else {
                Mode::Synchronous
            },
        };
        migration.check(islands).map_err(ConfigurationError::within("migration."))?;
        Ok(Some(migration))
    }
}
