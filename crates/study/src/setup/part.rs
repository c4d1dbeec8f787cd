//! A table that gives instances: `[problem]` itself, or a table of a suite laid over it.

use archipel_core::kinds::{Arguments, Value};
use archipel_problems::external::ORDER;

use super::problem::{self, has_parameter};
use crate::failure::Failure;
use crate::merge::merge;
use crate::node::{Data, Node, Table, names};
use crate::registry::{Origin, Registered, Registry};
use crate::schema::INSTANCE_TABLE;

pub(super) struct Part<'a> {
    pub entry: &'a Registered,
    /// `kind`, and the keys for that kind's parameters.
    pub keys: Node,
    pub name: Option<String>,
    pub target: Option<Node>,
}

impl<'a> Part<'a> {
    /// The only part of a problem that is no suite.
    pub fn whole(keys: Node, registry: &'a Registry) -> Result<Self, Failure> {
        let entry = problem::entry(&keys, registry)?;
        expect_keys(&keys, entry, &[])?;
        Ok(Self { entry, keys, name: None, target: None })
    }

    /// A suite's table, with those of the shared keys that its kind has and it does not give.
    pub fn over(shared: &Node, own: &Node, registry: &'a Registry) -> Result<Self, Failure> {
        let names_kind = own.get("kind").is_some() || shared.get("kind").is_none();
        let entry = problem::entry(if names_kind { own } else { shared }, registry)?;
        // A kind's own `name` or `target` keeps its meaning.
        let additions: Vec<&str> =
            names(INSTANCE_TABLE).filter(|key| !has_parameter(entry, key)).collect();
        expect_keys(own, entry, &additions)?;

        let mut keys: Table = shared.table("problem")?.clone();
        keys.retain(|key, _| has_parameter(entry, key) || additions.contains(&key.as_str()));
        for (key, rival) in [("genome", "variables"), ("variables", "genome")] {
            if entry.origin == Origin::External && own.get(key).is_some() {
                keys.retain(|key, _| key != rival && key != ORDER);
            }
        }
        for (key, node) in own.table("instance")? {
            // `genome.length = 100` changes one key of a shared genome.
            let merged = match keys.get(key).filter(|_| key == "genome") {
                Some(earlier) => merge(earlier.clone(), node.clone()),
                None => node.clone(),
            };
            keys.insert(key.clone(), merged);
        }

        let added = additions.iter().filter_map(|&key| keys.shift_remove_entry(key));
        let added = own.with(Data::Table(added.collect()));
        let name = added.arguments("", INSTANCE_TABLE, None)?.get("name").map(Value::to_string);
        let target = added.get("target").cloned();
        Ok(Self { entry, keys: own.with(Data::Table(keys)), name, target })
    }

    pub fn arguments(&self) -> Result<Arguments, Failure> {
        self.keys.arguments("problem.", self.entry.parameters, None)
    }
}

fn expect_keys(table: &Node, entry: &Registered, additions: &[&str]) -> Result<(), Failure> {
    let own: Vec<&str> = names(entry.parameters).chain(["kind"]).collect();
    table.expect_keys(&format!("the problem `{}`", entry.name), [&own, additions].concat())
}
