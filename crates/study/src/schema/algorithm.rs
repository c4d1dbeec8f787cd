//! The keys of an algorithm.

use archipel_core::genome::Shape;
use archipel_core::kinds::{Domain, Fallback, Parameter, Specification, Value, optional};
use archipel_core::operators;

use super::values::{as_cell, count_or, number_or};
use crate::limits::{MOST_ISLANDS, MOST_MEMBERS, MOST_RANGE_STEPS};

pub(crate) const RANGE: &[Parameter] = &[
    Parameter::real("from", f64::MIN, f64::MAX, "the first value"),
    Parameter::real("to", f64::MIN, f64::MAX, "the last value"),
    Parameter::integer("steps", 2, MOST_RANGE_STEPS, "how many values"),
    Parameter::choice("scale", &["linear", "log"], "equal differences or equal ratios"),
];

pub(crate) const PROPAGATE: Parameter =
    Parameter::flag("propagate", "puzzles: first narrow the candidates by logic");

/// The plain keys that hold for all of an algorithm's islands.
pub(crate) const WHOLE: &[Parameter] = &[
    Parameter::integer(
        "population",
        1,
        MOST_MEMBERS,
        "members, over all islands; some optimizers have their own default",
    )
    .default(100.0),
    Parameter::integer("islands", 1, MOST_ISLANDS, "one island is the standard GA").default(1.0),
];

pub(crate) const SHARES: Parameter = Parameter::choice(
    "shares",
    &["fixed", "adaptive"],
    "whether the evaluations move towards the islands that gain",
);

/// The keys that only an `island` table has.
pub(crate) const ISLAND: &[Parameter] = &[
    optional("population", Domain::Integer(1, MOST_MEMBERS), "the members of this island"),
    optional(
        "share",
        Domain::Real(1e-6, 1e8),
        "its weight in the evaluations; by default its children in a generation",
    ),
];

/// How many `island` tables a setting deals round its islands. No study writes it.
pub(crate) const OVERRIDES: Parameter =
    Parameter::integer("overrides", 1, MOST_ISLANDS, "").default(1.0);

pub(crate) const INITIAL: Parameter = optional(
    "initial",
    Domain::Other("the path of a file, or \"none\"", |value| {
        value.as_text().filter(|path| !path.is_empty()).map(|path| Value::Text(as_cell(path)))
    }),
    "a file of starting members: one `solution` a line, or a CSV with that column",
);

const ELITES: Parameter = Specification::parameter(
    "elites",
    // 1.0 could be one member or all of them.
    Domain::Other("a count such as 1, or a share below 1.0", |value| match *value {
        Value::Real(share) if share > 0.0 && share <= 1.0 => (share < 1.0).then(|| value.clone()),
        _ => value.as_integer().filter(|&count| count >= 0).map(Value::Integer),
    }),
    Fallback::Number(0.02),
    "the best that survive, on each island",
);

const CUTOFF: Parameter = Specification::parameter(
    "cutoff",
    Domain::Other("a fitness, \"worst\" or \"none\"", |value| number_or(value, &["worst", "none"])),
    Fallback::Word("none"),
    "a worse child is thrown away and another made",
);

/// The plain keys that an optimizer may take.
pub(crate) const PLAIN: &[Parameter] =
    &[ELITES, Parameter::flag("unique", "no two members of an island are alike"), CUTOFF];

pub(crate) const RESTART: &[Parameter] = &[Specification::parameter(
    "after",
    Domain::Other("a number of generations or \"none\"", |value| count_or(value, &["none"])),
    Fallback::Word("none"),
    "an island that has not improved for this long starts afresh",
)];

/// The keys of `migration` that hold for all islands, besides `topology`.
pub(crate) const MIGRATION: &[Parameter] = &[
    optional(
        "edges",
        Domain::Other(
            "a list of pairs of islands, each with any probability, such as [[0, 1], [1, 0, 0.5]]",
            |value| {
                let edge = |&(from, to, chance): &Edge| {
                    let ends = [from, to].map(|end| Value::Integer(end as i64));
                    Value::List(ends.into_iter().chain(chance.map(Value::Real)).collect())
                };
                let mut edges = edges(value)?;
                edges.sort_by_key(|&(from, to, _)| (from, to));
                Some(Value::List(edges.iter().map(edge).collect()))
            },
        ),
        "a topology of your own",
    ),
    Parameter::flag("move", "emigrants leave, and arrivals take their places"),
    Parameter::choice(
        "mode",
        &["sync", "async"],
        "async islands never wait, and results don't repeat",
    ),
];

