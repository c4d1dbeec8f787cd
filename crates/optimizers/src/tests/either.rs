//! Bounds, types, constraints, failures, budgets and checkpoints, under each optimizer in turn.

use archipel_core::evaluator::Budget;
use archipel_core::genome::{Shape, Variable};
use archipel_core::testing::lone_deme;

use super::*;

/// Optimizers that find the optimum of an easy function, each with the size of its island.
const RELIABLE: [(&str, usize); 3] =
    [("de", 40), ("de strategy=current_to_pbest1 adapt", 40), ("cmaes", 8)];

const ALL: [&str; 9] = [
    "quasi_newton",
    "coordinate",
    "cmaes restarts=bipop hasty=2 full_up_to=0",
    "de",
    "de strategy=best1 f=2 cr=0",
    "de strategy=current_to_pbest1 adapt",
    "cmaes",
    "cmaes restarts=none",
    "cmaes restarts=none sigma=1",
];

#[track_caller]
fn assert_each_reaches(problem: &Function, target: f64) {
    for (text, size) in RELIABLE {
        assert!(median_evaluations(text, size, problem, target, 40_000).is_finite(), "{text}");
    }
}

fn ordered_variables() -> Shape {
    let variables = vec![
        Variable::real("radius", 10.0..=200.0),
        Variable::real("rate", 1e-30..=1e30).logarithmic(),
        Variable::integer("teeth", -3..=96),
        Variable::integer("layers", 1..=100_000).logarithmic(),
        Variable::choice("cooled", &["no", "yes"]),
        Variable::choice("fixed", &["only"]),
        Variable::real("given", 2.5..=2.5),
    ];
    Shape::variables(variables).unwrap()
}

#[test]
fn finds_an_optimum_on_the_bounds() {
    let corner = |x: &[f64]| (x[0] + 5.12) + (5.12 - x[1]) + (x[2] + 5.12) + sphere(&x[3..]);
    assert_each_reaches(&Function::of(5, corner), 1e-10);
}

#[test]
fn finds_the_optimum_of_one_gene_and_a_small_one_between_wide_bounds() {
    assert_each_reaches(&Function::of(1, |x| (x[0] - 1.0).abs()), 1e-10);
    let wide = Shape::reals(2, -1e15..=1e15);
    assert_each_reaches(&Function::new(wide, |x| (x[0] - 1.234).abs() + x[1].abs()), 1e-10);
}

#[test]
fn finds_the_optimum_of_each_type_and_scale() {
    let distance = |x: &[f64]| {
        let rate = libm::log(x[1] / 3e-20);
        sphere(&[x[0] - 42.5, rate, x[2] - 96.0, libm::log(x[3] / 37.0), x[4] - 1.0])
    };
    assert_each_reaches(&Function::new(ordered_variables(), distance), 1e-10);
}

#[test]
fn whole_numbers_do_not_stall() {
    // The last genes count for so little that they are settled long before they matter.
    let weighted = |x: &[f64]| {
        x.iter()
            .zip(0..)
            .map(|(x, gene)| (x - f64::from(3 + 4 * gene)).abs() / 4f64.powi(gene))
            .sum()
    };
    let problem = Function::new(Shape::integers(12, 3..=47), weighted);
    for (text, size) in [("de", 8), ("de strategy=best1", 8), ("cmaes restarts=none", 8)] {
        assert!(median_evaluations(text, size, &problem, 0.0, 30_000).is_finite(), "{text}");
    }
}

#[test]
fn finds_an_optimum_on_a_constraint_that_few_genomes_meet() {
    let problem =
        Function::of(4, sphere).subject_to(|x| (4.0 - x[0]).max(0.0) + (4.0 - x[1]).max(0.0));
    assert_each_reaches(&problem, 32.0 + 1e-6);
}

