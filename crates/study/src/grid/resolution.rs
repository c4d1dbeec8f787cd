//! One point of a grid as flat, checked parameters, without those that cannot matter.

use std::collections::HashSet;

use archipel_core::Description;
use archipel_core::kinds::{Parameter, Value, suggestion};
use indexmap::IndexSet;

use super::parameters::{Resolution, Resolved, keys_of, read, read_kind, read_section};
use crate::failure::Failure;
use crate::merge::merge;
use crate::node::{Node, names};
use crate::registry::{Entry, Origin, Registry};
use crate::schema::{self, ALGORITHM_KEYS, FAMILIES, ISLAND_KEYS, top_key};
use crate::setup::StudyInstance;

/// Resolves points for one class of instance.
pub(crate) struct Resolver<'a> {
    registry: &'a Registry,
    /// The problem's kind.
    pub kind: &'a str,
    encodings: &'static [&'static str],
    /// Whether a problem of the study has encodings, if not this one.
    study_has_encodings: bool,
    /// The class's first instance, in each encoding or in its only one.
    descriptions: Vec<Description>,
    /// Every dotted name that an algorithm could have.
    known_names: IndexSet<String>,
}

impl<'a> Resolver<'a> {
    /// A resolver for the class that each instance stands for.
    pub fn for_classes(
        instances: &[&'a StudyInstance],
        registry: &'a Registry,
    ) -> Result<Vec<Self>, Failure> {
        let study_has_encodings = instances.iter().any(|own| !own.problem.encodings().is_empty());
        let mut resolvers = Vec::new();
        for StudyInstance { problem, kind, .. } in instances {
            let (encodings, mut descriptions) = (problem.encodings(), vec![problem.describe()]);
            for encoding in encodings.iter().skip(1) {
                let encoded = problem.encoded(encoding, false).map_err(Failure::input)?;
                descriptions.push(encoded.describe());
            }
            let known_names = known_names(registry);
            resolvers.push(Self {
                registry,
                kind,
                encodings,
                study_has_encodings,
                descriptions,
                known_names,
            });
        }
        Ok(resolvers)
    }

    pub(super) fn resolve(&self, table: &Node) -> Result<Resolution, Failure> {
        table.expect_keys("an algorithm", ALGORITHM_KEYS)?;
        let mut all = Resolution::new();
        let problem = self.encoding(table, &mut all)?;
        read(table, "", schema::WHOLE, problem, &mut all)?;
        read(table, "", &[schema::INITIAL], problem, &mut all)?;
        if all.get("initial").is_some_and(|path| path.value == "none".into()) {
            all.shift_remove("initial");
        }
        all.extend(self.island(table, problem)?);

        let islands = all["islands"].value.as_integer().unwrap_or(1) as usize;
        let migration = migration(table, problem)?;
        if islands > 1 {
            all.extend(migration);
        }
        let optimizers = self.unlike_islands(table, problem, islands, &mut all)?;
        let is_used = |key: &str| optimizers.iter().any(|optimizer| optimizer.uses(key));
        all.retain(|name, _| !ISLAND_KEYS.contains(&top_key(name)) || is_used(top_key(name)));
        if optimizers.iter().any(|own| own.origin == Origin::BuiltIn && own.name == schema::CMAES) {
            // Its default depends on the instance, so any number that is written is a change.
            all["population"].is_default = false;
            all.retain(|name, resolved| name != "population" || resolved.written);
        }
        all.sort_by(|a, _, b, _| schema::rank(a).cmp(&schema::rank(b)));
        Ok(all)
    }

    /// Adds what each `island` table changes, as `island.0.mutation.rate` and so on. Returns the
    /// optimizers that the islands have.
    fn unlike_islands(
        &self,
        table: &Node,
        problem: &Description,
        islands: usize,
        all: &mut Resolution,
    ) -> Result<Vec<&'a Entry>, Failure> {
        let overrides = table.get("island").map_or(&[][..], Node::items);
        if overrides.is_empty() {
            return Ok(vec![self.optimizer(all)]);
        }
        let (shared, mut optimizers) = (table.without(&["island"]), Vec::new());
        for (index, keys) in overrides.iter().enumerate() {
            keys.expect_keys("an island's table", ISLAND_KEYS)?;
            let own = self.island(&merge(shared.clone(), keys.clone()), problem)?;
            // A table past the last island is checked, and has no effect.
            if index >= islands {
                continue;
            }
            optimizers.push(self.optimizer(&own));
            let differing: HashSet<String> = (own.iter())
                .filter(|(name, own)| all.get(*name).is_none_or(|common| common.value != own.value))
                .map(|(name, _)| top_key(name).to_owned())
                .collect();
            for (name, resolved) in own {
                if keys.get(top_key(&name)).is_some() || differing.contains(top_key(&name)) {
                    // Even a default kind says something: that the island does not follow the others.
                    let is_leading = schema::short_name(&name) == top_key(&name);
                    let is_default = resolved.is_default && !is_leading;
                    all.insert(
                        format!("island.{index}.{name}"),
                        Resolved { is_default, ..resolved },
                    );
                }
            }
        }
        let value = Value::Integer(overrides.len().min(islands) as i64);
        all.insert(
            "island.overrides".into(),
            Resolved { value, is_default: false, written: false },
        );
        Ok(optimizers)
    }

