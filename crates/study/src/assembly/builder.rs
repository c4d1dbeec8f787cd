//! Builds optimizers and policies from the kinds that a configuration names.

use archipel_core::kinds::{Arguments, Constructor, Parameter, Part, Value};
use archipel_core::{Description, Error, Optimizer, Problem};
use archipel_islands::{Migration, Policy, along_edges, by_selection};

use crate::configuration::{
    IslandConfiguration, KindChoice, MigrationConfiguration, Parameters, PolicyConfiguration,
};
use crate::failure::ConfigurationError;
use crate::node::names;
use crate::registry::{Origin, Registered, Registry};
use crate::schema;

/// What an optimizer that takes `adaptation` is told of the stop rules.
const HAS_BUDGET: Parameter = Parameter::flag("has_budget", "");

pub(super) struct Builder<'a> {
    pub registry: &'a Registry,
    pub problem: &'a dyn Problem,
    pub description: &'a Description,
    /// Whether a run ends after a known number of evaluations or generations.
    pub has_budget: bool,
    /// Takes the defaults that depend on the instance.
    pub derived: &'a mut Parameters,
}

impl KindChoice {
    /// For `map_err`: the kind does not fit the problem or the island.
    fn unfit(&self) -> impl Fn(Error) -> ConfigurationError {
        |error| {
            let Self { family, prefix, name, .. } = self;
            let message = format!("the {family} `{name}` cannot work here: {error}");
            ConfigurationError { message, ..ConfigurationError::within(prefix)(error) }
        }
    }
}

impl<'a> Builder<'a> {
    /// An island's optimizer, and the name of its kind.
    pub fn optimizer(
        &mut self,
        island: &IslandConfiguration,
        size: usize,
    ) -> Result<(Box<dyn Optimizer>, String), ConfigurationError> {
        let default = &self.registry.default_optimizer(self.description).name;
        let choice = island.optimizer.clone().unwrap_or_else(|| KindChoice {
            family: "optimizer",
            prefix: "optimizer.".into(),
            name: default.clone(),
            values: Vec::new(),
        });
        let (kind, arguments) = self.bind(&choice)?;
        let taken = island.operators.iter().filter(|operator| kind.uses(operator.family));
        let parts = taken.map(|operator| self.part(operator)).collect::<Result<_, _>>()?;
        let arguments = arguments.with_parts(self.plain_keys(kind, island)?, parts);
        let Constructor::Optimizer(build) = kind.constructor else {
            unreachable!("it is an optimizer")
        };
        let optimizer = build(&arguments, self.problem, size).map_err(|error| {
            let key =
                error.parameter().filter(|key| kind.uses(key)).and_then(|key| island.key(key));
            match (error.family().and_then(|family| island.operator(family)), key) {
                (Some(operator), _) => operator.unfit()(error),
                (None, Some((key, _))) => ConfigurationError::new(key, error.to_string()),
                (None, None) => choice.unfit()(error),
            }
        })?;
        let cause = match (&self.description.objectives, optimizer.is_multi_objective()) {
            (None, true) => "several objectives, and the problem has one".into(),
            (Some(all), false) => {
                format!("one objective, and the problem has {}; use `{default}`", all.goals.len())
            }
            _ => return Ok((optimizer, choice.name)),
        };
        Err(ConfigurationError::new(
            format!("{}kind", choice.prefix),
            format!("this optimizer is for {cause}"),
        ))
    }

    /// The keys besides operators that an optimizer takes.
    fn plain_keys(
        &self,
        kind: &Registered,
        island: &IslandConfiguration,
    ) -> Result<Arguments, ConfigurationError> {
        let plain = names(schema::PLAIN).zip(schema::PLAIN.iter().copied());
        let all = plain.chain([("restart", schema::RESTART[0]), ("adaptation", HAS_BUDGET)]);
        let taken = Vec::from_iter(all.filter(|(key, _)| kind.uses(key)).map(|own| own.1));
        let has_budget = Value::Flag(self.has_budget);
        let given = |name: &str| {
            island.key(name).map(|own| &own.1).or((name == "has_budget").then_some(&has_budget))
        };
        Arguments::bind(&taken, None, given).map_err(ConfigurationError::within(""))
    }

    fn part(&mut self, choice: &KindChoice) -> Result<Part, ConfigurationError> {
        let (kind, arguments) = self.bind(choice)?;
        let (name, is_built_in) = (choice.name.clone(), kind.origin == Origin::BuiltIn);
        Ok(Part {
            family: choice.family,
            name,
            is_built_in,
            constructor: kind.constructor,
            arguments,
        })
    }

    /// A kind, with a value for each of its parameters.
    fn bind(
        &mut self,
        choice: &KindChoice,
    ) -> Result<(&'a Registered, Arguments), ConfigurationError> {
        let KindChoice { family, prefix, name, values } = choice;
        let kind = self.registry.find(family, name).ok_or_else(|| {
            ConfigurationError::new(prefix, format!("this program has no {family} `{name}`"))
        })?;
        let given = |key: &str| values.iter().find(|(own, _)| own == key).map(|(_, value)| value);
        let parameters = [schema::common_parameters(family), kind.parameters].concat();
        let arguments = Arguments::bind(&parameters, Some(&self.description.shape), given)
            .map_err(ConfigurationError::within(prefix))?;
        for (key, value) in arguments.values().iter().filter(|(key, _)| given(key).is_none()) {
            self.derived.insert(format!("{prefix}{key}"), value.clone());
        }
        Ok((kind, arguments.with_bound(kind.bound.clone())))
    }

    /// The migration between islands of these configurations and sizes.
    pub fn migration(
        &mut self,
        migration: &MigrationConfiguration,
        islands: &[(&IslandConfiguration, usize)],
    ) -> Result<Migration, ConfigurationError> {
        let topology = match &migration.topology {
            Ok(choice) => {
                let (kind, arguments) = self.bind(choice)?;
                let Constructor::Topology(build) = kind.constructor else {
                    unreachable!("it is a topology")
                };
                build(&arguments, islands.len())
                    .map_err(ConfigurationError::within(&choice.prefix))?
            }
            Err(edges) => along_edges(edges.iter().map(|&(from, to, _)| (from, to)), islands.len())
                .map_err(ConfigurationError::within("migration."))?,
        };
        let edges = migration.topology.as_ref().err().into_iter().flatten();
        let policies =
            islands.iter().filter_map(|(island, size)| Some((island.policy.as_deref()?, *size)));
        Ok(Migration {
            topology,
            probabilities: edges.filter_map(|&(from, to, own)| Some(((from, to), own?))).collect(),
            policies: policies
                .map(|(own, size)| self.policy(own, size))
                .collect::<Result<_, _>>()?,
            moves: migration.moves,
            mode: migration.mode,
        })
    }

    fn policy(
        &mut self,
        policy: &PolicyConfiguration,
        size: usize,
    ) -> Result<Policy, ConfigurationError> {
        let (kind, arguments) = self.bind(&policy.send)?;
        let send = match kind.constructor {
            Constructor::Send(build) => build(&arguments, self.problem),
            Constructor::Selection(build) => build(&arguments, self.problem).map(by_selection),
            _ => unreachable!("it chooses emigrants"),
        };
        let (kind, arguments) = self.bind(&policy.replace)?;
        let Constructor::Replace(build) = kind.constructor else {
            unreachable!("it places arrivals")
        };
        Ok(Policy {
            interval: policy.interval,
            probability: policy.probability,
            count: policy.count(size),
            send: send.map_err(policy.send.unfit())?,
            replace: build(&arguments, self.problem).map_err(policy.replace.unfit())?,
        })
    }
}
