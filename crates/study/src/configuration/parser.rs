//! The one place that reads a setting's parameters by their dotted names.

use archipel_core::genome::Shape;
use archipel_core::kinds::{Arguments, Parameter, Value};
use archipel_islands::{Interval, Mode};

use super::{
    IslandConfiguration, KindChoice, MigrationConfiguration, Parameters, PolicyConfiguration,
};
use crate::failure::ConfigurationError;
use crate::node::names;
use crate::schema::{self, Family};

pub(super) struct Parser<'a> {
    pub parameters: &'a Parameters,
}

impl Parser<'_> {
    pub fn bind(
        &self,
        prefix: &str,
        wanted: &[Parameter],
    ) -> Result<Arguments, ConfigurationError> {
        let given = |name: &str| self.parameters.get(&format!("{prefix}{name}"));
        Arguments::bind(wanted, None, given).map_err(ConfigurationError::within(prefix))
    }

    /// The prefix of the keys that an island follows: its own if it has `key`, or else none.
    fn owner(&self, turn: usize, key: &str) -> String {
        let own = format!("island.{turn}.");
        if self.parameters.contains_key(&format!("{own}{key}")) { own } else { String::new() }
    }

    pub fn island(
        &self,
        turn: usize,
        migrates: bool,
    ) -> Result<IslandConfiguration, ConfigurationError> {
        let own = self.bind(&format!("island.{turn}."), schema::ISLAND)?;
        let kind = |family: &Family| self.kind(&self.owner(turn, family.key), family);
        let key = |name: &str| {
            self.parameters.get_key_value(&format!("{}{name}", self.owner(turn, name)))
        };
        let keys = names(schema::PLAIN).chain(["restart.after"]).filter_map(key);
        Ok(IslandConfiguration {
            optimizer: kind(&schema::OPTIMIZER),
            operators: schema::OPERATORS.iter().filter_map(kind).collect(),
            keys: keys.map(|(name, value)| (name.clone(), value.clone())).collect(),
            population: own.get("population").map(|_| own.count("population")),
            share: own.get("share").and_then(Value::as_real),
            policy: migrates.then(|| self.policy(turn).map(Box::new)).transpose()?,
        })
    }

    /// The kind in a family, unless that is `none`. Only a policy that is left out has its default.
    fn kind(&self, owner: &str, family: &Family) -> Option<KindChoice> {
        let name = match self.parameters.get(&format!("{owner}{}", family.key)) {
            Some(name) => name.to_string(),
            None if family.key.starts_with("migration.") => {
                (family.default)(&Shape::bits(1)).into()
            }
            None => return None,
        };
        let prefix = format!("{owner}{}.", family.table);
        let values = self.parameters.iter().filter_map(|(key, value)| {
            let key = key.strip_prefix(&prefix).filter(|&key| key != "kind")?;
            Some((key.to_owned(), value.clone()))
        });
        let values = (name != "none").then(|| values.collect())?;
        Some(KindChoice { family: family.name, name, values, prefix })
    }

    pub fn migration(&self) -> Result<Option<MigrationConfiguration>, ConfigurationError> {
        let arguments = self.bind("migration.", schema::MIGRATION)?;
        let edges = arguments.get("edges").and_then(schema::edges);
        let topology = edges.map(Err).or_else(|| self.kind("", &schema::TOPOLOGY).map(Ok));
        let is_async = arguments.word("mode") == "async";
        let mode = if is_async { Mode::Asynchronous } else { Mode::Synchronous };
        Ok(topology.map(|topology| MigrationConfiguration {
            topology,
            moves: arguments.flag("move"),
            mode,
        }))
    }

    fn policy(&self, turn: usize) -> Result<PolicyConfiguration, ConfigurationError> {
        let owner = self.owner(turn, "migration.interval");
        let arguments = self.bind(&format!("{owner}migration."), schema::POLICY)?;
        let length = arguments.integer("interval") as u64;
        let kind = |family: &Family| {
            let refusal = || {
                ConfigurationError::new(family.key, format!("`{}` cannot be \"none\"", family.key))
            };
            self.kind(&owner, family).ok_or_else(refusal)
        };
        Ok(PolicyConfiguration {
            interval: match arguments.word("unit") {
                "evaluations" => Interval::Evaluations(length),
                _ => Interval::Generations(length),
            },
            probability: arguments.real("probability"),
            count: arguments.count("count"),
            fraction: arguments.get("fraction").and_then(Value::as_real),
            send: kind(&schema::SEND)?,
            replace: kind(&schema::REPLACE)?,
        })
    }
}
