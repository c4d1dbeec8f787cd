//! The keys outside an algorithm.

use archipel_core::kinds::{Domain, Fallback, Parameter, Specification, Value, optional};

use super::values::{count_or, number_or};
use crate::limits::{MOST_RUNS, MOST_SETTINGS};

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

/// The keys that choose among a generated problem's instances. `[confirm]` may set each anew, and
/// keep the rest.
pub(crate) const NUMBER_KEYS: &[&str] = &["function", "number"];

pub(crate) const DEFAULT_BUDGET: i64 = 100_000;

const TARGET: Parameter = optional(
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
    Parameter::flag("evaluations", "also write evaluations.csv, with each genome and its answer"),
];
