//! What the tests of this crate and of those above it share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::deme::Deme;
use crate::evaluator::{Budget, Sharing};
use crate::genome::{Batch, Genome, Shape, Variable, randomise};
use crate::kinds::{Arguments, Constructor, Entry, Kind, Value};
use crate::operators::{Crossover, Mutation, Selection};
use crate::search::LocalSearch;
use crate::{Description, Error, Goal, Optimizer, Problem, Random};

/// The only deme of a run with this seed, from random members.
pub fn lone_deme<'a>(
    optimizer: &'a dyn Optimizer,
    size: usize,
    problem: &'a dyn Problem,
    seed: u64,
    budget: Budget,
) -> Deme<'a> {
    Deme::new(optimizer, size, None, problem, budget, Sharing::alone(seed))
}

/// A problem from a function, which counts the genomes that it scores.
pub struct Formula {
    pub(crate) description: Description,
    fitness: fn(Genome<'_>) -> f64,
    calls: AtomicU64,
}

impl Formula {
    /// A problem with no known optimum.
    pub fn new(shape: Shape, goal: Goal, fitness: fn(Genome<'_>) -> f64) -> Self {
        Self { description: Description::new(shape, goal), fitness, calls: AtomicU64::new(0) }
    }

    /// Minimises a sum in which every gene and its position matter.
    pub fn on(shape: Shape) -> Self {
        Self::new(shape, Goal::Minimize, |genome| {
            genome
                .numbers()
                .iter()
                .zip(1..)
                .map(|(gene, position)| gene * f64::from(position))
                .sum()
        })
    }

    /// How many genomes it has scored.
    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }
}

impl Problem for Formula {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        self.calls.fetch_add(batch.len() as u64, Relaxed);
        batch.iter().zip(scores).for_each(|(genome, score)| *score = (self.fitness)(genome));
        Ok(())
    }
}

/// The constructor and arguments for a text such as `swap per=row rate=1`.
pub fn parse(
    kinds: impl IntoIterator<Item = Kind>,
    family: &str,
    text: &str,
    shape: Option<&Shape>,
) -> (Constructor, Arguments) {
    let mut words = text.split(' ');
    let name = words.next();
    let is_named = |entry: &Entry| Some(entry.name) == name && entry.family == family;
    let entry = kinds.into_iter().map(Entry::of).find(is_named).expect("no such kind");
    let value = |text: &str| text.parse().map_or(text.into(), Value::Real);
    let given: Vec<_> = words
        .filter_map(|word| word.split_once('='))
        .map(|(key, text)| (key, value(text)))
        .collect();
    let find = |name: &str| given.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
    (entry.constructor, Arguments::bind(entry.parameters, shape, find).expect("bad arguments"))
}

/// The first instance of the problem that [`parse`] reads from the text.
pub fn problem(kinds: &[Kind], text: &str) -> Arc<dyn Problem> {
    match parse(kinds.iter().copied(), "problem", text, None) {
        (Constructor::Problem(build), arguments) => {
            build(&arguments).expect("a bad problem").remove(0).problem
        }
        _ => unreachable!(),
    }
}

macro_rules! builders {
    ($($family:ident: $variant:ident -> $built:ty),*) => {$(
        /// The operator that [`parse`] reads from the text, unless it does not fit the problem.
        pub fn $family(text: &str, problem: &dyn Problem) -> Result<$built, Error> {
            let shape = problem.describe().shape;
            match parse(crate::operator_kinds(), stringify!($family), text, Some(&shape)) {
                (Constructor::$variant(build), arguments) => build(&arguments, problem),
                _ => unreachable!(),
            }
        }
    )*};
}
builders!(
    selection: Selection -> Box<dyn Selection>,
    crossover: Crossover -> Box<dyn Crossover>,
    mutation: Mutation -> Box<dyn Mutation>,
    local_search: LocalSearch -> Box<dyn LocalSearch>
);

/// One shape of each kind and width, with rows of no, one and two genes among them.
pub fn shapes() -> Vec<Shape> {
    let rows = [vec![], vec![4], vec![7, 2], vec![0, 3, 5, 8, 9], vec![1, 6, 2]];
    vec![
        Shape::bits(1),
        Shape::bits(300),
        Shape::integers(37, 3..=9),
        Shape::integers(20, 0..=70_000),
        Shape::integer_rows(&[0, 1, 2, 30, 9], 0..=8),
        Shape::permutation(1),
        Shape::permutation(2),
        Shape::permutation(45),
        Shape::permutation(300),
        Shape::permuted_rows(&rows),
        Shape::reals(7, -1.0..=3.0),
        mixed(),
    ]
}

/// A variable of each type and scale.
pub fn mixed() -> Shape {
    let variables = vec![
        Variable::real("radius", 10.0..=200.0),
        Variable::real("rate", 1e-3..=1e3).logarithmic(),
        Variable::integer("teeth", -3..=96),
        Variable::integer("layers", 1..=1000).logarithmic(),
        Variable::choice("kernel", &["linear", "poly", "rbf"]),
        Variable::choice("fixed", &["only"]),
    ];
    Shape::variables(variables).expect("they are valid")
}

/// Random genomes.
pub fn random_batch(shape: &Shape, count: usize, random: &mut Random) -> Batch {
    let mut batch = Batch::new(shape.clone());
    batch.resize(count);
    batch.iter_mut().for_each(|mut genome| randomise(&mut genome, random));
    batch
}

/// Fails unless each genome is of its shape, down to the zeros of its padding.
pub fn assert_valid(batch: &Batch) {
    use crate::genome::raw::Raw;
    for (genome, words) in batch.iter().zip(batch.rows::<u64>()) {
        let rebuilt = Batch::from_numbers(batch.shape().clone(), &[&genome.numbers()]);
        assert_eq!(rebuilt.expect("a broken genome").row::<u64>(0), words);
    }
}

/// A chi-square test at about the level 3e-5. What has no weight must never occur.
#[track_caller]
pub fn assert_frequencies(counts: &[u64], weights: &[f64]) {
    assert_eq!(counts.len(), weights.len());
    let scale = counts.iter().sum::<u64>() as f64 / weights.iter().sum::<f64>();
    let (mut statistic, mut freedom) = (0.0, -1.0f64);
    for (&count, weight) in counts.iter().zip(weights) {
        if *weight == 0.0 {
            assert_eq!(count, 0, "{counts:?} against {weights:?}");
        } else {
            statistic += (count as f64 - weight * scale).powi(2) / (weight * scale);
            freedom += 1.0;
        }
    }
    // Wilson and Hilferty's approximation, four deviations out.
    let variance = 2.0 / (9.0 * freedom.max(1.0));
    let limit = freedom.max(1.0) * (1.0 - variance + 4.0 * variance.sqrt()).powi(3);
    assert!(statistic < limit, "{counts:?} against {weights:?}: {statistic} > {limit}");
}

/// A Kolmogorov-Smirnov test at about the level 1e-4.
#[track_caller]
pub fn assert_distribution(mut samples: Vec<f64>, cdf: impl Fn(f64) -> f64) {
    samples.sort_by(f64::total_cmp);
    let count = samples.len() as f64;
    let gaps = samples.iter().zip(0..).map(|(&x, rank)| (cdf(x) - f64::from(rank) / count).abs());
    let widest = gaps.fold(0.0, f64::max);
    assert!(count >= 1000.0 && widest * count.sqrt() < 2.2, "a gap of {widest} in {count} samples");
}

/// The standard normal distribution function.
pub fn normal_cdf(x: f64) -> f64 {
    0.5 * libm::erfc(-x / std::f64::consts::SQRT_2)
}
