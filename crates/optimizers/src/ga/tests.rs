//! What a generation promises: sizes, budgets, elites, true costs and checkpoints.

use std::collections::HashSet;

use archipel_core::deme::{Arrivals, Deme};
use archipel_core::evaluator::Budget;
use archipel_core::genome::Shape;
use archipel_core::operators::shake;
use archipel_core::testing::{Formula, assert_valid, local_search, lone_deme, selection, shapes};
use archipel_core::{Admission, Error, Goal, Immigration, Population, Problem};

use super::{Adaptation, Cutoff, GeneticAlgorithm, Replacement, Scatter};
use crate::Breeding;
use crate::testing::{breeding, standard};

/// The standard GA, and the same with each optional part in turn.
fn variants(problem: &dyn Problem, size: usize) -> Vec<GeneticAlgorithm> {
    let (plain, shape) = (|| standard(problem, size), problem.describe().shape);
    let uncrossed = Breeding { crossover: None, ..breeding(problem) };
    let mut all = vec![
        plain(),
        GeneticAlgorithm { cutoff: Cutoff::Worst, breeding: uncrossed, ..plain() },
        GeneticAlgorithm { scatter: Scatter::Disaster(0.15), ..plain() },
        GeneticAlgorithm { scatter: Scatter::Shake(shake(&shape, 0.15)), unique: true, ..plain() },
        GeneticAlgorithm { restart_after: Some(3), ..plain() },
        GeneticAlgorithm { adaptation: Adaptation::Success { from: 0.3 }, ..plain() },
        GeneticAlgorithm { adaptation: Adaptation::Linear { from: 0.5, to: 0.1 }, ..plain() },
        GeneticAlgorithm {
            replacement: Replacement::Crowding(size),
            cutoff: Cutoff::Worst,
            ..plain()
        },
    ];
    for replacement in policies(size) {
        all.extend([false, true].map(|unique| GeneticAlgorithm { replacement, unique, ..plain() }));
    }
    for name in ["hill_climb kicks=2", "min_conflicts", "tabu", "weighting"] {
        let search = local_search(&format!("{name} steps=3 samples=4"), problem).unwrap();
        all.push(GeneticAlgorithm {
            local_search: Some(search),
            local_search_share: 0.5,
            ..plain()
        });
    }
    match local_search("sampled_swap steps=3 samples=4", problem) {
        Ok(search) => all.push(GeneticAlgorithm { local_search: Some(search), ..plain() }),
        Err(_) => assert!(!["a permutation", "permuted rows", "integers"].contains(&shape.noun())),
    }
    all
}

fn policies(size: usize) -> [Replacement; 4] {
    use Replacement::{Crowding, Generational, Plus, Worst};
    [Generational, Worst(1), Plus(size + 2), Crowding(size)]
}

fn members(deme: &Deme<'_>) -> Vec<(Vec<f64>, f64)> {
    deme.members().iter().map(|member| (member.genome.numbers(), member.cost)).collect()
}

fn best_cost(deme: &Deme<'_>) -> f64 {
    deme.members().costs().iter().copied().fold(f64::INFINITY, f64::min)
}

fn distinct(deme: &Deme<'_>) -> usize {
    HashSet::<String>::from_iter(deme.members().iter().map(|own| format!("{:?}", own.genome))).len()
}

