//! Reads the keys of an algorithm's tables as flat, checked parameters.

use archipel_core::genome::Shape;
use archipel_core::kinds::{Parameter, Specification, Value, suggestion};
use indexmap::IndexMap;

use crate::failure::Failure;
use crate::node::{Node, names};
use crate::registry::Registry;
use crate::schema::Family;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Resolved {
    pub value: Value,
    pub is_default: bool,
    /// Whether the study or a preset spells it out.
    pub written: bool,
}

pub(super) type Resolution = IndexMap<String, Resolved>;

/// Gathers parameters, with the defaults for one shape of genome.
pub(super) struct Reader<'a> {
    registry: &'a Registry,
    shape: &'a Shape,
    pub all: Resolution,
}

impl<'a> Reader<'a> {
    pub fn new(registry: &'a Registry, shape: &'a Shape) -> Self {
        Self { registry, shape, all: Resolution::new() }
    }

    /// Adds each parameter that the table gives, or that has the same default on every instance.
    pub fn read(&mut self, table: &Node, prefix: &str, keys: &[Parameter]) -> Result<(), Failure> {
        for parameter in keys.iter().map(Specification::of) {
            let (name, default) = (parameter.name, parameter.default(Some(self.shape)));
            let given = table.get(name).map(|node| node.checked(prefix, parameter)).transpose()?;
            let (written, is_default) = (given.is_some(), given.is_none() || given == default);
            if let Some(value) = given.or(default) {
                self.all.insert(format!("{prefix}{name}"), Resolved { value, is_default, written });
            }
        }
        Ok(())
    }

    /// Adds the kind that a table names in a family, and its parameters. The optimizer's `default`
    /// goes before the family's.
    pub fn read_kind(
        &mut self,
        table: &Node,
        family: &Family,
        default: Option<&str>,
    ) -> Result<(), Failure> {
        let (name, registry) = (family.name, self.registry);
        let default = default.unwrap_or_else(|| (family.default)(self.shape));
        let table = &table.section(name)?;
        let kind = table.get("kind").map_or_else(|| default.into(), Node::value);
        let entry = kind.as_text().and_then(|kind| registry.find(name, kind));
        if entry.is_none() && !(family.optional && kind.as_text() == Some("none")) {
            let mut kinds: Vec<&str> = registry.choices(name).map(|entry| &*entry.name).collect();
            kinds.extend(family.optional.then_some("none"));
            let advice = suggestion(&kind.to_string(), &kinds);
            return Err(table.nearest("kind").refuse(format!("unknown {name} `{kind}`; {advice}")));
        }

        let own = entry.map_or_else(Vec::new, |entry| [family.common, entry.parameters].concat());
        let mut known: Vec<&str> = ["kind"].into_iter().chain(names(&own)).collect();
        // A key of another kind may stand here if it was written for several, or beside `none`.
        let (is_default, written) = (kind.as_text() == Some(default), table.get("kind").is_some());
        let switched_off = entry.is_none() && written;
        let tolerated = |key: &&str| table.get(key).is_some_and(|node| node.shared || switched_off);
        known.extend(keys_of(registry, family).filter(tolerated));
        let is_stray = |key: &String| !known.contains(&key.as_str());
        if entry.is_none() && !written && table.table(name)?.keys().any(is_stray) {
            return Err(table.refuse(format!("`{name}` needs a `kind`; see `archipel list`")));
        }
        table.expect_keys(&format!("{name} `{kind}`"), known)?;

        self.all.insert(family.key.into(), Resolved { value: kind, is_default, written });
        self.read(table, &format!("{}.", family.table), &own)
    }
}

/// The keys that any kind of a family has.
pub(super) fn keys_of<'a>(
    registry: &'a Registry,
    family: &Family,
) -> impl Iterator<Item = &'static str> + use<'a> {
    names(family.common)
        .chain(registry.choices(family.name).flat_map(|entry| names(entry.parameters)))
}

/// Refuses a table that has both of two alternatives.
pub(super) fn expect_one(table: &Node, [first, second]: [&str; 2]) -> Result<(), Failure> {
    match table.get(first).and(table.get(second)) {
        Some(node) => Err(node.refuse(format!("give `{first}` or `{second}`, not both"))),
        None => Ok(()),
    }
}
