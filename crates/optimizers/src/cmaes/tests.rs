use archipel_core::deme::Deme;
use archipel_core::evaluator::{Budget, Sharing};
use archipel_core::genome::Batch;
use archipel_core::testing::lone_deme;

use super::*;
use crate::tests::{
    Function, build, ellipsoid, finish, median_evaluations, rastrigin, rosenbrock, sphere,
};

fn state_of(deme: &Deme<'_>) -> State {
    state::restore(&deme.snapshot().search).unwrap()
}

/// The figures are the medians of pycma 4.6 with λ = 10, in 10 genes to 1e-8.
#[test]
fn needs_at_most_a_quarter_more_evaluations_than_pycma() {
    for (problem, pycma) in [
        (Function::of(10, sphere), 1610.0),
        (Function::new(Shape::reals(10, -2.048..=2.048), rosenbrock), 5390.0),
        (Function::new(Shape::reals(10, -5.0..=5.0), ellipsoid), 5220.0),
    ] {
        let evaluations = median_evaluations("cmaes", 10, &problem, 1e-8, 30_000);
        assert!(evaluations < 1.25 * pycma, "{evaluations} against {pycma}");
    }
}

#[test]
fn restarts_solve_rastrigin_and_a_single_search_does_not() {
    let evaluations =
        |text| median_evaluations(text, 10, &Function::of(10, rastrigin), 1e-8, 120_000);
    assert!(evaluations("cmaes").is_finite() && evaluations("cmaes restarts=none").is_infinite());
}

#[test]
fn the_parameters_are_those_of_pycma() {
    let Parameters { weights, rank_one_rate, rank_mu_rate, .. } = Parameters::new(10, 10, false);
    let ours = [weights[0], weights[4], weights[5], weights[9], rank_one_rate, rank_mu_rate];
    let pycma = [0.45627265, 0.02550959, -0.08001261, -0.54974992, 0.01528382, 0.02355178];
    for (ours, pycma) in ours.into_iter().zip(pycma) {
        assert!((ours / pycma - 1.0).abs() < 1e-6, "{ours} against {pycma}");
    }
}

#[test]
fn restarts_double_the_samples_up_to_the_cap_and_the_island_keeps_its_size() {
    let flat = Function::of(2, |_| 1.0);
    let optimizer = build("cmaes", &flat, 600).unwrap();
    let mut deme = lone_deme(&*optimizer, 600, &flat, 1, Budget::default());
    let mut samples: Vec<u64> = (0..60).map(|_| deme.generation().unwrap().evaluations).collect();
    samples.dedup();
    assert_eq!((samples, deme.members().len()), (vec![600, 1200, 2400, 4096], 600));
}

#[test]
fn starts_from_the_best_of_the_given_members() {
    let problem = Function::of(10, rastrigin);
    let optimizer = build("cmaes sigma=0.01 restarts=none", &problem, 10).unwrap();
    let initial = Batch::from_numbers(problem.describe().shape, &[&[3.0; 10], &[0.1; 10]]).unwrap();
    let (budget, sharing) = (Budget::of(2000), Sharing::alone(1));
    let mut deme = Deme::new(&*optimizer, 10, Some(&initial), &problem, budget, sharing);
    assert!(finish(&mut deme).1 < 1e-8);
}

#[test]
fn the_first_samples_lie_on_both_sides_of_the_start() {
    let problem = Function::of(3, |x| x[0]);
    let initial = Batch::from_numbers(problem.describe().shape, &[&[0.0; 3]]).unwrap();
    let optimizer = build("cmaes sigma=0.01", &problem, 6).unwrap();
    for seed in 0..20 {
        let (budget, sharing) = (Budget::of(12), Sharing::alone(seed));
        let mut deme = Deme::new(&*optimizer, 6, Some(&initial), &problem, budget, sharing);
        finish(&mut deme);
        assert_eq!(deme.members().costs().iter().filter(|&&cost| cost < 0.0).count(), 3);
    }
}

