//! The GA as a study names it: its kind, and those under `replacement`, `scatter` and `adaptation`.

use archipel_core::kinds::{
    Arguments, Constructor, Domain, Entry, Fallback, Kind, Parameter, Part, Specification, Value,
};
use archipel_core::operators::{shake, share_of};
use archipel_core::{Error, Optimizer, Problem};

use super::{Adaptation, Cutoff, GeneticAlgorithm, Replacement, Scatter};
use crate::Breeding;

pub(crate) const KIND: Kind =
    Kind::optimizer("ga", "a genetic algorithm, made of the operators below", &[], build)
        .taking(&[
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
        ])
        .default_for(|problem| problem.objectives.is_none());

/// Under `comma`, the children for each member unless the study says how many: Schwefel's ratio.
const COMMA_RATIO: usize = 7;

const fn part(
    family: &'static str,
    name: &'static str,
    help: &'static str,
    parameters: &'static [Parameter],
) -> Kind {
    Entry::kind(family, name, help, parameters, Constructor::None)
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

const FINAL_RATE: Parameter =
    Parameter::real("final_rate", 0.0, 1.0, "the mutation's rate when the budget is spent");

/// The kinds of the GA's own parts.
pub const PARTS: &[Kind] = &[
    part("replacement", "generational", "children replace all but the elites", &[]),
    part(
        "replacement",
        "worst",
        "steady-state: children replace the worst members, better or not",
        &[children(Fallback::Number(1.0))],
    ),
    part(
        "replacement",
        "plus",
        "(μ+λ): the best of members and children stay; a child wins a tie",
        &[children(Fallback::Number(1.0))],
    ),
    part(
        "replacement",
        "comma",
        "(μ,λ): the best children replace all members; by default there are 7 for each member",
        &[children(Fallback::Absent)],
    ),
    part(
        "replacement",
        "crowding",
        "a child competes with the nearer of its parents, and wins a tie",
        &[children(Fallback::Word("all"))],
    ),
    part(
        "scatter",
        "disaster",
        "now and then, a generation's parents are drawn whatever their fitness",
        &[Parameter::real("rate", 0.0, 1.0, "the chance for each generation").default(0.15)],
    ),
    part(
        "scatter",
        "shake",
        "when the mean fitness settles, genes of all members but the elites are redrawn",
        &[Parameter::real("rate", 0.0, 1.0, "the chance for each gene").default(0.15)],
    ),
    part(
        "adaptation",
        "linear",
        "the mutation's rate moves in equal steps as the budget is spent",
        &[FINAL_RATE],
    ),
    part(
        "adaptation",
        "geometric",
        "the mutation's rate moves in equal ratios as the budget is spent",
        &[FINAL_RATE],
    ),
    part(
        "adaptation",
        "success",
        "the one-fifth rule: the rate rises while over a fifth of children beat their parents",
        &[],
    ),
];

fn build(
    arguments: &Arguments,
    problem: &dyn Problem,
    size: usize,
) -> Result<Box<dyn Optimizer>, Error> {
    let elites = match arguments.get("elites") {
        Some(&Value::Real(share)) => share_of(share, size),
        _ => arguments.count("elites"),
    };
    let replacement = match arguments.part("replacement") {
        Some(part) => replacement(part, size, elites).map_err(part.blame())?,
        None => Replacement::Generational,
    };
    let breeding = Breeding::of(arguments, problem)?;
    let adaptation = match arguments.part("adaptation").zip(arguments.part("mutation")) {
        Some((part, mutation)) => {
            adaptation(part, mutation, arguments.flag("has_budget")).map_err(part.blame())?
        }
        None => Adaptation::None,
    };
    if replacement == Replacement::Generational && elites >= size {
        let cause = format!(
            "{elites} `elites` leave no room for a child on an island of {size}; \
             set `elites` lower, or to 0"
        );
        return Err(Error::new(cause).at("elites"));
    }
    Ok(Box::new(GeneticAlgorithm {
        breeding,
        elites: elites.min(size),
        local_search: arguments.local_search(problem)?,
        local_search_share: arguments
            .part("local_search")
            .map_or(0.0, |own| own.arguments.real("share")),
        replacement,
        unique: arguments.flag("unique"),
        cutoff: match arguments.get("cutoff") {
            Some(&Value::Real(fitness)) => Cutoff::Fitness(fitness),
            Some(Value::Text(word)) if word == "worst" => Cutoff::Worst,
            _ => Cutoff::None,
        },
        scatter: arguments.part("scatter").map_or(Scatter::None, |part| scatter(part, problem)),
        restart_after: arguments.get("after").and_then(Value::as_integer).map(|after| after as u64),
        adaptation,
    }))
}

fn replacement(part: &Part, size: usize, elites: usize) -> Result<Replacement, Error> {
    let count = match part.arguments.get("children") {
        Some(&Value::Integer(count)) => count as usize,
        Some(_all) => size,
        None => COMMA_RATIO * size,
    };
    let refuse = |cause: String| Err(Error::new(cause).at("children"));
    match part.name.as_str() {
        "worst" if count + elites > size => refuse(format!(
            "{count} `children` and {elites} `elites` don't fit on an island of {size}"
        )),
        "comma" if count < size => {
            refuse(format!("{count} `children` cannot replace an island of {size}"))
        }
        "worst" => Ok(Replacement::Worst(count)),
        "plus" => Ok(Replacement::Plus(count)),
        "comma" => Ok(Replacement::Comma(count)),
        "crowding" => Ok(Replacement::Crowding(count)),
        _ => Ok(Replacement::Generational),
    }
}

fn scatter(part: &Part, problem: &dyn Problem) -> Scatter {
    let rate = part.arguments.real("rate");
    match part.name.as_str() {
        "shake" => Scatter::Shake(shake(&problem.describe().shape, rate)),
        _ => Scatter::Disaster(rate),
    }
}

/// It starts at the mutation's own rate.
fn adaptation(part: &Part, mutation: &Part, has_budget: bool) -> Result<Adaptation, Error> {
    let refuse = |key, cause: &str| Err(Error::new(cause).at(key));
    let rate = mutation.arguments.get("rate").and_then(Value::as_real);
    let Some(from) = rate.filter(|_| mutation.is_built_in) else {
        let name = &mutation.name;
        let cause = format!("it changes the rate of a built-in mutation, which `{name}` is not");
        return refuse("kind", &cause);
    };
    let to = part.arguments.get("final_rate").and_then(Value::as_real).unwrap_or(from);
    match part.name.as_str() {
        "success" if from == 0.0 => refuse("kind", "it needs a `mutation.rate` above 0"),
        "success" => Ok(Adaptation::Success { from }),
        "geometric" if from == 0.0 || to == 0.0 => {
            refuse("final_rate", "it needs `mutation.rate` and `final_rate` above 0")
        }
        _ if !has_budget => refuse(
            "kind",
            "it follows the budget, so it needs `stop.evaluations` or `stop.generations`",
        ),
        "geometric" => Ok(Adaptation::Geometric { from, to }),
        _ => Ok(Adaptation::Linear { from, to }),
    }
}