/// Those in which islands may differ, besides `send` and `replace`.
pub(crate) const POLICY: &[Parameter] = &[
    Parameter::integer("interval", 1, i64::MAX, "from one sending to the next").default(20.0),
    Parameter::choice(
        "unit",
        &["generations", "evaluations"],
        "what `interval` counts on the sender",
    ),
    Parameter::real("probability", 0.0, 1.0, "the chance that an edge is used").default(1.0),
    Parameter::integer("count", 0, MOST_MEMBERS, "migrants along each edge").default(2.0),
    optional("fraction", Domain::Real(0.0, 1.0), "in place of `count`: this part of the island"),
];

/// The pairs of keys of which the table of this name has only one.
pub(crate) fn alternatives(table: &str) -> &'static [[&'static str; 2]] {
    match table {
        "migration" => &[["topology", "edges"], ["count", "fraction"]],
        "mutation" => &[["rate", "changes"]],
        _ => &[],
    }
}

/// The sender, the receiver, and any probability of its own.
pub(crate) type Edge = (usize, usize, Option<f64>);

pub(crate) fn edges(value: &Value) -> Option<Vec<Edge>> {
    let island = |end: &Value| usize::try_from(end.as_integer()?).ok();
    let chance = |value: &Value| value.as_real().filter(|chance| (0.0..=1.0).contains(chance));
    let edge = |edge: &Value| match edge.items() {
        [from, to] => Some((island(from)?, island(to)?, None)),
        [from, to, own] => Some((island(from)?, island(to)?, Some(chance(own)?))),
        _ => None,
    };
    value.items().iter().map(edge).collect()
}

/// A table of an algorithm that names a kind.
pub(crate) struct Family {
    pub name: &'static str,
    /// The dotted name of its table, and that of the parameter which holds the kind.
    pub table: &'static str,
    pub key: &'static str,
    /// The kind for a study and an optimizer that name none.
    pub default: fn(&Shape) -> &'static str,
    /// Whether `kind = "none"` turns it off.
    pub optional: bool,
    /// The parameters that the engine adds to every kind.
    pub common: &'static [Parameter],
}

macro_rules! family {
    (migration.$name:ident, $default:expr) => {
        Family {
            table: concat!("migration.", stringify!($name)),
            key: concat!("migration.", stringify!($name)),
            ..family!($name, $default)
        }
    };
    ($name:ident, $default:expr) => {
        Family {
            name: stringify!($name),
            table: stringify!($name),
            key: concat!(stringify!($name), ".kind"),
            default: $default,
            optional: false,
            common: &[],
        }
    };
}

/// Its default is the registry's.
pub(crate) const OPTIMIZER: Family = family!(optimizer, |_| "");

/// The families that an optimizer may take.
pub(crate) const OPERATORS: &[Family] = &[
    family!(selection, |_| "tournament"),
    Family {
        optional: true,
        common: &[Parameter::real(
            "rate",
            0.0,
            1.0,
            "the chance that a child is crossed, not copied",
        )
        .default(0.9)],
        ..family!(crossover, operators::default_crossover)
    },
    Family { optional: true, ..family!(mutation, operators::default_mutation) },
    Family { optional: true, ..family!(adaptation, |_| "none") },
    family!(replacement, |_| "generational"),
    Family {
        optional: true,
        common: &[
            Parameter::real("share", 0.0, 1.0, "the chance that a child gets it").default(1.0)
        ],
        ..family!(local_search, |_| "none")
    },
    Family { optional: true, ..family!(scatter, |_| "none") },
];

pub(crate) const TOPOLOGY: Family =
    Family { optional: true, ..family!(migration.topology, |_| "ring") };
pub(crate) const SEND: Family = family!(migration.send, |_| "best");
pub(crate) const REPLACE: Family = family!(migration.replace, |_| "worst");

pub(crate) fn families() -> impl Iterator<Item = &'static Family> {
    [&OPTIMIZER].into_iter().chain(OPERATORS).chain([&TOPOLOGY, &SEND, &REPLACE])
}

pub(crate) fn common_parameters(family: &str) -> &'static [Parameter] {
    OPERATORS.iter().find(|own| own.name == family).map_or(&[], |own| own.common)
}

/// An algorithm's keys, in the order of labels and columns.
pub(crate) fn algorithm_keys() -> impl Iterator<Item = &'static str> {
    let whole = ["preset", "encoding", "propagate", "population", "islands", "shares", "initial"];
    let last = ["migration", "island", "zip", "exclude"];
    whole.into_iter().chain(OPTIMIZER_KEYS.iter().copied()).chain(last)
}

/// The keys that matter only to the optimizers that take them.
pub(crate) const OPTIMIZER_KEYS: &[&str] = &[
    "optimizer",
    "elites",
    "selection",
    "crossover",
    "mutation",
    "adaptation",
    "replacement",
    "unique",
    "local_search",
    "cutoff",
    "scatter",
    "restart",
];

/// Whether a replacement keeps members whatever `elites` says: all the best, or none.
pub(crate) fn ignores_elites(replacement: &str) -> bool {
    matches!(replacement, "plus" | "crowding" | "comma")
}