#[test]
fn finds_an_optimum_beside_failures() {
    let mostly_failing = |x: &[f64]| if x[0] < 3.0 || x[1] < 0.0 { f64::NAN } else { sphere(x) };
    assert_each_reaches(&Function::of(4, mostly_failing), 9.0 + 1e-6);
    let flaky = |x: &[f64]| {
        if archipel_core::derive_seed(sphere(x).to_bits(), 0) % 5 < 3 {
            f64::NAN
        } else {
            sphere(x)
        }
    };
    assert_each_reaches(&Function::of(4, flaky), 1e-8);
}

#[test]
fn long_runs_keep_the_budget_and_the_bounds() {
    let huge = Shape::reals(3, -8e307..=8e307);
    let problems = [
        Function::of(1, sphere),
        Function::of(5, sphere),
        Function::of(3, |_| 1.0),
        Function::of(3, |x| x[0]),
        Function::of(4, |x| (x[0] + x[1] - x[2]).abs()),
        Function::of(3, |x| archipel_core::derive_seed(x[0].to_bits(), 0) as f64),
        Function::of(3, |x| if x[0].abs() < 1.0 { f64::NAN } else { sphere(x) }),
        Function::new(huge, |x| -x[0].abs()),
        Function::new(Shape::reals(2, 0.0..=1e-310), |x| x[0]),
        Function::new(Shape::integers(2, 7..=7), sphere),
        Function::new(Shape::variables(vec![Variable::real("fixed", 7.0..=7.0)]).unwrap(), sphere),
        Function::of(3, sphere).subject_to(|x| 1.0 + x[0].abs()),
        Function::new(ordered_variables(), |x| x.iter().sum()),
    ];
    for (problem, text) in problems.iter().flat_map(|problem| ALL.map(|text| (problem, text))) {
        let Ok(optimizer) = build(text, problem, 5) else {
            assert_eq!((text, problem.describe().shape.noun()), ("quasi_newton", "integers"));
            continue;
        };
        let mut deme = lone_deme(&*optimizer, 5, problem, 1, Budget::of(30_003));
        assert_eq!(finish(&mut deme).0, 30_003, "{text}");
        assert_eq!(deme.members().len(), 5);
    }
}

#[test]
fn resumes_bit_for_bit_after_any_generation() {
    let problems =
        [Function::of(3, rastrigin), Function::new(ordered_variables(), |x| x[0] * x[2])];
    for (problem, text) in problems.iter().flat_map(|problem| ALL.map(|text| (problem, text))) {
        let optimizer = build(text, problem, 6).unwrap();
        let new_deme = || lone_deme(&*optimizer, 6, problem, 2, Budget::of(4000));
        let (mut whole, mut resumed) = (new_deme(), new_deme());
        for generation in 1.. {
            for deme in [&mut whole, &mut resumed] {
                deme.generation().unwrap();
                if generation % 7 == 0 {
                    deme.migrated(&[0, 4]);
                }
            }
            let snapshot = resumed.snapshot();
            assert_eq!(format!("{snapshot:?}"), format!("{:?}", whole.snapshot()), "{text}");
            if !whole.is_active() {
                break;
            }
            resumed = new_deme();
            resumed.restore(snapshot).unwrap();
        }
    }
}

#[test]
fn what_does_not_fit_is_refused_with_the_reason() {
    let refusal = |text, shape, size| {
        build(text, &Function::new(shape, sphere), size).err().unwrap().to_string()
    };
    for text in ["de", "cmaes"] {
        assert!(refusal(text, Shape::bits(9), 10).ends_with("this genome is bits"));
        assert!(refusal(text, Shape::permutation(9), 10).ends_with("is a permutation"));
        assert!(refusal(text, Shape::integer_rows(&[2], 0..=3), 10).ends_with("of a puzzle"));
        assert!(refusal(text, Shape::reals(2, 0.0..=1.0), 3).contains("at least 4 members"));
    }
    assert!(refusal("quasi_newton", Shape::reals(2001, 0.0..=1.0), 10).contains("limit of 2000"));
    assert!(refusal("cmaes", archipel_core::testing::mixed(), 10).contains("`kernel` is a choice"));
}
