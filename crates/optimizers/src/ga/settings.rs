//! The parts of the genetic algorithm that a study chooses.

use archipel_core::search::LocalSearch;

use super::adaptation::Adaptation;
use super::replacement::Replacement;
use super::stagnation::Scatter;
use crate::Breeding;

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

/// Everything that one island does in a generation.
pub struct GeneticAlgorithm {
    /// What makes the children.
    pub breeding: Breeding,
    /// How many of the best are safe from replacement and shakes.
    pub elites: usize,
    /// Improves children.
    pub local_search: Option<Box<dyn LocalSearch>>,
    /// The chance that a child gets local search.
    pub local_search_share: f64,
    /// Who stays.
    pub replacement: Replacement,
    /// Whether a child is turned away if the island has its like already.
    pub unique: bool,
    /// The bar for children.
    pub cutoff: Cutoff,
    /// What keeps the population from settling.
    pub scatter: Scatter,
    /// Generations without improvement after which the population starts afresh.
    pub restart_after: Option<u64>,
    /// How the mutation's rate changes during a run.
    pub adaptation: Adaptation,
}
