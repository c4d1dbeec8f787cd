//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, "A fast and elitist multiobjective genetic
//! algorithm", IEEE Transactions on Evolutionary Computation 6, 2002).
//!
//! Each generation breeds as many children as members. Of both together, those in the best fronts
//! stay, and of the last front that has room, the least crowded. A member's cost is its front and
//! crowding in one number, so a tournament of two is the paper's crowded comparison.

use archipel_core::genome::raw::genome_bytes;
use archipel_core::genome::{Genes, Shape};
use archipel_core::operators::{self, Context};
use archipel_core::{Error, Evaluator, Optimizer, Population, Search, pareto};

use crate::breeding::{Breeder, Breeding};

/// The size of its tournaments, for a study that names none.
pub const TOURNAMENT_SIZE: usize = 2;

/// Its crossover, for a study that names none.
pub fn default_crossover(shape: &Shape) -> &'static str {
    if holds_reals(shape) { "bounded_sbx" } else { operators::default_crossover(shape) }
}

/// Its mutation, for a study that names none.
pub fn default_mutation(shape: &Shape) -> &'static str {
    if holds_reals(shape) { "bounded_polynomial" } else { operators::default_mutation(shape) }
}

fn holds_reals(shape: &Shape) -> bool {
    matches!(shape.genes(), Genes::Reals { .. } | Genes::Mixed)
}

/// NSGA-II with a study's operators.
pub struct Nsga2 {
    /// What makes the children.
    pub breeding: Breeding,
}

impl Optimizer for Nsga2 {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        let breeder = Breeder::new(&self.breeding, size);
        let candidates = Population::new(shape.clone());
        Box::new(Generations { optimizer: self, breeder, candidates, survivors: Vec::new() })
    }

    fn memory(&self, shape: &Shape, size: usize) -> u64 {
        // The members are copied in among the children, to be ranked with them.
        size as u64 * (genome_bytes(shape) as u64 + 96)
    }

    fn is_multi_objective(&self) -> bool {
        true
    }
}

struct Generations<'a> {
    optimizer: &'a Nsga2,
    breeder: Breeder<'a>,
    /// The children, and then the members too.
    candidates: Population,
    survivors: Vec<u32>,
}

impl Search for Generations<'_> {
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let candidates = &mut self.candidates;
        candidates.resize(evaluator.grant(members.len()));
        self.breeder.breed(&*self.optimizer.breeding.selection, members, candidates, context);
        evaluator.evaluate(candidates, context)?;

        members.iter().for_each(|member| candidates.push(member));
        pareto::rank(candidates);
        candidates.best(members.len(), &mut self.survivors);
        members.clear();
        members.extend_from(candidates, &self.survivors);
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn restore(&mut self, _: &[u8], _: &Population) -> Result<(), Error> {
        Ok(())
    }
}