    fn optimizer(&self, island: &Resolution) -> &'a Entry {
        let name = island["optimizer.kind"].value.to_string();
        self.registry.find("optimizer", &name).expect("a resolved optimizer is in the registry")
    }

    fn encoding(&self, table: &Node, all: &mut Resolution) -> Result<&Description, Failure> {
        if self.encodings.is_empty() {
            let propagate =
                table.get("propagate").filter(|node| node.value() != Value::Flag(false));
            return match table.get("encoding").or(propagate).filter(|_| !self.study_has_encodings) {
                Some(node) => Err(node.refuse(
                    "`encoding` and `propagate` are for Sudoku and Futoshiki, not this problem",
                )),
                None => Ok(&self.descriptions[0]),
            };
        }
        read(
            table,
            "",
            &[Parameter::choice("encoding", self.encodings, ""), schema::PROPAGATE],
            &self.descriptions[0],
            all,
        )?;
        let chosen =
            self.encodings.iter().position(|&name| Some(name) == all["encoding"].value.as_text());
        Ok(&self.descriptions[chosen.unwrap_or(0)])
    }

    /// The parameters in which islands may differ.
    fn island(&self, table: &Node, problem: &Description) -> Result<Resolution, Failure> {
        let mut all = Resolution::new();
        read(table, "", &[schema::ELITES, schema::UNIQUE, schema::CUTOFF], problem, &mut all)?;
        for family in FAMILIES {
            read_kind(&table.section(family.name)?, family, self.registry, problem, &mut all)?;
        }
        read_section(table, "restart", schema::RESTART, problem, &mut all)?;

        let kind = |family: &str| all[&format!("{family}.kind")].value.to_string();
        if problem.objectives.is_some() && kind("local_search") != "none" {
            let cause = "a local search follows one objective, and the problem has several";
            return Err(table.nearest("local_search.kind").refuse(cause));
        }
        let spares_elites = kind("scatter") == "shake"
            || table.nearest("migration.replace").text() == Some("random");
        let needs_elites = spares_elites || !schema::keeps_the_best(&kind("replacement"));
        if kind("mutation") == "none" {
            all.retain(|name, _| top_key(name) != "adaptation");
            let none = Resolved { value: "none".into(), is_default: true, written: false };
            all.insert("adaptation.kind".into(), none);
        }
        let optimizer = self.optimizer(&all);
        all.retain(|name, _| optimizer.uses(top_key(name)) && (needs_elites || name != "elites"));
        Ok(all)
    }

    /// Refuses a dotted name, in `zip` or `exclude`, that no algorithm could have.
    pub(super) fn check_name(&self, name: &str, node: &Node) -> Result<(), Failure> {
        let plain = schema::without_island(name);
        if self.known_names.contains(plain) {
            return Ok(());
        }
        Err(node.refuse(format!(
            "unknown parameter `{name}`; {}",
            suggestion(plain, &Vec::from_iter(&self.known_names))
        )))
    }
}

fn known_names(registry: &Registry) -> IndexSet<String> {
    let keys = ALGORITHM_KEYS.iter().take_while(|&&key| key != "island");
    let mut known: IndexSet<String> = keys.map(|&key| key.into()).collect();
    for family in FAMILIES {
        let keys = keys_of(registry, family).chain(["kind"]);
        known.extend(keys.map(|key| format!("{}.{key}", family.name)));
    }
    for (table, parameters) in [("restart", schema::RESTART), ("migration", schema::MIGRATION)] {
        known.extend(names(parameters).map(|key| format!("{table}.{key}")));
    }
    known
}

fn migration(table: &Node, problem: &Description) -> Result<Resolution, Failure> {
    let mut all = Resolution::new();
    read_section(table, "migration", schema::MIGRATION, problem, &mut all)?;
    if all.contains_key("migration.edges")
        && all.shift_remove("migration.topology").is_some_and(|topology| topology.written)
    {
        return Err(table
            .nearest("migration.edges")
            .refuse("give `topology` or `edges`, not both"));
    }
    for (name, off) in
        [("migration.topology", "none".into()), ("migration.count", Value::Integer(0))]
    {
        if all.get(name).is_some_and(|resolved| resolved.value == off) {
            all.retain(|other, _| other == name);
        }
    }
    Ok(all)
}
