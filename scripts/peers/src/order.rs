//! The order crossover for `genetic_algorithm`, which has none for permutations.

use genetic_algorithm::crossover::Crossover;
use genetic_algorithm::strategy::evolve::prelude::*;
use rand::Rng;

use crate::fitness::QUEENS;
use crate::CROSSOVER_RATE;

#[derive(Debug, Clone)]
pub struct Order;

/// Keeps the child's genes from `start` to `end`, and takes the others in the mate's order.
fn reorder(child: &mut [u8], mate: &[u8], start: usize, end: usize) {
    let (mut wanted, mut others, mut found) = ([1u8; 256], [0u8; 256], 0u8);
    child[start..end].iter().for_each(|&column| wanted[usize::from(column)] = 0);
    for part in [&mate[end..], &mate[..end]] {
        for &column in part {
            others[usize::from(found)] = column;
            found += wanted[usize::from(column)];
        }
    }
    let (tail, head) = others[..found.into()].split_at(QUEENS - end);
    child[end..].copy_from_slice(tail);
    child[..start].copy_from_slice(head);
}

impl Crossover for Order {
    type Genotype = UniqueGenotype<u8>;

    fn call<R: Rng, Reporter: StrategyReporter<Genotype = Self::Genotype>>(
        &mut self,
        _: &Self::Genotype,
        state: &mut EvolveState<Self::Genotype>,
        _: &EvolveConfig,
        _: &mut Reporter,
        random: &mut R,
    ) {
        let members = state.population.chromosomes.len();
        state.population.extend_from_within(members);
        let (parents, children) = state.population.chromosomes.split_at_mut(members);
        for (index, child) in children.iter_mut().enumerate() {
            if random.gen::<f32>() >= CROSSOVER_RATE {
                child.reset_age();
                continue;
            }
            let [a, b] = [(); 2].map(|()| random.gen_range(0..QUEENS));
            reorder(
                &mut child.genes,
                &parents[(index + 1) % members].genes,
                a.min(b),
                a.max(b) + 1,
            );
            child.reset_metadata(false);
        }
    }
}
