//! The discrete workloads on `genetic_algorithm`, with gene hashing off, which is faster.
//!
//! Its tournament chooses survivors rather than parents. So all members breed, and half of the
//! members and children together survive.

use genetic_algorithm::strategy::evolve::prelude::*;

use crate::fitness::{self, Sudoku, QUEENS};
use crate::order::Order;
use crate::{CROSSOVER_RATE, ELITES, MEMBERS, TOURNAMENT};

#[derive(Debug, Clone)]
struct Zeros;
#[derive(Debug, Clone)]
struct Queens;

macro_rules! minimise {
    ($problem:ty, $genotype:ty, $cost:expr) => {
        impl Fitness for $problem {
            type Genotype = $genotype;

            fn calculate_for_chromosome(
                &mut self,
                member: &FitnessChromosome<Self>,
                _: &Self::Genotype,
            ) -> Option<FitnessValue> {
                Some($cost(&*self, &member.genes[..]))
            }
        }
    };
}
minimise!(Zeros, BinaryGenotype, |_, bits| -fitness::ones(bits));
minimise!(Queens, UniqueGenotype<u8>, |_, columns| fitness::surplus_queens(columns));
minimise!(Sudoku, ListGenotype<u8>, Sudoku::surplus_digits);

macro_rules! evolve {
    ($problem:expr, $genotype:expr, $crossover:expr, $generations:expr) => {{
        let elite_share = ELITES as f32 / (2 * MEMBERS) as f32;
        let builder = Evolve::builder()
            .with_rng_seed_from_u64(1)
            .with_genotype($genotype.with_genes_hashing(false).build().unwrap())
            .with_target_population_size(MEMBERS)
            .with_max_generations($generations)
            .with_fitness($problem)
            .with_fitness_ordering(FitnessOrdering::Minimize)
            .with_select(SelectTournament::new(0.5, elite_share, TOURNAMENT))
            .with_crossover($crossover)
            .with_mutate(MutateSingleGene::new(1.0));
        builder.call().unwrap();
    }};
}

pub fn one_max(generations: usize) {
    let bits = BinaryGenotype::builder().with_genes_size(1024);
    evolve!(Zeros, bits, CrossoverUniform::new(1.0, CROSSOVER_RATE), generations);
}

pub fn queens(generations: usize) {
    let columns = UniqueGenotype::builder().with_allele_list((0..QUEENS as u8).collect());
    evolve!(Queens, columns, Order, generations);
}

pub fn sudoku(generations: usize) {
    let puzzle = Sudoku::shipped();
    let digits = ListGenotype::builder().with_allele_list((1..=9).collect());
    let cells = digits.with_genes_size(puzzle.free.len());
    evolve!(puzzle, cells, CrossoverUniform::new(1.0, CROSSOVER_RATE), generations);
}
