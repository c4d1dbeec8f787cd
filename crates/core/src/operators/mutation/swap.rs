//! Swap mutation (Eiben and Smith, "Introduction to Evolutionary Computing", 2015, chapter 4).

use std::ops::Range;

use super::discrete::pairwise;
use super::sites::{PER, RATE, Sites};
use crate::genome::raw::{Gene, Raw};
use crate::genome::{Batch, Genes};
use crate::kinds::Kind;
use crate::operators::{Chance, Context, Mutation};
use crate::{Random, with_gene_type};

pub(super) const SWAP: Kind = Kind::mutation(
    "swap",
    "exchanges a gene with another of its row",
    &[PER, RATE],
    |arguments, problem| {
        let shape = problem.describe().shape;
        if shape.genes() != Genes::Permutation || arguments.word("per") != "row" {
            return pairwise(arguments, problem, |genome, a, b, _| genome.swap(a, b));
        }
        let rows = shape.segments().filter(|row| row.len() > 1).collect();
        Ok(Box::new(SwapInRows { sites: Sites::from_arguments(arguments, &shape)?, rows }))
    },
);

/// The same swaps where each permuted row gets a trial. The puzzles spend much of their time here.
struct SwapInRows {
    sites: Sites,
    /// The rows that have two genes to swap.
    rows: Vec<Range<usize>>,
}

impl Mutation for SwapInRows {
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>) {
        let (chance, random) = (self.sites.chance(context.mutation_rate), &mut context.random);
        with_gene_type!(children.shape(), G => self.swap_all::<G>(children, chance, random));
    }
}

impl SwapInRows {
    fn swap_all<G: Gene>(&self, children: &mut Batch, chance: Chance, random: &mut Random) {
        let (trials, stride) = (children.len() * self.rows.len(), children.stride::<G>());
        let genes = children.buffer_mut::<G>();
        chance.among_in_batches(trials, random, |successes, random| {
            swap_each(&self.rows, successes, genes, stride, random);
        });
    }
}

/// Apart from its caller, it keeps the generator's state in registers.
#[inline(never)]
fn swap_each<G: Gene>(
    rows: &[Range<usize>],
    trials: &[usize],
    genes: &mut [G],
    stride: usize,
    random: &mut Random,
) {
    for &trial in trials {
        let (child, row) = (trial / rows.len(), &rows[trial % rows.len()]);
        let (start, length) = (child * stride + row.start, row.end - row.start);
        let gene = random.below(length);
        genes.swap(start + gene, start + random.below_except(length, gene));
    }
}