#[test]
fn refines_a_given_start_though_random_members_are_better() {
    let pit =
        |x: &[f64]| sphere(x).min(1000.0 * x.iter().map(|x| (x - 4.5).powi(2)).sum::<f64>() - 10.0);
    let problem = Function::of(3, pit);
    let initial = Batch::from_numbers(problem.describe().shape, &[&[4.35; 3]]).unwrap();
    for text in ["cmaes sigma=0.002 restarts=none", "cmaes sigma=0.002"] {
        let optimizer = build(text, &problem, 10).unwrap();
        let (budget, sharing) = (Budget::of(900), Sharing::alone(1));
        let mut deme = Deme::new(&*optimizer, 10, Some(&initial), &problem, budget, sharing);
        deme.generation().unwrap();
        assert!(deme.members().fittest().unwrap().cost < deme.members().costs()[0]);
        assert!(finish(&mut deme).1 < -9.99, "{text}");
    }
}

#[test]
fn bipop_spends_alike_on_large_searches_and_small_ones() {
    let (mut restarts, mut random) = (Restarts::new(10), Random::new(1));
    let (mut large, mut small) = (Vec::new(), 0);
    while large.len() < 7 {
        match restarts.next(Strategy::Bipop, 10, &mut random) {
            (samples, 1.0) => {
                assert!((0..=samples / 4).contains(&(small - large.iter().sum::<usize>())));
                large.push(samples);
                restarts.charge(samples);
            }
            (samples, narrowing) => {
                assert!((10..=large[large.len() - 1] / 2).contains(&samples));
                assert!((0.01..1.0).contains(&narrowing));
                small += samples;
                restarts.charge(samples);
            }
        }
    }
    assert_eq!(large, [20, 40, 80, 160, 320, 640, 1280]);
}

#[test]
fn scales_alone_are_learnt_faster_but_do_not_turn_with_a_valley() {
    let upright = |x: &[f64]| x.iter().zip(0..).map(|(x, gene)| 2f64.powi(gene) * x * x).sum();
    let evaluations = |text, problem| median_evaluations(text, 12, problem, 1e-8, 9000);
    let (upright, turned) = (Function::of(20, upright), Function::of(10, ellipsoid));
    assert!(evaluations("cmaes full_up_to=0", &upright) < 6000.0);
    assert!(evaluations("cmaes", &upright).is_infinite());
    assert!(evaluations("cmaes full_up_to=0", &turned).is_infinite());
}

#[test]
fn a_far_better_migrant_pulls_the_mean_by_a_clipped_step() {
    let problem = Function::of(10, sphere);
    let optimizer = build("cmaes sigma=1e-6", &problem, 10).unwrap();
    let mut deme = lone_deme(&*optimizer, 10, &problem, 1, Budget::default());
    deme.generation().unwrap();
    let before = state_of(&deme).distribution;
    let members = deme.members_and_context().0;
    (0..10).for_each(|gene| members.genomes_mut().get_mut(3).set_real(gene, 0.0));
    members.set_cost(3, 0.0);
    deme.migrated(&[3]);
    assert_eq!(deme.generation().unwrap().evaluations, 10);

    let after = state_of(&deme).distribution;
    let gained = (sphere(&before.mean).sqrt() - sphere(&after.mean).sqrt()) / before.deviations[0];
    // The first weight times the longest step is 2.2, and the samples add a little.
    assert!((2.0..3.5).contains(&gained), "{gained}");
    assert_eq!(deme.members().costs()[0], 0.0);
}

#[test]
fn better_migrants_do_not_put_off_a_restart() {
    let flat = Function::of(10, |_| 1.0);
    let optimizer = build("cmaes", &flat, 10).unwrap();
    let mut deme = lone_deme(&*optimizer, 10, &flat, 1, Budget::default());
    for generation in 0..=40 {
        assert_eq!(deme.generation().unwrap().evaluations, 10);
        deme.members_and_context().0.set_cost(0, -f64::from(generation));
        deme.migrated(&[0]);
    }
    assert_eq!(deme.generation().unwrap().evaluations, 20);
}

#[test]
fn a_search_that_goes_on_long_after_it_has_converged_stays_there() {
    let problem = Function::of(6, ellipsoid);
    let optimizer = build("cmaes restarts=none", &problem, 9).unwrap();
    let mut deme = lone_deme(&*optimizer, 9, &problem, 1, Budget::of(500_000));
    finish(&mut deme);
    assert!(
        deme.members().costs().iter().all(|&cost| cost < 1e-20),
        "{:?}",
        deme.members().costs()
    );
}
