//! The parts of a generation that a study chooses.

use crate::kinds::{Kind, Parameter};
use crate::operators::{Crossover, Mutation, Selection, mutation};
use crate::search::LocalSearch;

const CHILDREN: Parameter =
    Parameter::integer("children", 1, 100_000_000, "children a generation, on each island")
        .default(1.0);

pub(crate) const KINDS: &[Kind] = &[
    Kind::replacement("generational", "children replace all but the elites", &[], |_, _| {
        Ok(Replacement::Generational)
    }),
    Kind::replacement(
        "worst",
        "children replace the worst members, better or not",
        &[CHILDREN],
        |arguments, _| Ok(Replacement::Worst(arguments.count("children"))),
    ),
    Kind::replacement(
        "plus",
        "the best of members and children stay; a child wins a tie",
        &[CHILDREN],
        |arguments, _| Ok(Replacement::Plus(arguments.count("children"))),
    ),
    Kind::scatter(
        "disaster",
        "now and then, a generation's parents are drawn whatever their fitness",
        &[Parameter::real("rate", 0.0, 1.0, "the chance for each generation").default(0.15)],
        |arguments, _| Ok(Scatter::Disaster(arguments.real("rate"))),
    ),
    Kind::scatter(
        "shake",
        "when the mean fitness settles, genes of all members but the elites are redrawn",
        &[Parameter::real("rate", 0.0, 1.0, "the chance for each gene").default(0.15)],
        |arguments, problem| {
            Ok(Scatter::Shake(mutation::shake(&problem.describe().shape, arguments.real("rate"))))
        },
    ),
];

/// Who stays when the children are born.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Replacement {
    /// Children replace all but the elites.
    Generational,
    /// This many children replace the worst members.
    Worst(usize),
    /// The best of the members and this many children stay.
    Plus(usize),
}

/// How a population is kept from settling.
pub enum Scatter {
    /// It is not.
    None,
    /// With this chance, a generation's parents are drawn uniformly.
    Disaster(f64),
    /// When the mean settles, this mutation hits the members.
    Shake(Box<dyn Mutation>),
}

/// The bar that a child must reach, or be bred again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cutoff {
    /// No bar.
    None,
    /// A fixed fitness.
    Fitness(f64),
    /// The population's worst member.
    Worst,
}

/// Everything that one population does in a generation.
pub struct Algorithm {
    /// How many members it has.
    pub size: usize,
    /// How many of the best are safe from replacement and shakes.
    pub elites: usize,
    /// Chooses parents.
    pub selection: Box<dyn Selection>,
    /// Combines them.
    pub crossover: Option<Box<dyn Crossover>>,
    /// The chance that a child is crossed rather than copied.
    pub crossover_rate: f64,
    /// Changes children.
    pub mutation: Option<Box<dyn Mutation>>,
    /// Improves children.
    pub local_search: Option<Box<dyn LocalSearch>>,
    /// The chance that a child gets local search.
    pub local_search_share: f64,
    /// Who stays.
    pub replacement: Replacement,
    /// The bar for children.
    pub cutoff: Cutoff,
    /// What keeps the population from settling.
    pub scatter: Scatter,
    /// Generations without improvement after which the population starts afresh.
    pub restart_after: Option<u64>,
}

impl Algorithm {
    /// How many children a generation needs.
    pub fn children(&self) -> usize {
        match self.replacement {
            Replacement::Generational => self.size - self.elites,
            Replacement::Worst(children) | Replacement::Plus(children) => children,
        }
    }
}
