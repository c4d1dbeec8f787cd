//! The keys of a user's problem, whether a program or a Python function scores it.

use archipel_core::kinds::{Domain, Fallback, Parameter, Specification, Value, optional};

use super::shape::standard_genome;
use super::variables::standard_variables;

/// The key that limits the wait for an answer.
pub const TIMEOUT: &str = "timeout";
/// The key that lists the variables in the order of their genes.
pub const ORDER: &str = "order";
/// The keys of a user's problem that change no answer and no seed, and may change in a folder.
pub const FREE_KEYS: &[&str] = &[TIMEOUT, "cache", "retries", "on_failure", "reference", "names"];

/// Ends the message for a failure that stops a sweep.
pub const GOING_ON: &str = "\n  to go on after such a failure, set `on_failure = \"worst\"`";

pub(super) const DEFAULT_REEVALUATIONS: i64 = 20;
pub(super) const DEFAULT_TOLERANCE: f64 = 1e-4;

/// The keys of a problem that a program scores.
pub(super) const PROGRAM_KEYS: &[Parameter] = &keys(
    Parameter::real(TIMEOUT, 0.001, 1e9, "the seconds to wait for each answer").default(60.0),
);

/// The keys of a problem that a function scores. It has no `command`, and no default `timeout`.
pub const FUNCTION_KEYS: &[Parameter] = keys(CALL_TIMEOUT).split_at(1).1;
const CALL_TIMEOUT: Parameter =
    optional(TIMEOUT, Domain::Real(0.001, 1e9), "the seconds to wait for each call");

const fn keys(timeout: Parameter) -> [Parameter; 17] {
    [
        COMMAND,
        GENOME,
        VARIABLES,
        VARIABLE_ORDER,
        GOAL,
        NAMES,
        REFERENCE,
        CONSTRAINTS,
        TOLERANCE,
        CONSTRAINED,
        Parameter::INSTANCES,
        timeout,
        ON_FAILURE,
        RETRIES,
        NOISY,
        REEVALUATE,
        CACHE,
    ]
}

const COMMAND: Parameter = Specification::parameter(
    "command",
    Domain::TEXTS,
    Fallback::Required,
    "the program and its arguments, as a list; {instance} stands for an instance's path",
);
const GENOME: Parameter = optional(
    "genome",
    Domain::Other("a table with `kind` and `length`", standard_genome),
    "kind (bits, permutation, integers, reals), length, and for the last two min and max, which may be lists",
);
const VARIABLES: Parameter = optional(
    "variables",
    Domain::Other("a table with an entry for each variable", standard_variables),
    "in place of genome: for each name, { min, max, integer, scale, step, when }, { choices, when } or a list of choices",
);
const VARIABLE_ORDER: Parameter = optional(
    ORDER,
    Domain::TEXTS,
    "the names of the variables, if not in the order of the study's text",
);
const GOAL: Parameter = Specification::parameter(
    "goal",
    Domain::Other("\"minimize\" or \"maximize\", or a list of them", standard_goal),
    Fallback::Required,
    "minimize or maximize, or a list with one for each objective",
);
const NAMES: Parameter =
    optional("names", Domain::TEXTS, "with several objectives, a name for each");
const REFERENCE: Parameter = optional(
    "reference",
    Domain::Numbers,
    "with several objectives, the point from which each run measures its hypervolume",
);
const CONSTRAINTS: Parameter = optional(
    "constraints",
    Domain::TEXTS,
    "a list of \"<=\", \">=\" and \"=\": an answer ends with a value for each, to be compared with 0",
);
const TOLERANCE: Parameter = Parameter::real(
    "tolerance",
    0.0,
    f64::INFINITY,
    "how far from 0 the value of an equality may be",
)
.default(DEFAULT_TOLERANCE);
const CONSTRAINED: Parameter = Parameter::flag(
    "constrained",
    "in place of constraints: an answer ends with their total violation, which is 0 if feasible",
);
const ON_FAILURE: Parameter = Parameter::choice(
    "on_failure",
    &["stop", "worst"],
    "what follows an exit, a timeout or an answer that is not finite",
);
const RETRIES: Parameter =
    Parameter::integer("retries", 0, 1000, "free further tries after an exit or a timeout")
        .default(0.0);
const NOISY: Parameter =
    Parameter::flag("noisy", "the fitness is random, and each evaluation comes with a seed");
const REEVALUATE: Parameter =
    Parameter::integer("reevaluate", 1, 1_000_000, "free further scores of a noisy run's solution")
        .default(DEFAULT_REEVALUATIONS as f64);
const CACHE: Parameter = Parameter::flag("cache", "a run asks only once about each genome");

/// A word or a list of words. A list of one makes the same runs as its word.
fn standard_goal(value: &Value) -> Option<Value> {
    match value.items() {
        [] => None,
        goals if goals.iter().any(|goal| goal.as_text().is_none()) => None,
        [only] => Some(only.clone()),
        _ => Some(value.clone()),
    }
}
