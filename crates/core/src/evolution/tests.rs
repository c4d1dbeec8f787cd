//! What a generation promises: sizes, budgets, elites, true costs and checkpoints.

use super::{Algorithm, Allowance, Cutoff, Population, Replacement};
use crate::genome::Shape;
use crate::testing::{Formula, assert_valid, local_search, scatter, shapes, standard};
use crate::{Goal, Problem};

fn budget(evaluations: u64) -> Allowance {
    Allowance { evaluations: Some(evaluations), ..Allowance::default() }
}

/// The standard GA, and the same with each optional part in turn.
fn variants(problem: &dyn Problem, size: usize) -> Vec<Algorithm> {
    let plain = || standard(problem, size);
    let mut all = vec![
        plain(),
        Algorithm { replacement: Replacement::Worst(1), ..plain() },
        Algorithm { replacement: Replacement::Plus(size + 2), ..plain() },
        Algorithm { cutoff: Cutoff::Worst, crossover: None, ..plain() },
        Algorithm { scatter: scatter("disaster", problem).unwrap(), ..plain() },
        Algorithm { scatter: scatter("shake", problem).unwrap(), ..plain() },
        Algorithm { restart_after: Some(3), ..plain() },
    ];
    for name in ["sampled_swap", "hill_climb kicks=2", "min_conflicts", "tabu", "weighting"] {
        let local_search = local_search(&format!("{name} steps=3 samples=4"), problem).ok();
        all.push(Algorithm { local_search, local_search_share: 0.5, ..plain() });
    }
    all
}

fn members(population: &Population<'_>) -> Vec<(Vec<f64>, f64)> {
    population.members().iter().map(|(genome, cost)| (genome.numbers(), cost)).collect()
}

#[test]
fn every_size_spends_a_prime_budget_exactly_and_keeps_true_costs() {
    for (shape, size) in shapes().into_iter().zip([1, 2, 3, 25, 101].into_iter().cycle()) {
        let (problem, referee) = (Formula::on(shape.clone()), Formula::on(shape));
        for algorithm in variants(&problem, size) {
            let (calls, mut spent, mut best) = (problem.calls(), 0, f64::INFINITY);
            let mut population = Population::new(&algorithm, &problem, 1, budget(1009));
            while population.is_active() {
                let tally = population.generation().unwrap();
                spent += tally.evaluations;
                best = tally.improvements.last().map_or(best, |improvement| improvement.cost);
                assert_eq!(population.members().len(), size);
            }
            assert_eq!((spent, problem.calls() - calls), (1009, 1009));
            assert_valid(&population.members().genomes);
            for (genes, cost) in members(&population) {
                assert_eq!(referee.rescore(&genes), Ok(cost));
            }
            assert_eq!(referee.rescore(&population.champion().unwrap().numbers()), Ok(best));
        }
    }
}

#[test]
fn with_an_elite_the_best_never_worsens() {
    let problem = Formula::on(Shape::permutation(20));
    for algorithm in variants(&problem, 5).iter().filter(|all| all.restart_after.is_none()) {
        let (mut population, mut best) =
            (Population::new(algorithm, &problem, 2, budget(5000)), f64::MAX);
        while population.is_active() {
            population.generation().unwrap();
            let earlier = std::mem::replace(&mut best, population.members().figures().best);
            assert!(best <= earlier);
        }
    }
}

#[test]
fn a_restored_snapshot_goes_on_as_if_undisturbed() {
    let problem = Formula::on(Shape::permutation(12));
    for algorithm in variants(&problem, 6) {
        let fresh = |seed| Population::new(&algorithm, &problem, seed, budget(3000));
        let (mut steady, mut disturbed) = (fresh(3), fresh(3));
        while steady.is_active() {
            let [a, b] = [&mut steady, &mut disturbed]
                .map(|one| one.generation().unwrap().improvements.clone());
            assert_eq!((a, members(&steady)), (b, members(&disturbed)));
            let snapshot = std::mem::replace(&mut disturbed, fresh(99)).snapshot();
            disturbed.restore(snapshot).unwrap();
        }
        assert!(!disturbed.is_active());
    }
}

#[test]
fn a_run_ends_at_the_evaluation_that_reaches_the_target() {
    let problem = Formula::new(Shape::bits(4), Goal::Maximize, |genome| {
        genome.integers().sum::<u32>().into()
    });
    let algorithm = standard(&problem, 1000);
    let mut population =
        Population::new(&algorithm, &problem, 4, Allowance { target: Some(4.0), ..budget(9999) });
    let tally = population.generation().unwrap().clone();
    let hit = members(&population).iter().position(|(_, cost)| *cost == -4.0).unwrap() as u64;
    assert_eq!(
        (tally.evaluations, tally.improvements.last().unwrap().evaluation),
        (hit + 1, hit + 1)
    );
    assert!(!population.is_active());
}

