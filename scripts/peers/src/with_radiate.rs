//! Rastrigin on `radiate`, which has SBX and polynomial mutation.

use radiate::prelude::*;

use crate::{fitness, CROSSOVER_RATE, ELITES, MEMBERS, TOURNAMENT};

const GENES: usize = 32;

pub fn rastrigin(generations: usize) {
    // Its rate is for each member, and a crossing changes two.
    let crossover = SimulatedBinaryCrossover::new(CROSSOVER_RATE / 2.0, 20.0);
    let mutation = PolynomialMutator::new(1.0 / GENES as f32, 20.0);
    let score = |member: &Genotype<FloatChromosome<f64>>| {
        fitness::rastrigin(member[0].iter().map(|gene| *gene.allele())) as f32
    };
    random_provider::seed(1);
    let engine = GeneticEngine::builder()
        .population_size(MEMBERS)
        .codec(FloatCodec::vector(GENES, -5.12..5.12).with_bounds(-5.12..5.12))
        .raw_fitness_fn(score)
        .minimizing()
        .survivor_selector(EliteSelector::new())
        .offspring_selector(TournamentSelector::new(TOURNAMENT))
        .offspring_fraction(1.0 - ELITES as f32 / MEMBERS as f32)
        .alter(alters![crossover, mutation])
        .max_age(usize::MAX)
        .build();
    engine.iter().until_generation(generations).run().unwrap();
}
