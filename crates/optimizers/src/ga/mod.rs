//! The genetic algorithm (Holland, "Adaptation in Natural and Artificial Systems", 1975; Eiben and
//! Smith, "Introduction to Evolutionary Computing", 2015).
//!
//! Its generation is `Generations::step`. With one island and the default keys it is the standard
//! GA; with local search it is a memetic algorithm.

mod adaptation;
mod generations;
mod genome_table;
mod kinds;
mod offspring;
mod replacement;
mod settings;
mod stagnation;
mod unique;

use std::ops::RangeInclusive;

pub use adaptation::Adaptation;
use archipel_core::genome::Shape;
use archipel_core::genome::raw::genome_bytes;
use archipel_core::operators::Crossover;
use archipel_core::{Optimizer, Search};
pub(crate) use kinds::KIND;
pub use kinds::PARTS;
pub use replacement::Replacement;
pub use settings::{Cutoff, GeneticAlgorithm};
pub use stagnation::Scatter;

impl Optimizer for GeneticAlgorithm {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        Box::new(generations::Generations::new(self, shape, size))
    }

    fn children(&self, size: usize) -> usize {
        self.replacement.children(size, self.elites)
    }

    fn evaluations(&self, size: usize) -> RangeInclusive<u64> {
        let children = self.children(size) as u64;
        let restart = self.restart_after.map_or(children, |_| size as u64);
        let may_spend_more = self.local_search.is_some()
            || self.cutoff != Cutoff::None
            || matches!(self.scatter, Scatter::Shake(_));
        children.min(restart)..=if may_spend_more { u64::MAX } else { children.max(restart) }
    }

    fn memory(&self, shape: &Shape, size: usize) -> u64 {
        // The cutoff and `unique` each keep a second set of children.
        let sets = u64::from(self.cutoff != Cutoff::None) + u64::from(self.unique);
        let (children, genome) = (self.children(size) as u64, genome_bytes(shape) as u64);
        let table = genome + (size as u64 + children) * genome_table::MOST_BYTES_EACH;
        sets * children * (genome + 32) + u64::from(self.unique) * table
    }

    fn elites(&self) -> usize {
        self.elites
    }

    fn is_unique(&self) -> bool {
        self.unique
    }

    fn crossover(&self) -> Option<&dyn Crossover> {
        self.breeding.crossover.as_deref()
    }

    fn keeps_lines(&self) -> bool {
        true
    }

    fn reads_budget(&self) -> bool {
        self.adaptation.follows_budget()
    }

    fn metrics(&self) -> &'static [&'static str] {
        if self.adaptation == Adaptation::None { &[] } else { &["mutation_rate"] }
    }
}

#[cfg(test)]
mod tests;
