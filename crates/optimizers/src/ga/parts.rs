//! The kinds that a study can name under `replacement`, `scatter` and `adaptation`.

use archipel_core::kinds::{Arguments, Domain, Fallback, Parameter, Specification, Value};
use archipel_core::operators::shake;
use archipel_core::{Error, Problem};

use super::adaptation::Adaptation;
use super::replacement::{Children, Replacement};
use super::stagnation::Scatter;

/// A kind of one of the GA's own parts.
pub struct Part<Build> {
    /// What a study writes after `kind =`.
    pub name: &'static str,
    /// One line for `archipel list`.
    pub help: &'static str,
    /// The keys that may stand beside `kind`.
    pub parameters: &'static [Parameter],
    /// Its constructor.
    pub build: Build,
}

const fn children(default: Fallback) -> Parameter {
    let domain =
        Domain::Other("a whole number from 1 to the limit of 100000000, or \"all\"", |value| {
            let count = value.as_integer().filter(|count| (1..=100_000_000).contains(count));
            count.map(Value::Integer).or_else(|| (value.as_text()? == "all").then(|| value.clone()))
        });
    let help = "children a generation on each island, or \"all\": as many as it has members";
    Specification::parameter("children", domain, default, help)
}

fn children_in(arguments: &Arguments) -> Children {
    let count = arguments.get("children").and_then(Value::as_integer);
    count.map_or(Children::All, |count| Children::Count(count as usize))
}

type BuildReplacement = fn(&Arguments) -> Replacement;

/// The values of `replacement.kind`, the default first.
pub const REPLACEMENTS: &[Part<BuildReplacement>] = &[
    Part {
        name: "generational",
        help: "children replace all but the elites",
        parameters: &[],
        build: |_| Replacement::Generational,
    },
    Part {
        name: "worst",
        help: "steady-state: children replace the worst members, better or not",
        parameters: &[children(Fallback::Number(1.0))],
        build: |arguments| Replacement::Worst(children_in(arguments)),
    },
    Part {
        name: "plus",
        help: "(μ+λ): the best of members and children stay; a child wins a tie",
        parameters: &[children(Fallback::Number(1.0))],
        build: |arguments| Replacement::Plus(children_in(arguments)),
    },
    Part {
        name: "crowding",
        help: "a child competes with the nearer of its parents, and wins a tie",
        parameters: &[children(Fallback::Word("all"))],
        build: |arguments| Replacement::Crowding(children_in(arguments)),
    },
];

type BuildScatter = fn(&Arguments, &dyn Problem) -> Scatter;

/// The values of `scatter.kind`, besides `none`.
pub const SCATTERS: &[Part<BuildScatter>] = &[
    Part {
        name: "disaster",
        help: "now and then, a generation's parents are drawn whatever their fitness",
        parameters: &[
            Parameter::real("rate", 0.0, 1.0, "the chance for each generation").default(0.15)
        ],
        build: |arguments, _| Scatter::Disaster(arguments.real("rate")),
    },
    Part {
        name: "shake",
        help: "when the mean fitness settles, genes of all members but the elites are redrawn",
        parameters: &[Parameter::real("rate", 0.0, 1.0, "the chance for each gene").default(0.15)],
        build: |arguments, problem| {
            Scatter::Shake(shake(&problem.describe().shape, arguments.real("rate")))
        },
    },
];

const FINAL_RATE: Parameter =
    Parameter::real("final_rate", 0.0, 1.0, "the mutation's rate when the budget is spent");

/// The constructor is also given the mutation's own rate, at which the adaptation starts.
type BuildAdaptation = fn(&Arguments, f64) -> Result<Adaptation, Error>;

/// The values of `adaptation.kind`, besides `none`.
pub const ADAPTATIONS: &[Part<BuildAdaptation>] = &[
    Part {
        name: "linear",
        help: "the mutation's rate moves in equal steps as the budget is spent",
        parameters: &[FINAL_RATE],
        build: |arguments, from| Ok(Adaptation::Linear { from, to: arguments.real("final_rate") }),
    },
    Part {
        name: "geometric",
        help: "the mutation's rate moves in equal ratios as the budget is spent",
        parameters: &[FINAL_RATE],
        build: |arguments, from| {
            let to = arguments.real("final_rate");
            if from == 0.0 || to == 0.0 {
                let cause = "it needs `mutation.rate` and `final_rate` above 0";
                return Err(Error::new(cause).at("final_rate"));
            }
            Ok(Adaptation::Geometric { from, to })
        },
    },
    Part {
        name: "success",
        help: "the one-fifth rule: the rate rises while over a fifth of children beat their parents",
        parameters: &[],
        build: |_, from| {
            if from == 0.0 {
                return Err(Error::new("it needs a `mutation.rate` above 0").at("kind"));
            }
            Ok(Adaptation::Success { from })
        },
    },
];