fn finish(mut deme: Deme<'_>) -> Deme<'_> {
    while deme.is_active() {
        deme.generation().unwrap();
    }
    deme
}

#[test]
fn every_size_spends_a_prime_budget_exactly_and_keeps_true_costs() {
    for (shape, size) in shapes().into_iter().zip([1, 2, 3, 25, 101].into_iter().cycle()) {
        let (problem, referee) = (Formula::on(shape.clone()), Formula::on(shape));
        for algorithm in variants(&problem, size) {
            let (calls, mut spent, mut best) = (problem.calls(), 0, f64::INFINITY);
            let mut deme = lone_deme(&algorithm, size, &problem, 1, Budget::of(1009));
            while deme.is_active() {
                let tally = deme.generation().unwrap();
                spent += tally.evaluations;
                best = tally.improvements.last().map_or(best, |improvement| improvement.cost);
                assert_eq!(deme.members().len(), size);
            }
            assert_eq!((spent, problem.calls() - calls), (1009, 1009));
            assert_valid(deme.members().genomes());
            for (genes, cost) in members(&deme) {
                assert_eq!(referee.rescore(&genes), Ok(cost));
            }
            assert_eq!(referee.rescore(&deme.best().unwrap().numbers()), Ok(best));
        }
    }
}

#[test]
fn with_an_elite_the_best_never_worsens() {
    let problem = Formula::on(Shape::permutation(20));
    for algorithm in variants(&problem, 5).iter().filter(|all| all.restart_after.is_none()) {
        let (mut deme, mut best) =
            (lone_deme(algorithm, 5, &problem, 2, Budget::of(5000)), f64::MAX);
        while deme.is_active() {
            deme.generation().unwrap();
            let earlier = std::mem::replace(&mut best, best_cost(&deme));
            assert!(best <= earlier);
        }
    }
}

#[test]
fn a_restored_snapshot_goes_on_as_if_undisturbed() {
    let problem = Formula::on(Shape::permutation(12));
    for algorithm in variants(&problem, 6) {
        let fresh = |seed| lone_deme(&algorithm, 6, &problem, seed, Budget::of(3000));
        let (mut steady, mut disturbed) = (fresh(3), fresh(3));
        while steady.is_active() {
            let [a, b] = [&mut steady, &mut disturbed]
                .map(|one| one.generation().unwrap().improvements.clone());
            assert_eq!((a, members(&steady)), (b, members(&disturbed)));
            assert_eq!(steady.is_active(), disturbed.is_active());
            if steady.is_active() {
                let snapshot = std::mem::replace(&mut disturbed, fresh(99)).snapshot();
                disturbed.restore(snapshot).unwrap();
            }
        }
    }
}

#[test]
fn a_run_ends_at_the_evaluation_that_reaches_the_target() {
    let problem = Formula::new(Shape::bits(4), Goal::Maximize, |genome| {
        genome.integers().sum::<u32>().into()
    });
    let algorithm = standard(&problem, 1000);
    let mut deme =
        lone_deme(&algorithm, 1000, &problem, 4, Budget { target: Some(4.0), ..Budget::of(9999) });
    let tally = deme.generation().unwrap().clone();
    let hit = members(&deme).iter().position(|(_, cost)| *cost == -4.0).unwrap() as u64;
    assert_eq!(
        (tally.evaluations, tally.improvements.last().unwrap().evaluation),
        (hit + 1, hit + 1)
    );
    assert!(!deme.is_active());
}

#[test]
fn a_fitness_that_is_no_number_is_an_error_that_names_the_genome() {
    let problem =
        Formula::new(Shape::bits(2), Goal::Minimize, |genome| match genome.numbers()[..] {
            [1.0, 0.0] => f64::NAN,
            _ => 1.0,
        });
    let algorithm = standard(&problem, 50);
    let error = lone_deme(&algorithm, 50, &problem, 5, Budget::of(99)).generation().unwrap_err();
    assert_eq!(error.to_string(), "a fitness must be finite, but is NaN for [1, 0]");
}

#[test]
fn a_cutoff_that_nothing_passes_spends_the_budget_or_gives_up() {
    let problem = Formula::new(Shape::bits(8), Goal::Minimize, |_| 1.0);
    let algorithm = GeneticAlgorithm { cutoff: Cutoff::Fitness(0.0), ..standard(&problem, 15) };
    let second_generation = |budget| {
        let mut deme = lone_deme(&algorithm, 15, &problem, 6, budget);
        deme.generation().unwrap();
        deme.generation().map(|tally| tally.evaluations)
    };
    assert_eq!(second_generation(Budget::of(1009)), Ok(1009 - 15));
    assert!(second_generation(Budget::default()).unwrap_err().to_string().contains("million"));
}

#[test]
fn restarts_and_shakes_come_when_due_and_are_charged() {
    let problem = Formula::new(Shape::bits(8), Goal::Minimize, |_| 1.0);
    let charges = |algorithm: GeneticAlgorithm| {
        let mut deme = lone_deme(&algorithm, 10, &problem, 7, Budget::default());
        [(); 7].map(|()| deme.generation().unwrap().evaluations)
    };
    let plain = || standard(&problem, 10);
    assert_eq!(
        charges(GeneticAlgorithm { restart_after: Some(2), ..plain() }),
        [10, 9, 9, 10, 9, 9, 10]
    );
    let shake = Scatter::Shake(shake(&Shape::bits(8), 0.15));
    assert_eq!(charges(GeneticAlgorithm { scatter: shake, ..plain() }), [10, 9, 9, 9, 9, 18, 18]);
}

#[test]
fn under_plus_a_child_wins_a_tie() {
    let problem = Formula::new(Shape::permutation(9), Goal::Minimize, |_| 1.0);
    let algorithm = GeneticAlgorithm { replacement: Replacement::Plus(1), ..standard(&problem, 1) };
    let mut deme = lone_deme(&algorithm, 1, &problem, 8, Budget::default());
    let [before, after] = [(); 2].map(|()| {
        deme.generation().unwrap();
        members(&deme)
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
            let local_search = Some(local_search(name, &problem).unwrap());
            let algorithm = GeneticAlgorithm {
                local_search,
                breeding: Breeding { mutation: None, ..breeding(&problem) },
                ..standard(&problem, 1)
            };
            let budget = Budget { target: Some(optimum), ..Budget::of(100_000) };
            let mut deme = lone_deme(&algorithm, 1, &problem, 9, budget);
            while deme.is_active() {
                deme.generation().unwrap();
            }
            assert_eq!(best_cost(&deme), optimum, "{name} on {shape:?}");
        }
    }
}

#[test]
fn under_unique_no_two_members_are_alike_unless_too_few_genomes_exist() {
    for (length, expected) in [(9, 30), (3, 8)] {
        let problem = Formula::on(Shape::bits(length));
        for replacement in policies(30) {
            let of = |unique| {
                let algorithm = GeneticAlgorithm { replacement, unique, ..standard(&problem, 30) };
                distinct(&finish(lone_deme(&algorithm, 30, &problem, 1, Budget::of(9000))))
            };
            assert_eq!(of(true), expected, "{replacement:?}");
            assert!(of(false) < expected, "{replacement:?}");
        }
    }
}

/// Gives the arrivals the places from this one on.
struct InTurn(usize);

impl Immigration for InTurn {
    fn places(&self, admission: &mut Admission<'_, '_>) -> Result<Vec<Option<usize>>, Error> {
        let places = (self.0..).map(|place| Some(place % admission.members().len()));
        Ok(places.take(admission.arrivals().len()).collect())
    }
}

#[test]
fn comma_keeps_the_best_children_and_no_parent() {
    let problem = Formula::on(Shape::reals(3, 0.0..=1.0));
    let mutation = archipel_core::testing::mutation("gaussian rate=1", &problem).ok();
    let breeding = Breeding { mutation, ..breeding(&problem) };
    let algorithm =
        GeneticAlgorithm { replacement: Replacement::Comma(35), breeding, ..standard(&problem, 5) };
    let mut deme = lone_deme(&algorithm, 5, &problem, 1, Budget::default());
    deme.generation().unwrap();
    let parents = members(&deme);
    let tally = deme.generation().unwrap().clone();
    assert_eq!(
        (tally.evaluations, tally.improvements.last().unwrap().cost),
        (35, best_cost(&deme))
    );
    assert!(members(&deme).iter().all(|own| !parents.contains(own)) && parents.len() == 5);
}

#[test]
fn under_unique_no_child_repeats_a_member_or_a_migrant_in_any_generation() {
    let problem = Formula::on(Shape::bits(6));
    for replacement in policies(12) {
        let algorithm = GeneticAlgorithm { replacement, unique: true, ..standard(&problem, 12) };
        let mut deme = lone_deme(&algorithm, 12, &problem, 1, Budget::of(100_000));
        let mut neighbour = lone_deme(&algorithm, 12, &problem, 2, Budget::of(100_000));
        for generation in 0..1000 {
            let mut migrants = Population::new(problem.describe().shape);
            neighbour.members().iter().take(2).for_each(|member| migrants.push(member));
            let (mut arrivals, policy) = (Arrivals::new(migrants), InTurn(generation));
            deme.generation_after((generation > 0).then_some((&mut arrivals, &policy))).unwrap();
            neighbour.generation().unwrap();
            assert!(generation < 50 || distinct(&deme) == 12, "{replacement:?}, {generation}");
        }
    }
}

#[test]
fn unique_plus_ends_with_exactly_the_best_distinct_genomes() {
    let as_number = |genome: archipel_core::genome::Genome<'_>| {
        f64::from(genome.integers().fold(0, |number, bit| 2 * number + bit))
    };
    let problem = Formula::new(Shape::bits(10), Goal::Minimize, as_number);
    let plain = standard(&problem, 16);
    let algorithm = GeneticAlgorithm { replacement: Replacement::Plus(16), unique: true, ..plain };
    let deme = finish(lone_deme(&algorithm, 16, &problem, 1, Budget::of(5000)));
    let mut costs = deme.members().costs().to_vec();
    costs.sort_by(f64::total_cmp);
    assert_eq!(costs, Vec::from_iter((0..16).map(f64::from)));
}

