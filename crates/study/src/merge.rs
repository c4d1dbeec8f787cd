//! Lays one tree of keys over another.

use crate::node::{Data, Node};
use crate::schema::alternatives;

/// The table with its keys marked as meant for whichever kind has them.
pub(crate) fn shared(mut node: Node) -> Node {
    if let Data::Table(table) = &mut node.data {
        table.values_mut().for_each(|entry| entry.shared = true);
    }
    node
}

fn kind(node: &Node) -> Option<&str> {
    node.get("kind")?.text()
}

/// A table to merge key by key. A range is one value, though it is written as a table.
fn is_mergeable(node: &Node) -> bool {
    let is_range =
        node.get("from").is_some() && node.get("steps").is_some() && kind(node).is_none();
    matches!(node.data, Data::Table(_)) && !is_range
}

/// Merges key by key, except that a table naming another `kind` replaces the earlier one.
pub(crate) fn merge(earlier: Node, later: Node) -> Node {
    merge_at("", earlier, later)
}

/// The same for what stands under the key `name`.
fn merge_at(name: &str, earlier: Node, later: Node) -> Node {
    let merge = |earlier, later| merge_at(name, earlier, later);
    let all_tables =
        |node: &Node| !node.items().is_empty() && node.items().iter().all(is_mergeable);
    if !all_tables(&earlier) || !all_tables(&later) {
        return later;
    }
    match (&earlier.data, &later.data, kind(&earlier), kind(&later)) {
        (Data::List(old), Data::List(new), ..) => {
            let over_its_kind = |option: &Node| {
                let mut same =
                    old.iter().filter(|old| kind(old).is_some() && kind(old) == kind(option));
                match (same.next(), same.next()) {
                    (Some(only), None) => merge(only.clone(), option.clone()),
                    _ => option.clone(),
                }
            };
            later.with(Data::List(new.iter().map(over_its_kind).collect()))
        }
        (_, Data::List(options), ..) => later.with(Data::List(
            options.iter().map(|option| merge(earlier.clone(), option.clone())).collect(),
        )),
        (Data::List(options), _, _, chosen) => {
            let kept = options.iter().filter(|option| {
                chosen.is_none() || kind(option).is_none() || kind(option) == chosen
            });
            let merged: Vec<Node> =
                kept.map(|option| merge(option.clone(), shared(later.clone()))).collect();
            if merged.is_empty() { later } else { earlier.with(Data::List(merged)) }
        }
        (.., Some(old), Some(new)) if old != new => later,
        (.., None, Some(_)) => merge_keys(name, shared(earlier), later),
        _ => merge_keys(name, earlier, later),
    }
}

fn merge_keys(name: &str, mut earlier: Node, later: Node) -> Node {
    if let (Data::Table(table), Data::Table(newer)) = (&mut earlier.data, later.data) {
        // Of two alternatives, the later one also displaces the other.
        for (key, rival) in alternatives(name).iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            if newer.contains_key(key) {
                table.shift_remove(rival);
            }
        }
        for (key, node) in newer {
            // These hold lists of tables that are values, and not axes.
            let is_whole = matches!(key.as_str(), "island" | "exclude" | "instance");
            let merged = match table.get(&key) {
                Some(old) if !is_whole => merge_at(&key, old.clone(), node),
                _ => node,
            };
            table.insert(key, merged);
        }
    }
    earlier
}
