//! Where a problem writes all that it found out about a batch.

use std::ops::Range;

/// Why an evaluation failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The program exited, or the function gave up. It may be retried.
    Crash,
    /// No answer came in time. It may be retried, and the run may not repeat.
    Timeout,
    /// The answer was infinite or no number.
    NotFinite,
}

#[derive(Debug, Clone)]
pub(crate) struct Failure {
    /// The genome's place in the batch.
    pub index: usize,
    pub kind: FailureKind,
    pub cause: String,
}

/// A score or a failure for each genome of a batch. See [`Problem::evaluate`](crate::Problem::evaluate).
#[derive(Debug, Clone)]
pub struct Scores {
    /// The numbers in one genome's score.
    pub(crate) length: usize,
    pub(crate) numbers: Vec<f64>,
    /// Empty unless the problem is noisy.
    pub(crate) seeds: Vec<u64>,
    pub(crate) failures: Vec<Failure>,
}

impl Scores {
    /// Room for `genomes` scores of `length` numbers each, for testing a problem.
    pub fn new(genomes: usize, length: usize) -> Self {
        let numbers = vec![f64::NAN; genomes * length];
        Self { length, numbers, seeds: Vec::new(), failures: Vec::new() }
    }

    /// Sets a genome's score: its fitness or its objectives, then any violation.
    ///
    /// Panics if that is not as many numbers as the problem's description calls for.
    #[inline]
    pub fn set(&mut self, genome: usize, score: &[f64]) {
        assert_eq!(score.len(), self.length, "a score has each objective, then any violation");
        self.numbers[genome * self.length..][..score.len()].copy_from_slice(score);
    }

    /// A genome's score. It is NaN until it is set.
    #[inline]
    pub fn get(&self, genome: usize) -> &[f64] {
        &self.numbers[genome * self.length..][..self.length]
    }

    /// All the scores, one after another.
    pub fn numbers_mut(&mut self) -> &mut [f64] {
        &mut self.numbers
    }

    /// Says that a genome could not be scored. The user is shown `cause`.
    pub fn fail(&mut self, genome: usize, kind: FailureKind, cause: impl Into<String>) {
        self.failures.push(Failure { index: genome, kind, cause: cause.into() });
    }

    /// The seed of a noisy evaluation, below 2^31. It is new for each evaluation of a run, and the
    /// same whenever the run is repeated. Without noise it is 0.
    pub fn seed(&self, genome: usize) -> u64 {
        self.seeds.get(genome).copied().unwrap_or(0)
    }

    /// Makes room for a new batch. NaN shows up any score that the problem forgets to write.
    #[inline]
    pub(crate) fn reset(&mut self, genomes: usize) {
        self.numbers.clear();
        self.numbers.resize(genomes * self.length, f64::NAN);
        self.failures.clear();
    }

    /// Empty scores for some of the genomes, with their seeds.
    pub(crate) fn subset(&self, genomes: impl ExactSizeIterator<Item = usize>) -> Self {
        let empty = Self::new(genomes.len(), self.length);
        Self {
            seeds: genomes.filter_map(|index| self.seeds.get(index).copied()).collect(),
            ..empty
        }
    }

    /// Takes in a [`subset`](Self::subset), given the place here of each of its genomes.
    pub(crate) fn merge(&mut self, subset: Self, place: impl Fn(usize) -> usize) {
        for (index, score) in subset.numbers.chunks_exact(self.length).enumerate() {
            self.set(place(index), score);
        }
        let moved = |failure: Failure| Failure { index: place(failure.index), ..failure };
        self.failures.extend(subset.failures.into_iter().map(moved));
    }
}

/// Empty scores for a part of a batch, so that another thread can fill them.
pub fn split_off(whole: &Scores, genomes: Range<usize>) -> Scores {
    whole.subset(genomes)
}

/// Takes back a part that starts at the genome `first`.
pub fn join(whole: &mut Scores, first: usize, part: Scores) {
    whole.merge(part, |index| first + index);
}
