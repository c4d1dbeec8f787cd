//! One point of a grid as flat, checked parameters, without those that cannot matter.

use std::collections::HashSet;

use archipel_core::Description;
use archipel_core::kinds::{Parameter, Value, suggestion};
use indexmap::IndexSet;

use super::parameters::{Reader, Resolution, Resolved, expect_one, keys_of};
use crate::failure::Failure;
use crate::merge::merge;
use crate::node::{Node, names};
use crate::registry::{Origin, Registered, Registry};
use crate::schema::{self, OPERATORS, OPTIMIZER, OPTIMIZER_KEYS, algorithm_keys, top_key};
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

    fn reader<'r>(&'r self, problem: &'r Description) -> Reader<'r> {
        Reader::new(self.registry, &problem.shape)
    }

    pub(super) fn resolve(&self, table: &Node) -> Result<Resolution, Failure> {
        table.expect_keys("an algorithm", algorithm_keys())?;
        let (problem, mut all) = self.encoding(table)?;
        let mut whole = self.reader(problem);
        whole.read(table, "", &[schema::WHOLE, &[schema::INITIAL]].concat())?;
        whole.all.retain(|name, own| name != "initial" || own.value != "none".into());
        all.extend(whole.all.into_iter().chain(self.island(table, problem)?));

        let islands = all["islands"].value.as_integer().unwrap_or(1) as usize;
        let mut shares = self.reader(problem);
        shares.read(table, "", &[schema::SHARES])?;
        let migration = self.reader(problem).migration(table)?;
        if islands > 1 {
            all.extend(shares.all.into_iter().chain(migration));
        }
        let optimizers = self.unlike_islands(table, problem, islands, &mut all)?;
        let is_used = |key: &str| optimizers.iter().any(|optimizer| optimizer.uses(key));
        all.retain(|name, _| !OPTIMIZER_KEYS.contains(&top_key(name)) || is_used(top_key(name)));

        let has_size = |index: &usize| all.contains_key(&format!("island.{index}.population"));
        let sized = (0..optimizers.len()).filter(has_size).count();
        if sized > 0 || optimizers.iter().any(|own| own.needs.size.is_some()) {
            // Its default follows from the islands, so any number that is written is a change.
            all["population"].is_default = false;
            all.retain(|name, own| name != "population" || own.written && sized < optimizers.len());
        }
        all.sort_by(|a, _, b, _| schema::rank(a).cmp(&schema::rank(b)));
        Ok(all)
    }

    /// Adds what each `island` table changes, as `island.0.mutation.rate` and so on. Returns the
    /// optimizers that the tables have.
    fn unlike_islands(
        &self,
        table: &Node,
        problem: &Description,
        islands: usize,
        all: &mut Resolution,
    ) -> Result<Vec<&'a Registered>, Failure> {
        let overrides = table.get("island").map_or(&[][..], Node::items);
        if overrides.is_empty() {
            return Ok(vec![self.optimizer(all)]);
        }
        let (shared, mut optimizers) = (table.without(&["island"]), Vec::new());
        let migrates = all.contains_key("migration.mode");
        for (index, keys) in overrides.iter().enumerate() {
            let known = names(schema::ISLAND).chain(OPTIMIZER_KEYS.iter().copied());
            keys.expect_keys("an island's table", known.chain(["migration"]))?;
            let (merged, mut sizes) = (merge(shared.clone(), keys.clone()), self.reader(problem));
            sizes.read(keys, "", schema::ISLAND)?;
            let mut own = sizes.all;
            own.extend(self.island(&merged, problem)?);
            let policy = self.reader(problem).policy(keys, &merged)?;
            own.extend(policy.into_iter().filter(|_| migrates));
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
                    let is_leading =
                        schema::short_name(&name) == top_key(&name) || name == "migration.interval";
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

    fn optimizer(&self, island: &Resolution) -> &'a Registered {
        let name = island["optimizer.kind"].value.to_string();
        self.registry.find("optimizer", &name).expect("a resolved optimizer is in the registry")
    }

    /// The problem in the table's encoding, and the parameters that choose that.
    fn encoding(&self, table: &Node) -> Result<(&Description, Resolution), Failure> {
        let mut reader = self.reader(&self.descriptions[0]);
        let propagate = table.get("propagate").filter(|node| node.value() != Value::Flag(false));
        let given = table.get("encoding").or(propagate);
        if !self.encodings.is_empty() {
            let encoding = Parameter::choice("encoding", self.encodings, "");
            reader.read(table, "", &[encoding, schema::PROPAGATE])?;
        } else if let Some(node) = given.filter(|_| !self.study_has_encodings) {
            let cause = "`encoding` and `propagate` are for Sudoku and Futoshiki, not this problem";
            return Err(node.refuse(cause));
        }
        let is_chosen = |&name: &&str| Some(name) == reader.all["encoding"].value.as_text();
        Ok((&self.descriptions[self.encodings.iter().position(is_chosen).unwrap_or(0)], reader.all))
    }

    /// The parameters in which islands may differ.
    fn island(&self, table: &Node, problem: &Description) -> Result<Resolution, Failure> {
        let mut reader = self.reader(problem);
        reader.read(table, "", schema::PLAIN)?;
        reader.read_kind(
            table,
            &OPTIMIZER,
            Some(&self.registry.default_optimizer(problem).name),
        )?;
        let optimizer = self.optimizer(&reader.all);
        for family in OPERATORS {
            let default = (optimizer.needs.operator)(family.name, &problem.shape);
            reader.read_kind(table, family, default)?;
        }
        self.count_changes(&table.section("mutation")?, &mut reader.all)?;
        let restart = table.section("restart")?;
        restart.expect_keys("`restart`", names(schema::RESTART))?;
        reader.read(&restart, "restart.", schema::RESTART)?;

        let mut all = reader.all;
        let kind = |family: &str| all[&format!("{family}.kind")].value.to_string();
        if problem.objectives.is_some() && kind("local_search") != "none" {
            let cause = "a local search follows one objective, and the problem has several";
            return Err(table.nearest("local_search.kind").refuse(cause));
        }
        let spares_elites = kind("scatter") == "shake"
            || (table.nearest("migration.replace.kind").text())
                .is_some_and(|replace| !["worst", "if_better", "crossover"].contains(&replace));
        let needs_elites = spares_elites || !schema::ignores_elites(&kind("replacement"));
        if kind("mutation") == "none" {
            all.retain(|name, _| top_key(name) != "adaptation");
            let none = Resolved { value: "none".into(), is_default: true, written: false };
            all.insert("adaptation.kind".into(), none);
        }
        all.retain(|name, _| optimizer.uses(top_key(name)) && (needs_elites || name != "elites"));
        Ok(all)
    }

    /// A built-in mutation's `changes` are spread over the genes, in place of `rate` and `per`.
    fn count_changes(&self, mutation: &Node, all: &mut Resolution) -> Result<(), Failure> {
        let kind = self.registry.find("mutation", &all["mutation.kind"].value.to_string());
        if all.contains_key("mutation.changes")
            && kind.is_some_and(|own| own.origin == Origin::BuiltIn)
        {
            expect_one(mutation, ["rate", "changes"])?;
            if let Some(per) = all.get_mut("mutation.per").filter(|per| !per.written) {
                per.value = "gene".into();
            }
        }
        Ok(())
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
    let keys = algorithm_keys().take_while(|&key| key != "island").chain(names(schema::ISLAND));
    let mut known: IndexSet<String> = keys.map(String::from).collect();
    for family in schema::families() {
        known.extend(keys_of(registry, family).map(|key| format!("{}.{key}", family.table)));
        known.insert(family.key.into());
    }
    known.extend(names(schema::RESTART).map(|key| format!("restart.{key}")));
    let migration = names(schema::MIGRATION).chain(names(schema::POLICY));
    known.extend(migration.map(|key| format!("migration.{key}")));
    known
}
