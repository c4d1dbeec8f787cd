//! The dotted names of parameters, such as `island.0.mutation.rate`.

use super::algorithm::{algorithm_keys, families};

/// The key that a bare word stands for in a table, as in `selection = "rank"`.
pub(crate) fn leading_key(table: &str) -> Option<&'static str> {
    match table {
        "restart" => Some("after"),
        "migration" => Some("topology"),
        _ => families().any(|family| family.table == table).then_some("kind"),
    }
}

/// A dotted name without its table's leading key, as `migration.topology` is also `migration`.
pub(crate) fn short_name(name: &str) -> &str {
    let is_leading =
        |(table, key): &(&str, &str)| table.rsplit('.').next().and_then(leading_key) == Some(key);
    name.rsplit_once('.').filter(is_leading).map_or(name, |(table, _)| table)
}

/// The first key of a dotted name.
pub(crate) fn top_key(name: &str) -> &str {
    name.split_once('.').map_or(name, |(top, _)| top)
}

/// Where a dotted name comes among labels and columns.
pub(crate) fn rank(name: &str) -> usize {
    algorithm_keys().position(|key| key == top_key(name)).unwrap_or(usize::MAX)
}

/// A dotted name without the `island.0.` that may lead it.
pub(crate) fn without_island(name: &str) -> &str {
    let within = name.strip_prefix("island.").and_then(|rest| rest.split_once('.'));
    within.map_or(name, |(_, plain)| plain)
}
