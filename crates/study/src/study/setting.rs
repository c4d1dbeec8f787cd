//! One point of a grid as flat, checked parameters, without those that cannot matter.

use archipel_core::genome::Shape;
use archipel_core::kinds::{Parameter, Specification, Value, suggestion};
use indexmap::{IndexMap, IndexSet};

use super::layers::merge;
use super::node::{Data, Node, names};
use super::schema::{self, ALGORITHM_KEYS, FAMILIES, Family, ISLAND_KEYS};
use crate::{Failure, Registry};

/// How many unlike islands a setting deals round.
pub const OVERRIDES: &str = "island.overrides";

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Resolved {
    pub value: Value,
    pub is_default: bool,
    /// Whether the study or a preset spells it out.
    pub written: bool,
}

pub(super) type Resolution = IndexMap<String, Resolved>;

/// What resolving needs to know about the problem.
pub(super) struct Resolver<'a> {
    pub registry: &'a Registry,
    pub encodings: &'static [&'static str],
    /// The first instance's genome, in each encoding or in its only one.
    pub shapes: Vec<Shape>,
}

impl Resolver<'_> {
    pub fn resolve(&self, table: &Node) -> Result<Resolution, Failure> {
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
        let overrides = table.get("island").map_or(&[][..], Node::items);
        for (index, keys) in overrides.iter().enumerate() {
            keys.expect_keys("an island's table", ISLAND_KEYS)?;
            let own = self.island(&merge(table.clone(), keys.clone()), shape)?;
            let differs = |name: &str| {
                keys.get(name.split('.').next().unwrap_or(name)).is_some()
                    || !all.contains_key(name)
            };
            let own: Vec<_> =
                own.into_iter().filter(|(name, _)| index < islands && differs(name)).collect();
            for (name, resolved) in own {
                // Even a default says something here: that the island does not follow the others.
                let is_default = resolved.is_default
                    && name.contains('.')
                    && !name.ends_with(".kind")
                    && name != "restart.after";
                all.insert(format!("island.{index}.{name}"), Resolved { is_default, ..resolved });
            }
        }
        if !overrides.is_empty() {
            let value = Value::Integer(overrides.len().min(islands) as i64);
            all.insert(OVERRIDES.into(), Resolved { value, is_default: false, written: false });
        }
        all.sort_by(|a, _, b, _| schema::rank(a).cmp(&schema::rank(b)));
        Ok(all)
    }

    fn encoding(&self, table: &Node, all: &mut Resolution) -> Result<&Shape, Failure> {
        if self.encodings.is_empty() {
            let propagate =
                table.get("propagate").filter(|node| node.value() != Value::Flag(false));
            return match table.get("encoding").or(propagate) {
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
            let mut kinds: Vec<&str> = self.registry.family(name).map(|entry| entry.name).collect();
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
        known.extend(self.keys_of(family).filter(tolerated));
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

    fn keys_of(&self, family: &Family) -> impl Iterator<Item = &'static str> {
        names(family.common)
            .chain(self.registry.family(family.name).flat_map(|entry| names(entry.parameters)))
    }

    /// Refuses a dotted name, in `zip` or `exclude`, that no algorithm could have.
    pub fn check_name(&self, name: &str, node: &Node) -> Result<(), Failure> {
        let keys = ALGORITHM_KEYS.iter().take_while(|&&key| key != "island");
        let mut known: IndexSet<String> = keys.map(|&key| key.into()).collect();
        for family in FAMILIES {
            known.extend(
                self.keys_of(family).chain(["kind"]).map(|key| format!("{}.{key}", family.name)),
            );
        }
        for (table, parameters) in [("restart", schema::RESTART), ("migration", schema::MIGRATION)]
        {
            known.extend(names(parameters).map(|key| format!("{table}.{key}")));
        }
        let within_island = name.strip_prefix("island.").and_then(|rest| rest.split_once('.'));
        let plain = within_island.map_or(name, |(_, plain)| plain);
        if known.contains(plain) {
            return Ok(());
        }
        Err(node.refuse(format!(
            "unknown parameter `{name}`; {}",
            suggestion(plain, &Vec::from_iter(known))
        )))
    }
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

/// An entry of `exclude`: dotted names, each with the values that it matches.
pub(super) struct Exclusion<'a> {
    conditions: Vec<(String, &'a Node)>,
}

impl<'a> Exclusion<'a> {
    pub fn read(entry: &'a Node, resolver: &Resolver<'_>) -> Result<Self, Failure> {
        let (mut conditions, mut pending) = (Vec::new(), vec![(String::new(), entry)]);
        while let Some((prefix, table)) = pending.pop() {
            for (key, node) in table.table("an entry of exclude")? {
                let name = format!("{prefix}{key}");
                if let Data::Table(_) = node.data {
                    pending.push((format!("{name}."), node));
                    continue;
                }
                resolver.check_name(&name, node)?;
                let leading = name.rsplit('.').next().and_then(schema::leading_key);
                conditions.push((
                    leading.map_or(name.clone(), |leading| format!("{name}.{leading}")),
                    node,
                ));
            }
        }
        Ok(Self { conditions })
    }

    pub fn matches(&self, resolution: &Resolution) -> bool {
        self.conditions.iter().all(|(name, wanted)| {
            let Some(Resolved { value, .. }) = resolution.get(name) else { return false };
            let equal = |wanted: Value| {
                wanted == *value
                    || wanted.as_real().is_some_and(|number| Some(number) == value.as_real())
            };
            wanted.items().iter().map(Node::value).any(equal)
        })
    }
}