#[test]
fn a_fitness_that_is_no_number_is_an_error_that_names_the_genome() {
    let problem =
        Formula::new(Shape::bits(2), Goal::Minimize, |genome| match genome.numbers()[..] {
            [1.0, 0.0] => f64::NAN,
            _ => 1.0,
        });
    let algorithm = standard(&problem, 50);
    let error = Population::new(&algorithm, &problem, 5, budget(99)).generation().unwrap_err();
    assert_eq!(error.to_string(), "a fitness must be finite, but is NaN for [1, 0]");
}

#[test]
fn a_cutoff_that_nothing_passes_spends_the_budget_or_gives_up() {
    let problem = Formula::new(Shape::bits(8), Goal::Minimize, |_| 1.0);
    let algorithm = Algorithm { cutoff: Cutoff::Fitness(0.0), ..standard(&problem, 15) };
    let second_generation = |allowance| {
        let mut population = Population::new(&algorithm, &problem, 6, allowance);
        population.generation().unwrap();
        population.generation().map(|tally| tally.evaluations)
    };
    assert_eq!(second_generation(budget(1009)), Ok(1009 - 15));
    assert!(second_generation(Allowance::default()).unwrap_err().to_string().contains("million"));
}

#[test]
fn restarts_and_shakes_come_when_due_and_are_charged() {
    let problem = Formula::new(Shape::bits(8), Goal::Minimize, |_| 1.0);
    let charges = |algorithm: Algorithm| {
        let mut population = Population::new(&algorithm, &problem, 7, Allowance::default());
        [(); 7].map(|()| population.generation().unwrap().evaluations)
    };
    let plain = || standard(&problem, 10);
    assert_eq!(charges(Algorithm { restart_after: Some(2), ..plain() }), [10, 9, 9, 10, 9, 9, 10]);
    let shake = scatter("shake", &problem).unwrap();
    assert_eq!(charges(Algorithm { scatter: shake, ..plain() }), [10, 9, 9, 9, 9, 18, 18]);
}

#[test]
fn under_plus_a_child_wins_a_tie() {
    let problem = Formula::new(Shape::permutation(9), Goal::Minimize, |_| 1.0);
    let algorithm = Algorithm { replacement: Replacement::Plus(1), ..standard(&problem, 1) };
    let mut population = Population::new(&algorithm, &problem, 8, Allowance::default());
    let [before, after] = [(); 2].map(|()| {
        population.generation().unwrap();
        members(&population)
    });
    assert_ne!(before, after);
}

#[test]
fn every_local_search_improves_a_problem_without_moves() {
    for shape in [
        Shape::bits(30),
        Shape::integers(9, 0..=5),
        Shape::permutation(9),
        Shape::reals(3, 0.0..=1.0),
    ] {
        let problem = Formula::on(shape.clone());
        let optimum = if shape == Shape::permutation(9) { 120.0 } else { 0.0 };
        for name in ["hill_climb", "min_conflicts", "tabu", "weighting"] {
            let local_search = local_search(name, &problem).ok();
            let algorithm = Algorithm { local_search, mutation: None, ..standard(&problem, 1) };
            let allowance = Allowance { target: Some(optimum), ..budget(100_000) };
            let mut population = Population::new(&algorithm, &problem, 9, allowance);
            while population.is_active() {
                population.generation().unwrap();
            }
            assert_eq!(population.members().figures().best, optimum, "{name} on {shape:?}");
        }
    }
}

#[test]
fn the_mean_of_huge_penalties_does_not_overflow() {
    let problem =
        Formula::new(Shape::bits(1), Goal::Minimize, |genome| 1e308 * f64::from(genome.integer(0)));
    let algorithm = standard(&problem, 64);
    let mut population = Population::new(&algorithm, &problem, 1, Allowance::default());
    population.generation().unwrap();
    let penalised = members(&population).iter().filter(|(_, cost)| *cost > 0.0).count() as f64;
    assert!((population.members().figures().mean() / 1e308 - penalised / 64.0).abs() < 1e-12);
}

#[test]
fn every_move_works_on_every_genome_and_is_undone() {
    use crate::search::Move;
    let (start, relocation) = (
        [1.0, 1.0, 0.0, 1.0, 0.0, 0.0],
        Move::Relocate { from: 3, length: 2, to: 1, reversed: true },
    );
    for shape in [Shape::bits(6), Shape::integers(6, 0..=1), Shape::reals(6, 0.0..=1.0)] {
        for (change, moved) in [
            (Move::Reverse(1, 4), [1.0, 0.0, 1.0, 0.0, 1.0, 0.0]),
            (relocation, [1.0, 0.0, 1.0, 1.0, 0.0, 0.0]),
        ] {
            let mut batch = crate::genome::Batch::from_numbers(shape.clone(), &[&start]).unwrap();
            let undo = change.make(&mut batch.get_mut(0));
            assert_eq!(batch.get(0).numbers(), moved);
            undo.make(&mut batch.get_mut(0));
            assert_eq!(batch.get(0).numbers(), start);
        }
    }
}