/// Mahfoud's result: deterministic crowding holds several peaks where plain elitism drifts to one.
#[test]
fn crowding_keeps_both_of_two_unequal_peaks() {
    let problem = Formula::new(Shape::reals(1, -2.0..=2.0), Goal::Minimize, |genome| {
        let x = genome.reals()[0];
        (x * x - 1.0).powi(2) + 0.1 * x
    });
    let on_the_worse_peak = |replacement| {
        let breeding =
            Breeding { selection: selection("uniform", &problem).unwrap(), ..breeding(&problem) };
        let algorithm = GeneticAlgorithm { replacement, breeding, ..standard(&problem, 60) };
        let deme = finish(lone_deme(&algorithm, 60, &problem, 1, Budget::of(3000)));
        members(&deme).iter().filter(|(genes, _)| (genes[0] - 1.0).abs() < 0.1).count()
    };
    assert!((15..45).contains(&on_the_worse_peak(Replacement::Crowding(60))));
    assert_eq!(on_the_worse_peak(Replacement::Plus(60)), 0);
}

#[test]
fn the_mutation_follows_the_adapted_rate() {
    // One member, which each child replaces, so the genes that change are the mutation's work.
    let problem = Formula::on(Shape::bits(20_000));
    let algorithm = GeneticAlgorithm {
        breeding: Breeding { crossover: None, ..breeding(&problem) },
        adaptation: Adaptation::Linear { from: 0.5, to: 0.0 },
        ..standard(&problem, 1)
    };
    let mut deme = lone_deme(&algorithm, 1, &problem, 1, Budget::of(5));
    deme.generation().unwrap();
    for expected in [0.4, 0.3, 0.2, 0.1] {
        let before = members(&deme).remove(0).0;
        deme.generation().unwrap();
        let changed = members(&deme)[0].0.iter().zip(before).filter(|(a, b)| *a != b).count();
        assert!((deme.metrics()[0] - expected).abs() < 1e-12);
        assert!((changed as f64 / 20_000.0 - expected).abs() < 0.015);
    }
}
