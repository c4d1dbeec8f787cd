//! One point of a grid as flat, checked parameters, without those that cannot matter.

use archipel_core::genome::Shape;
use archipel_core::kinds::{Parameter, Specification, Value, suggestion};
use indexmap::{IndexMap, IndexSet};

use crate::failure::Failure;
use crate::merge::merge;
use crate::node::{Node, names};
use crate::registry::Registry;
use crate::schema::{self, ALGORITHM_KEYS, FAMILIES, Family, ISLAND_KEYS, top_key};
use crate::setup::StudyInstance;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Resolved {
    pub value: Value,
    pub is_default: bool,
    /// Whether the study or a preset spells it out.
    pub written: bool,
}

pub(super) type Resolution = IndexMap<String, Resolved>;

/// Resolves points for one class of instance.
pub(crate) struct Resolver<'a> {
    registry: &'a Registry,
    /// The problem's kind.
    pub kind: &'a str,
    encodings: &'static [&'static str],
    /// Whether a problem of the study has encodings, if not this one.
    study_has_encodings: bool,
    /// The genome of the class's first instance, in each encoding or in its only one.
    shapes: Vec<Shape>,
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
            let (encodings, mut shapes) = (problem.encodings(), vec![problem.describe().shape]);
            for encoding in encodings.iter().skip(1) {
                let encoded = problem.encoded(encoding, false).map_err(Failure::input)?;
                shapes.push(encoded.describe().shape);
            }
            let known_names = known_names(registry);
            resolvers.push(Self {
                registry,
                kind,
                encodings,
                study_has_encodings,
                shapes,
                known_names,
            });
        }
        Ok(resolvers)
    }

    pub(super) fn resolve(&self, table: &Node) -> Result<Resolution, Failure> {
        table.expect_keys("an algorithm", ALGORITHM_KEYS)?;
        let mut all = Resolution::new();
        let shape = self.encoding(table, &mut all)?;
        read(table, "", schema::WHOLE, shape, &mut all)?;
        all.extend(self.island(table, shape)?);

        let islands = all["islands"].value.as_integer().unwrap_or(1) as usize;
        let migration = migration(table, shape)?;
        if islands > 1 {
            all.extend(migration);
        }
        self.unlike_islands(table, shape, islands, &mut all)?;
        all.sort_by(|a, _, b, _| schema::rank(a).cmp(&schema::rank(b)));
        Ok(all)
    }

    /// Adds what each `island` table changes, as `island.0.mutation.rate` and so on.
    fn unlike_islands(
        &self,
        table: &Node,
        shape: &Shape,
        islands: usize,
        all: &mut Resolution,
    ) -> Result<(), Failure> {
        let overrides = table.get("island").map_or(&[][..], Node::items);
        if overrides.is_empty() {
            return Ok(());
        }
        let shared = table.without(&["island"]);
        for (index, keys) in overrides.iter().enumerate() {
            keys.expect_keys("an island's table", ISLAND_KEYS)?;
            // A table past the last island is checked, and has no effect.
            let own = self.island(&merge(shared.clone(), keys.clone()), shape)?;
            for (name, resolved) in own.into_iter().filter(|_| index < islands) {
                if keys.get(top_key(&name)).is_none() && all.contains_key(&name) {
                    continue;
                }
                // Even a default says something here: that the island does not follow the others.
                let is_leading = schema::short_name(&name) == top_key(&name);
                let is_default = resolved.is_default && !is_leading;
                all.insert(format!("island.{index}.{name}"), Resolved { is_default, ..resolved });
            }
        }
        let value = Value::Integer(overrides.len().min(islands) as i64);
        all.insert(
            "island.overrides".into(),
            Resolved { value, is_default: false, written: false },
        );
        Ok(())
    }

    fn encoding(&self, table: &Node, all: &mut Resolution) -> Result<&Shape, Failure> {
        if self.encodings.is_empty() {
            let propagate =
                table.get("propagate").filter(|node| node.value() != Value::Flag(false));
            return match table.get("encoding").or(propagate).filter(|_| !self.study_has_encodings) {
                Some(node) => Err(node.refuse(
                    "`encoding` and `propagate` are for Sudoku and Futoshiki, not this problem",
                )),
                None => Ok(&self.shapes[0]),
            };
        }
        read(
            table,
            "",
            &[Parameter::choice("encoding", self.encodings, ""), schema::PROPAGATE],
            &self.shapes[0],
            all,
        )?;
        let chosen =
            self.encodings.iter().position(|&name| Some(name) == all["encoding"].value.as_text());
        Ok(&self.shapes[chosen.unwrap_or(0)])
    }

    /// The parameters in which islands may differ.
    fn island(&self, table: &Node, shape: &Shape) -> Result<Resolution, Failure> {
        let mut all = Resolution::new();
        read(table, "", &[schema::ELITES, schema::CUTOFF], shape, &mut all)?;
        for family in FAMILIES {
            self.operator(&table.section(family.name)?, family, shape, &mut all)?;
        }
        read_section(table, "restart", schema::RESTART, shape, &mut all)?;
        let is = |name: &str, word: &str| all[name].value.as_text() == Some(word);
        let spares_elites = is("scatter.kind", "shake")
            || table.nearest("migration.replace").text() == Some("random");
        if is("replacement.kind", "plus") && !spares_elites {
            all.shift_remove("elites");
        }
        Ok(all)
    }

    fn operator(
        &self,
        table: &Node,
        family: &Family,
        shape: &Shape,
        all: &mut Resolution,
    ) -> Result<(), Failure> {
        let (name, default) = (family.name, (family.default)(shape));
        let kind = table.get("kind").map_or_else(|| default.into(), Node::value);
        let entry = kind.as_text().and_then(|kind| self.registry.find(name, kind));
        if entry.is_none() && !(family.optional && kind.as_text() == Some("none")) {
            let mut kinds: Vec<&str> =
                self.registry.family(name).map(|entry| &*entry.name).collect();
            kinds.extend(family.optional.then_some("none"));
            let message =
                format!("unknown {name} `{kind}`; {}", suggestion(&kind.to_string(), &kinds));
            return Err(table.nearest("kind").refuse(message));
        }

        let own = entry.map_or_else(Vec::new, |entry| [family.common, entry.parameters].concat());
        let mut known: Vec<&str> = ["kind"].into_iter().chain(names(&own)).collect();
        // A key of another kind may stand here if it was written for several, or beside `none`.
        let switched_off = entry.is_none() && table.get("kind").is_some();
        let tolerated = |key: &&str| table.get(key).is_some_and(|node| node.shared || switched_off);
        known.extend(keys_of(self.registry, family).filter(tolerated));
        if entry.is_none()
            && table.table(name)?.keys().any(|key| !known.contains(&key.as_str()))
            && !switched_off
        {
            return Err(table.refuse(format!("`{name}` needs a `kind`; see `archipel list`")));
        }
        table.expect_keys(&format!("{name} `{kind}`"), &known)?;

        let (is_default, written) = (kind.as_text() == Some(default), table.get("kind").is_some());
        all.insert(format!("{name}.kind"), Resolved { value: kind, is_default, written });
        read(table, &format!("{name}."), &own, shape, all)
    }

    /// Refuses a dotted name, in `zip` or `exclude`, that no algorithm could have.
    pub(super) fn check_name(&self, name: &str, node: &Node) -> Result<(), Failure> {
        let within_island = name.strip_prefix("island.").and_then(|rest| rest.split_once('.'));
        let plain = within_island.map_or(name, |(_, plain)| plain);
        if self.known_names.contains(plain) {
            return Ok(());
        }
        Err(node.refuse(format!(
            "unknown parameter `{name}`; {}",
            suggestion(plain, &Vec::from_iter(&self.known_names))
        )))
    }
}

