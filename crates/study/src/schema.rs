//! The keys of a study that belong to no kind.

use archipel_core::Description;
use archipel_core::kinds::{Domain, Fallback, Parameter, Specification, Value};
use archipel_core::operators;
use archipel_islands::Topology;
use archipel_optimizers::nsga2;

use crate::limits::{MOST_ISLANDS, MOST_MEMBERS, MOST_RANGE_STEPS, MOST_RUNS, MOST_SETTINGS};

const fn optional(name: &'static str, domain: Domain, help: &'static str) -> Parameter {
    Specification::parameter(name, domain, Fallback::Absent, help)
}

/// A finite number or one of the words.
fn number_or(value: &Value, words: &[&str]) -> Option<Value> {
    let number = value.as_real().filter(|number| number.is_finite()).map(Value::Real);
    number.or_else(|| word(value, words))
}

/// A whole number above 0 or one of the words.
fn count_or(value: &Value, words: &[&str]) -> Option<Value> {
    value.as_integer().filter(|&count| count > 0).map(Value::Integer).or_else(|| word(value, words))
}

fn word(value: &Value, words: &[&str]) -> Option<Value> {
    words.contains(&value.as_text()?).then(|| value.clone())
}

pub(crate) const REPLICATES: Parameter =
    Parameter::integer("replicates", 1, MOST_RUNS, "runs of each setting on each instance")
        .default(30.0);

pub(crate) const TOP: &[Parameter] = &[
    Parameter::integer("seed", 0, i64::MAX, "every run's seed follows from it").default(1.0),
    REPLICATES,
];

pub(crate) const SECTIONS: &[&str] =
    &["problem", "stop", "log", "search", "confirm", "defaults", "algorithm"];

/// The keys of `[problem]` that choose instances, and that `[confirm]` may set anew.
pub const INSTANCE_KEYS: &[&str] = &["instances", "puzzles", "size"];

pub(crate) const DEFAULT_BUDGET: i64 = 100_000;

pub(crate) const TARGET: Parameter = optional(
    "target",
    Domain::Other("a number or \"none\"", |value| number_or(value, &["none"])),
    "the fitness that counts as solved; by default the known optimum",
);

/// The keys that a `[[problem.instance]]` may add to those of its kind.
pub(crate) const INSTANCE_TABLE: &[Parameter] = &[
    optional(
        "name",
        Domain::Other("a text of visible characters", |value| {
            value.as_text().filter(|name| !name.trim().is_empty()).map(Value::from)
        }),
        "what the `instance` column shows",
    ),
    TARGET,
];

pub(crate) const SEARCH: &[Parameter] = &[
    Parameter::choice("method", &["grid", "race"], "a race drops the worse settings early"),
    Parameter::integer("first", 1, MOST_RUNS, "the replicates of a race's first round")
        .default(1.0),
    optional(
        "samples",
        Domain::Integer(1, MOST_SETTINGS as i64),
        "run at most this many of each algorithm's settings",
    ),
];

pub(crate) const STOP: &[Parameter] = &[
    optional(
        "evaluations",
        Domain::Integer(1, i64::MAX),
        "the exact budget; 100000 if no limit is named",
    ),
    optional("generations", Domain::Integer(0, i64::MAX), "the last generation"),
    optional(
        "stagnation",
        Domain::Integer(1, i64::MAX),
        "generations in a row without improvement",
    ),
    optional(
        "seconds",
        Domain::Real(1e-6, f64::INFINITY),
        "time for each run; results don't repeat",
    ),
    TARGET,
];

pub(crate) const LOG: &[Parameter] = &[
    Specification::parameter(
        "history",
        Domain::Other("\"auto\", \"none\" or a stride", |value| count_or(value, &["auto", "none"])),
        Fallback::Word("auto"),
        "the generations that history.csv holds",
    ),
    Parameter::flag("islands", "also write islands.csv"),
    Parameter::flag("migrations", "also write migrations.csv"),
    Parameter::flag("population", "also write populations.csv, with each run's final members"),
];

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

/// The key that a bare word stands for in a table, as in `selection = "rank"`.
pub(crate) fn leading_key(table: &str) -> Option<&'static str> {
    match table {
        "restart" => Some("after"),
        "migration" => Some("topology"),
        _ => FAMILIES.iter().any(|family| family.name == table).then_some("kind"),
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
    ALGORITHM_KEYS.iter().position(|key| *key == top_key(name)).unwrap_or(usize::MAX)
}

/// A name as a CSV cell. A spreadsheet would run one that starts with `=`, `+`, `-` or `@`.
pub(crate) fn as_cell(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    format!("{guard}{}", name.replace(char::is_control, " "))
}

/// Whether a replacement never loses the best members, and so has no need of elites.
pub(crate) fn keeps_the_best(replacement: &str) -> bool {
    matches!(replacement, "plus" | "crowding")
}

/// A dotted name without the `island.0.` that may lead it.
pub(crate) fn without_island(name: &str) -> &str {
    let within = name.strip_prefix("island.").and_then(|rest| rest.split_once('.'));
    within.map_or(name, |(_, plain)| plain)
}
