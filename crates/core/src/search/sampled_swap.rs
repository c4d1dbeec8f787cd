//! The local search of the memetic queens algorithm.

use super::neighbours::may_swap;
use super::{LocalSearch, Move, Neighbour, Walk, samples, steps};
use crate::Error;
use crate::genome::Genes;
use crate::kinds::Kind;

pub(super) const KIND: Kind = Kind::local_search(
    "sampled_swap",
    "scores random swaps and takes the best, even if it is worse than the child",
    &[steps(1.0, "swaps taken"), samples(100.0)],
    |arguments, problem| {
        if !matches!(problem.describe().shape.genes(), Genes::Permutation | Genes::Integers { .. })
        {
            return Err(Error::new("it needs a permutation or integers").at("kind"));
        }
        Ok(Box::new(SampledSwap {
            steps: arguments.count("steps"),
            samples: arguments.count("samples"),
        }))
    },
);

struct SampledSwap {
    steps: usize,
    samples: usize,
}

impl LocalSearch for SampledSwap {
    fn improve(&self, walk: &mut Walk<'_>) {
        let mut started = false;
        for _ in 0..self.steps {
            let mut best: Option<Neighbour> = None;
            for _ in 0..self.samples {
                let Some(swap) = random_swap(walk) else { continue };
                let scored = if started { walk.score(swap) } else { walk.leave_start(swap) };
                let Some(neighbour) = scored else { return };
                started = true;
                if best.is_none_or(|best| neighbour.cost() < best.cost()) {
                    best = Some(neighbour);
                }
            }
            let Some(best) = best else { return };
            walk.take(best);
        }
    }
}

/// A swap within a row, unless the genes drawn cannot be swapped.
fn random_swap(walk: &mut Walk<'_>) -> Option<Move> {
    let (genome, _, random) = walk.surroundings();
    let length = genome.shape().length();
    let gene = (length > 0).then(|| random.below(length))?;
    let row = Some(genome.shape().row_of(gene)).filter(|row| row.len() > 1)?;
    let other = row.start + random.below_except(row.len(), gene - row.start);
    may_swap(genome, gene, other).then_some(Move::Swap(gene, other))
}
