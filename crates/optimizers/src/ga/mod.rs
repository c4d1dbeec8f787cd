//! The genetic algorithm (Holland, "Adaptation in Natural and Artificial Systems", 1975; Eiben and
//! Smith, "Introduction to Evolutionary Computing", 2015).
//!
//! Its generation is `Generations::step`. With one island and the default keys it is the standard
//! GA; with local search it is a memetic algorithm.

mod adaptation;
mod generations;
mod genome_table;
mod offspring;
mod parts;
mod replacement;
mod settings;
mod stagnation;
mod unique;

pub use adaptation::Adaptation;
use archipel_core::genome::Shape;
use archipel_core::genome::raw::genome_bytes;
use archipel_core::{Optimizer, Search};
pub use parts::{ADAPTATIONS, Part, REPLACEMENTS, SCATTERS};
pub use replacement::{Children, Replacement};
pub use settings::{Cutoff, GeneticAlgorithm};
pub use stagnation::Scatter;

impl Optimizer for GeneticAlgorithm {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        Box::new(generations::Generations::new(self, shape, size))
    }

    fn children(&self, size: usize) -> usize {
        self.replacement.children(size, self.elites)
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
}

#[cfg(test)]
mod tests;
