//! Who leaves, and whose place an arrival takes.

use archipel_core::genome::{Batch, Shape};
use archipel_core::operators::Context;
use archipel_core::testing::{Formula, assert_frequencies};
use archipel_core::{Evaluator, Population, Random};
use archipel_optimizers::ga::GeneticAlgorithm;
use archipel_optimizers::testing::standard;

use super::ring;
use crate::migration::MigrationPolicy;
use crate::{Emigrants, Migration, Replace};

fn problem() -> Formula {
    Formula::on(Shape::integers(1, 0..=99))
}

/// A population whose every genome is its own cost, so that a mix-up shows.
fn population(costs: &[f64]) -> Population {
    let (problem, shape) = (problem(), Shape::integers(1, 0..=99));
    let mut population = Population::new(shape.clone());
    let genomes: Vec<&[f64]> = costs.chunks(1).collect();
    *population.genomes_mut() = Batch::from_numbers(shape, &genomes).unwrap();
    Evaluator::new(&problem, 99).evaluate(&mut population, &mut Context::new(&problem, 1)).unwrap();
    population
}

fn costs(population: &Population) -> Vec<f64> {
    assert!(population.iter().all(|member| member.genome.numbers() == [member.cost]));
    population.costs().to_vec()
}

#[test]
fn each_policy_sends_and_replaces_whom_it_says() {
    let (mut policy, mut random) = (MigrationPolicy::default(), Random::new(1));
    let residents = population(&[5.0, 9.0, 1.0, 7.0]);
    let mut migrants = population(&[]);
    policy.select(&Migration { count: 2, ..ring(1) }, &residents, &mut migrants, &mut random);
    assert_eq!(costs(&migrants), [1.0, 5.0]);

    let mut sent = [0; 4];
    for _ in 0..4000 {
        let migration = Migration { count: 2, send: Emigrants::Random, ..ring(1) };
        policy.select(&migration, &residents, &mut migrants, &mut random);
        assert_ne!(migrants.get(0).cost, migrants.get(1).cost);
        sent[costs(&residents).iter().position(|&cost| cost == migrants.get(1).cost).unwrap()] += 1;
    }
    assert_frequencies(&sent, &[1.0; 4]);

    let mut admit = |replace, arrivals: &[f64]| {
        let mut members = residents.clone();
        policy.admit(
            replace,
            &standard(&problem(), 4),
            &mut members,
            &mut population(arrivals),
            &mut random,
        );
        (costs(&members), policy.accepted.clone())
    };
    assert_eq!(admit(Replace::Worst, &[20.0, 2.0]), (vec![5.0, 2.0, 1.0, 20.0], vec![true; 2]));
    assert_eq!(
        admit(Replace::IfBetter, &[7.0, 2.0]),
        (vec![5.0, 2.0, 1.0, 7.0], vec![false, true])
    );
    assert_eq!(admit(Replace::IfBetter, &[0.0; 6]).0, [0.0; 4]);
    let mut replaced = [0; 4];
    for _ in 0..3000 {
        replaced
            [admit(Replace::Random, &[20.0]).0.iter().position(|&cost| cost == 20.0).unwrap()] += 1;
    }
    assert_frequencies(&replaced, &[1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_unique_island_turns_away_what_it_has_and_what_comes_twice() {
    let unique = GeneticAlgorithm { unique: true, ..standard(&problem(), 4) };
    let (mut policy, mut members) = (MigrationPolicy::default(), population(&[5.0, 9.0, 1.0, 7.0]));
    let mut arrivals = population(&[1.0, 2.0, 2.0]);
    policy.admit(Replace::Worst, &unique, &mut members, &mut arrivals, &mut Random::new(1));
    assert_eq!(costs(&members), [5.0, 2.0, 1.0, 7.0]);
    assert_eq!((policy.accepted, policy.places), (vec![false, true, false], vec![1]));
}
