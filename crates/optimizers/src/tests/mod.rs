//! What the optimizers on numbers must all do, and the helpers of their own tests.

mod either;

use archipel_core::deme::Deme;
use archipel_core::evaluator::Budget;
use archipel_core::genome::{Batch, Shape};
use archipel_core::kinds::{Arguments, Constructor, Entry, Value};
use archipel_core::testing::{assert_valid, lone_deme};
use archipel_core::{
    Constraint, Description, Error, FailureKind, Goal, OnFailure, Optimizer, Problem, Scores,
};

use crate::KINDS;

/// A function to minimise, which checks each genome that it is given. Where it is NaN, it fails.
pub(crate) struct Function {
    description: Description,
    fitness: fn(&[f64]) -> f64,
    /// The violation, or the value of each constraint.
    constraints: Vec<fn(&[f64]) -> f64>,
}

impl Function {
    pub fn new(shape: Shape, fitness: fn(&[f64]) -> f64) -> Self {
        let description = Description::new(shape, Goal::Minimize);
        Self {
            description: description.with_failures(OnFailure::Worst, 0),
            fitness,
            constraints: Vec::new(),
        }
    }

    /// On `genes` reals within ±5.12.
    pub fn of(genes: usize, fitness: fn(&[f64]) -> f64) -> Self {
        Self::new(Shape::reals(genes, -5.12..=5.12), fitness)
    }

    pub fn subject_to(self, violation: fn(&[f64]) -> f64) -> Self {
        Self {
            description: self.description.with_constraints(),
            constraints: vec![violation],
            ..self
        }
    }

    pub fn with(mut self, constraint: Constraint, value: fn(&[f64]) -> f64) -> Self {
        let all = [&self.description.constraints[..], &[constraint]].concat();
        self.constraints.push(value);
        Self { description: self.description.with_each_constraint(all), ..self }
    }
}

impl Problem for Function {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        assert_valid(batch);
        for (index, genome) in batch.iter().enumerate() {
            let genes = genome.numbers();
            let score = Vec::from_iter(
                [&self.fitness].into_iter().chain(&self.constraints).map(|own| own(&genes)),
            );
            if score[0].is_nan() {
                scores.fail(index, FailureKind::NotFinite, "");
            } else {
                scores.set(index, &score);
            }
        }
        Ok(())
    }
}

pub(crate) fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

pub(crate) fn rastrigin(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x + 20.0 * archipel_core::math::sin_pi_squared(*x)).sum()
}

pub(crate) fn rosenbrock(x: &[f64]) -> f64 {
    x.array_windows().map(|[x, next]| 100.0 * (next - x * x).powi(2) + (1.0 - x).powi(2)).sum()
}

/// Of condition 10⁶, and turned by a reflection so that no axis is a gene.
pub(crate) fn ellipsoid(x: &[f64]) -> f64 {
    let last = x.len() as f64 - 1.0;
    let shift = 2.0 * x.iter().map(|x| x - 1.0).sum::<f64>() / x.len() as f64;
    let term =
        |(x, axis): (&f64, u32)| libm::pow(1e6, f64::from(axis) / last) * (x - 1.0 - shift).powi(2);
    x.iter().zip(0..).map(term).sum()
}

/// The optimizer for a text such as `de cr=0.1 adapt`.
pub(crate) fn build(
    text: &str,
    problem: &dyn Problem,
    size: usize,
) -> Result<Box<dyn Optimizer>, Error> {
    let mut words = text.split(' ');
    let name = words.next().unwrap();
    let entry = KINDS.iter().map(|&kind| Entry::of(kind)).find(|own| own.name == name).unwrap();
    let given: Vec<(&str, Value)> = words
        .map(|word| match word.split_once('=') {
            Some((key, text)) => (key, text.parse().map_or(text.into(), Value::Real)),
            None => (word, Value::Flag(true)),
        })
        .collect();
    let find = |name: &str| given.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
    let Constructor::Optimizer(build) = entry.constructor else { unreachable!() };
    build(&Arguments::bind(entry.parameters, Some(&problem.describe().shape), find)?, problem, size)
}

/// Runs a deme to its end. Returns its evaluations, and the lowest cost that it scored.
pub(crate) fn finish(deme: &mut Deme<'_>) -> (u64, f64) {
    let (mut evaluations, mut lowest) = (0, f64::INFINITY);
    while deme.is_active() {
        let tally = deme.generation().unwrap();
        evaluations += tally.evaluations;
        lowest = tally.improvements.last().map_or(lowest, |improvement| improvement.cost);
    }
    (evaluations, lowest)
}

/// The median evaluations of 15 runs to reach the target. A run that misses it counts as endless.
pub(crate) fn median_evaluations(
    text: &str,
    size: usize,
    problem: &Function,
    target: f64,
    budget: u64,
) -> f64 {
    median_of_runs(15, text, size, problem, target, budget)
}

/// The same over so many runs.
pub(crate) fn median_of_runs(
    count: u64,
    text: &str,
    size: usize,
    problem: &Function,
    target: f64,
    budget: u64,
) -> f64 {
    let optimizer = build(text, problem, size).unwrap();
    let run = |seed| {
        let budget = Budget { target: Some(target), ..Budget::of(budget) };
        let (evaluations, lowest) =
            finish(&mut lone_deme(&*optimizer, size, problem, seed, budget));
        if lowest <= target { evaluations as f64 } else { f64::INFINITY }
    };
    let mut runs: Vec<f64> = (0..count).map(run).collect();
    runs.sort_by(f64::total_cmp);
    println!("{text}: {runs:?}");
    runs[runs.len() / 2]
}
