//! What the tests of this crate and of those above it share.

use archipel_core::Problem;
use archipel_core::operators::{default_crossover, default_mutation};
use archipel_core::testing::{crossover, mutation, selection};

use crate::Breeding;
use crate::ga::{Adaptation, Cutoff, GeneticAlgorithm, Replacement, Scatter};

/// The standard GA with its default operators, and an elite if an island of `size` has room for one.
pub fn standard(problem: &dyn Problem, size: usize) -> GeneticAlgorithm {
    GeneticAlgorithm {
        breeding: breeding(problem),
        elites: usize::from(size > 1),
        local_search: None,
        local_search_share: 1.0,
        replacement: Replacement::Generational,
        unique: false,
        cutoff: Cutoff::None,
        scatter: Scatter::None,
        restart_after: None,
        adaptation: Adaptation::None,
    }
}

/// The default selection, crossover and mutation.
pub fn breeding(problem: &dyn Problem) -> Breeding {
    let shape = problem.describe().shape;
    Breeding {
        selection: selection("tournament", problem).expect("it fits every problem"),
        crossover: crossover(default_crossover(&shape), problem).ok(),
        crossover_rate: 0.9,
        mutation: mutation(default_mutation(&shape), problem).ok(),
    }
}