/// The keys that any kind of a family has.
fn keys_of<'a>(
    registry: &'a Registry,
    family: &Family,
) -> impl Iterator<Item = &'static str> + use<'a> {
    names(family.common)
        .chain(registry.family(family.name).flat_map(|entry| names(entry.parameters)))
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

fn migration(table: &Node, shape: &Shape) -> Result<Resolution, Failure> {
    let mut all = Resolution::new();
    read_section(table, "migration", schema::MIGRATION, shape, &mut all)?;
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

fn read_section(
    table: &Node,
    key: &str,
    parameters: &[Parameter],
    shape: &Shape,
    all: &mut Resolution,
) -> Result<(), Failure> {
    let section = table.section(key)?;
    section.expect_keys(&format!("`{key}`"), &names(parameters).collect::<Vec<_>>())?;
    read(&section, &format!("{key}."), parameters, shape, all)
}

/// Adds each parameter that the table gives, or that has the same default on every instance.
fn read(
    table: &Node,
    prefix: &str,
    parameters: &[Parameter],
    shape: &Shape,
    all: &mut Resolution,
) -> Result<(), Failure> {
    for parameter in parameters.iter().map(Specification::of) {
        let default = parameter.default(Some(shape));
        let given =
            table.get(parameter.name).map(|node| node.checked(prefix, parameter)).transpose()?;
        let (written, is_default) = (given.is_some(), given.is_none() || given == default);
        if let Some(value) = given.or(default) {
            all.insert(
                format!("{prefix}{}", parameter.name),
                Resolved { value, is_default, written },
            );
        }
    }
    Ok(())
}
