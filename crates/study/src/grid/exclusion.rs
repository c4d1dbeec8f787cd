//! `exclude`, which drops the settings that match one of its entries.

use std::collections::HashMap;

use archipel_core::kinds::{Number, Value};

use super::parameters::Resolution;
use super::resolution::Resolver;
use crate::failure::Failure;
use crate::node::{Data, Node};
use crate::schema;

/// The most combinations of values under which one entry is indexed.
const MOST_COMBINATIONS: usize = 64;

/// A dotted name, and the values that it matches, each as its [`canonical`] text.
type Condition = (String, Vec<String>);

/// An algorithm's `exclude`, indexed so that a long one costs a setting no more than a short one.
pub(super) struct Exclusions<'a> {
    entries: Vec<Entry<'a>>,
    /// For each list of names, the entries that may match each list of their values.
    index: HashMap<Vec<String>, HashMap<Vec<String>, Vec<usize>>>,
}

struct Entry<'a> {
    node: &'a Node,
    conditions: Vec<Condition>,
    has_matched: bool,
}

impl<'a> Exclusions<'a> {
    pub fn read(table: &'a Node, resolver: &Resolver<'_>) -> Result<Self, Failure> {
        let mut exclusions = Self { entries: Vec::new(), index: HashMap::new() };
        for node in table.get("exclude").map_or(&[][..], Node::items) {
            let mut conditions = Vec::new();
            read_conditions(node, "", resolver, &mut conditions)?;
            conditions.sort();
            exclusions.add_to_index(&conditions);
            exclusions.entries.push(Entry { node, conditions, has_matched: false });
        }
        Ok(exclusions)
    }

    fn add_to_index(&mut self, conditions: &[Condition]) {
        let (mut names, mut combinations) = (Vec::new(), vec![Vec::new()]);
        for (name, values) in conditions {
            if combinations.len() * values.len() <= MOST_COMBINATIONS {
                names.push(name.clone());
                let longer = |start: &Vec<String>| -> Vec<Vec<String>> {
                    values.iter().map(|last| [start, std::slice::from_ref(last)].concat()).collect()
                };
                combinations = combinations.iter().flat_map(longer).collect();
            }
        }
        let by_values = self.index.entry(names).or_default();
        for values in combinations {
            by_values.entry(values).or_default().push(self.entries.len());
        }
    }

    /// Whether some entry matches.
    pub fn drops(&mut self, resolution: &Resolution) -> bool {
        let value_of = |name: &String| resolution.get(name).map(|own| canonical(&own.value));
        let holds =
            |(name, values): &Condition| value_of(name).is_some_and(|own| values.contains(&own));
        let mut is_dropped = false;
        for (names, by_values) in &self.index {
            let Some(values) = names.iter().map(value_of).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for &candidate in by_values.get(&values).into_iter().flatten() {
                let entry = &mut self.entries[candidate];
                if entry.conditions.iter().all(holds) {
                    (entry.has_matched, is_dropped) = (true, true);
                }
            }
        }
        is_dropped
    }

    /// Each entry, and whether it has matched a setting.
    pub fn matched(&self) -> impl Iterator<Item = (&Node, bool)> {
        self.entries.iter().map(|entry| (entry.node, entry.has_matched))
    }
}

fn read_conditions(
    table: &Node,
    prefix: &str,
    resolver: &Resolver<'_>,
    conditions: &mut Vec<Condition>,
) -> Result<(), Failure> {
    for (key, node) in table.table("an entry of exclude")? {
        let mut name = format!("{prefix}{key}");
        if let Data::Table(_) = node.data {
            read_conditions(node, &format!("{name}."), resolver, conditions)?;
            continue;
        }
        resolver.check_name(&name, node)?;
        if let Some(leading) = name.rsplit('.').next().and_then(schema::leading_key) {
            name = format!("{name}.{leading}");
        }
        conditions.push((name, node.items().iter().map(|item| canonical(&item.value())).collect()));
    }
    Ok(())
}

/// A text that equal values share, as 100 and 1e2 do.
fn canonical(value: &Value) -> String {
    value.as_real().map_or_else(|| value.quoted(), |number| Number(number).to_string())
}
