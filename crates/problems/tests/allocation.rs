//! Once its buffers have grown, a generation allocates nothing.

use archipel_core::evaluator::Budget;
use archipel_core::testing::{crossover, lone_deme, problem, selection};
use archipel_optimizers::Breeding;
use archipel_optimizers::ga::{Cutoff, GeneticAlgorithm, Replacement};
use archipel_optimizers::testing::{breeding, standard};
use archipel_problems::KINDS;

#[test]
fn a_generation_allocates_nothing() {
    for (text, recombination) in [
        ("onemax size=1000", "two_point"),
        ("queens size=100", "pmx"),
        ("queens size=300 fitness=conflicts", "edge"),
        ("rastrigin size=10", "blend"),
        ("futoshiki puzzles=4:0,0,0,2,0,4,0,0,1,0,0,0,4,0,0L,0,", "cycle"),
    ] {
        let problem = problem(KINDS, text);
        let unusual = GeneticAlgorithm {
            breeding: Breeding {
                selection: selection("roulette", &*problem).unwrap(),
                crossover: Some(crossover(recombination, &*problem).unwrap()),
                ..breeding(&*problem)
            },
            replacement: Replacement::Plus(20),
            cutoff: Cutoff::Worst,
            ..standard(&*problem, 50)
        };
        for algorithm in [GeneticAlgorithm { elites: 10, ..standard(&*problem, 50) }, unusual] {
            let mut deme = lone_deme(&algorithm, 50, &*problem, 1, Budget::default());
            let mut evolve = || (0..100).for_each(|_| assert!(deme.generation().is_ok()));
            evolve();
            assert_eq!(allocation_counter::measure(evolve).count_total, 0, "{text}");
        }
    }
}
