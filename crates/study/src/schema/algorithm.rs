//! The keys of an algorithm.

use archipel_core::Description;
use archipel_core::kinds::{Domain, Fallback, Parameter, Specification, Value};
use archipel_core::operators;
use archipel_islands::Topology;
use archipel_optimizers::nsga2;

use super::values::{as_cell, count_or, number_or, optional};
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
        "members, over all islands; `cmaes` has its own default",
    )
    .default(100.0),
    Parameter::integer("islands", 1, MOST_ISLANDS, "one island is the standard GA").default(1.0),
];

/// How many `island` tables a setting deals round its islands. No study writes it.
pub(crate) const OVERRIDES: Parameter =
    Parameter::integer("overrides", 1, MOST_ISLANDS, "").default(1.0);

pub(crate) const ELITES: Parameter = Specification::parameter(
    "elites",
    // 1.0 could be one member or all of them.
    Domain::Other("a count such as 1, or a share below 1.0", |value| match *value {
        Value::Real(share) if share > 0.0 && share <= 1.0 => (share < 1.0).then(|| value.clone()),
        _ => value.as_integer().filter(|&count| count >= 0).map(Value::Integer),
    }),
    Fallback::Number(0.02),
    "the best that survive, on each island",
);

pub(crate) const UNIQUE: Parameter =
    Parameter::flag("unique", "no two members of an island are alike");

pub(crate) const INITIAL: Parameter = optional(
    "initial",
    Domain::Other("the path of a file, or \"none\"", |value| {
        value.as_text().filter(|path| !path.is_empty()).map(|path| Value::Text(as_cell(path)))
    }),
    "a file of starting members: one `solution` a line, or a CSV with that column",
);

pub(crate) const CUTOFF: Parameter = Specification::parameter(
    "cutoff",
    Domain::Other("a fitness, \"worst\" or \"none\"", |value| number_or(value, &["worst", "none"])),
    Fallback::Word("none"),
    "a worse child is thrown away and another made",
);

pub(crate) const RESTART: &[Parameter] = &[Specification::parameter(
    "after",
    Domain::Other("a number of generations or \"none\"", |value| count_or(value, &["none"])),
    Fallback::Word("none"),
    "an island that has not improved for this long starts afresh",
)];

pub(crate) const MIGRATION: &[Parameter] = &[
    Parameter::choice("topology", Topology::NAMES, "which islands send to which"),
    optional(
        "edges",
        Domain::Other("a list of pairs of islands, such as [[0, 1], [1, 0]]", |value| {
            let edge = |&(from, to)| {
                Value::List([from, to].map(|end: usize| Value::Integer(end as i64)).into())
            };
            let mut edges = edges(value)?;
            edges.sort_unstable();
            Some(Value::List(edges.iter().map(edge).collect()))
        }),
        "a topology of your own",
    ),
    Parameter::integer("interval", 1, i64::MAX, "generations between migrations").default(20.0),
    Parameter::integer("count", 0, MOST_MEMBERS, "migrants along each edge").default(2.0),
    Parameter::choice("send", &["best", "random"], "who is copied"),
    Parameter::choice("replace", &["worst", "random", "if_better"], "who makes room"),
    Parameter::choice(
        "mode",
        &["sync", "async"],
        "async islands never wait, and results don't repeat",
    ),
];

pub(crate) fn edges(value: &Value) -> Option<Vec<(usize, usize)>> {
    let island = |end: &Value| usize::try_from(end.as_integer()?).ok();
    let edge = |edge: &Value| match edge.items() {
        [from, to] => Some((island(from)?, island(to)?)),
        _ => None,
    };
    value.items().iter().map(edge).collect()
}

/// A table of an algorithm that names a kind of operator.
pub(crate) struct Family {
    pub name: &'static str,
    pub default: fn(&Description) -> &'static str,
    /// Whether `kind = "none"` turns it off.
    pub optional: bool,
    /// The parameters that the engine adds to every kind.
    pub common: &'static [Parameter],
}

pub(crate) const GA: &str = "ga";
pub(crate) const NSGA2: &str = "nsga2";
/// The optimizer whose islands have a size of their own where a study gives no `population`.
pub(crate) const CMAES: &str = "cmaes";

pub(crate) const FAMILIES: &[Family] = &[
    Family {
        name: "optimizer",
        default: |problem| if problem.objectives.is_some() { NSGA2 } else { GA },
        optional: false,
        common: &[],
    },
    Family { name: "selection", default: |_| "tournament", optional: false, common: &[] },
    Family {
        name: "crossover",
        default: |problem| match problem.objectives {
            None => operators::default_crossover(&problem.shape),
            Some(_) => nsga2::default_crossover(&problem.shape),
        },
        optional: true,
        common: &[Parameter::real(
            "rate",
            0.0,
            1.0,
            "the chance that a child is crossed, not copied",
        )
        .default(0.9)],
    },
    Family {
        name: "mutation",
        default: |problem| match problem.objectives {
            None => operators::default_mutation(&problem.shape),
            Some(_) => nsga2::default_mutation(&problem.shape),
        },
        optional: true,
        common: &[],
    },
    Family { name: "adaptation", default: |_| "none", optional: true, common: &[] },
    Family { name: "replacement", default: |_| "generational", optional: false, common: &[] },
    Family {
        name: "local_search",
        default: |_| "none",
        optional: true,
        common: &[
            Parameter::real("share", 0.0, 1.0, "the chance that a child gets it").default(1.0)
        ],
    },
    Family { name: "scatter", default: |_| "none", optional: true, common: &[] },
];

pub(crate) fn common_parameters(family: &str) -> &'static [Parameter] {
    FAMILIES.iter().find(|own| own.name == family).map_or(&[], |own| own.common)
}

/// An algorithm's keys, in the order of labels and columns.
pub(crate) const ALGORITHM_KEYS: &[&str] = &[
    "preset",
    "encoding",
    "propagate",
    "population",
    "islands",
    "initial",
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
    "migration",
    "island",
    "zip",
    "exclude",
];

/// The keys in which islands may differ.
pub(crate) const ISLAND_KEYS: &[&str] = &[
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

/// Parameters that the first release lacked, each with the value that it then had in effect. A
/// study in which one has no other value gets no column for it.
pub(crate) const LATER_PARAMETERS: &[(&str, &str)] =
    &[("optimizer.kind", GA), ("adaptation.kind", "none"), ("unique", "false")];

/// Whether a replacement never loses the best members, and so has no need of elites.
pub(crate) fn keeps_the_best(replacement: &str) -> bool {
    matches!(replacement, "plus" | "crowding")
}
