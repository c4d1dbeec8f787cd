//! Where a problem writes all that it found out about a batch.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Why an evaluation failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FailureKind {
    /// The program exited, or the function gave up. It may be retried.
    Crash,
    /// No answer came in time. It may be retried, and the run may not repeat.
    Timeout,
    /// The answer was infinite or no number.
    NotFinite,
}

/// An evaluation that failed.
#[derive(Debug, Clone)]
pub struct Failure {
    /// The genome's place in the batch.
    pub index: usize,
    /// How it failed.
    pub kind: FailureKind,
    /// What the user is told.
    pub cause: String,
}

/// Whether the run ends with this score, given which of its island's evaluations that is.
pub(crate) type EndsRun = dyn Fn(&[f64], u64) -> bool + Send + Sync;

/// Tells a problem that the rest of a batch is not needed.
#[derive(Clone)]
pub(crate) struct StopRule {
    pub ends_run: Arc<EndsRun>,
    /// At least so many of the island's evaluations come before the batch.
    pub earlier: u64,
}

/// Hears of each score as it is set, after its genome's place.
pub type Listener = Arc<dyn Fn(usize, &[f64]) + Send + Sync>;

/// A score or a failure for each genome of a batch. See [`Problem::evaluate`](crate::Problem::evaluate).
#[derive(Clone)]
pub struct Scores {
    /// The numbers in one genome's score.
    pub(crate) length: usize,
    pub(crate) numbers: Vec<f64>,
    /// Empty unless the problem is noisy.
    pub(crate) seeds: Vec<u64>,
    pub(crate) failures: Vec<Failure>,
    pub(crate) stop_rule: Option<StopRule>,
    /// How many genomes are answered, if the problem ended the run.
    pub(crate) stopped_after: Option<usize>,
    listener: Option<Listener>,
    is_probe: bool,
}

impl fmt::Debug for Scores {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = formatter.debug_struct("Scores");
        shown.field("numbers", &self.numbers).field("failures", &self.failures);
        shown.finish_non_exhaustive()
    }
}

impl Scores {
    /// Room for `genomes` scores of `length` numbers each, for testing a problem.
    pub fn new(genomes: usize, length: usize) -> Self {
        let numbers = vec![f64::NAN; genomes * length];
        let (seeds, failures) = Default::default();
        Self {
            length,
            numbers,
            seeds,
            failures,
            stop_rule: None,
            stopped_after: None,
            listener: None,
            is_probe: false,
        }
    }

    /// Sets a genome's score: its fitness or its objectives, then any violation.
    ///
    /// Panics if that is not as many numbers as the problem's description calls for.
    #[inline]
    pub fn set(&mut self, genome: usize, score: &[f64]) {
        assert_eq!(score.len(), self.length, "a score has each objective, then any violation");
        self.numbers[genome * self.length..][..score.len()].copy_from_slice(score);
        if let Some(listener) = &self.listener {
            listener(genome, score);
        }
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

    /// Whether the run is over with this genome's score: it reaches the target, or the time is up.
    /// A slow problem can then [`stop_after`](Self::stop_after) it.
    pub fn ends_run(&self, genome: usize) -> bool {
        let ends =
            |rule: &StopRule| (rule.ends_run)(self.get(genome), rule.earlier + genome as u64 + 1);
        self.stop_rule.as_ref().is_some_and(ends)
    }

    /// Whether these genomes are no part of a run, and are asked to see if the function has changed.
    pub fn is_probe(&self) -> bool {
        self.is_probe
    }

    /// Says that only the first `count` genomes are answered, and ends the run.
    pub fn stop_after(&mut self, count: usize) {
        self.stopped_after = Some(count.min(self.answered()));
    }

    /// How many genomes have a score or a failure, once the problem has returned.
    pub fn answered(&self) -> usize {
        self.stopped_after.unwrap_or(self.numbers.len() / self.length)
    }

    /// Makes room for a new batch. NaN shows up any score that the problem forgets to write.
    #[inline]
    pub(crate) fn reset(&mut self, genomes: usize) {
        self.numbers.clear();
        self.numbers.resize(genomes * self.length, f64::NAN);
        self.failures.clear();
        self.stopped_after = None;
    }
}

/// Empty scores for the genomes at these places, with their seeds.
pub fn select(whole: &Scores, places: &[usize]) -> Scores {
    Scores {
        seeds: places.iter().filter_map(|&place| whole.seeds.get(place).copied()).collect(),
        stop_rule: whole.stop_rule.clone(),
        ..Scores::new(places.len(), whole.length)
    }
}

/// Takes back a [selection](select).
pub fn put_back(whole: &mut Scores, places: &[usize], part: Scores) {
    for (&place, score) in places.iter().zip(part.numbers.chunks_exact(part.length)) {
        whole.set(place, score);
    }
    match part.stopped_after {
        Some(0) => whole.stop_after(places[0]),
        Some(count) => whole.stop_after(places[count - 1] + 1),
        None => {}
    }
    let moved = |failure: Failure| Failure { index: places[failure.index], ..failure };
    whole.failures.extend(part.failures.into_iter().map(moved));
}

/// Empty scores for [probes](Scores::is_probe) with these seeds.
pub fn for_probes(seeds: Vec<u64>, length: usize) -> Scores {
    let empty = Scores::new(seeds.len(), length);
    Scores { seeds, is_probe: true, ..empty }
}

/// Sets who hears of the scores.
pub fn listen(scores: &mut Scores, listener: Option<Listener>) {
    scores.listener = listener;
}

/// The failures so far.
pub fn failures(scores: &Scores) -> &[Failure] {
    &scores.failures
}

/// The same, to be changed.
pub fn failures_mut(scores: &mut Scores) -> &mut [Failure] {
    &mut scores.failures
}

/// Empty scores for several islands' batches in a row, so that one call can fill them. A target
/// that one island reaches does not excuse the others' genomes, which may come first on the clock.
pub fn concatenate<'a>(parts: impl Iterator<Item = &'a Scores>) -> Scores {
    let mut whole = Scores::new(0, 1);
    for part in parts {
        whole.length = part.length;
        whole.numbers.extend(&part.numbers);
        whole.seeds.extend(&part.seeds);
        whole.stop_rule = part.stop_rule.clone();
    }
    if let Some(StopRule { ends_run, .. }) = whole.stop_rule.take() {
        let ends_run = Arc::new(move |_: &[f64], _| ends_run(&[], 0));
        whole.stop_rule = Some(StopRule { ends_run, earlier: 0 });
    }
    whole
}

/// Fills a part of a [concatenation](concatenate), which starts at the genome `first`.
pub fn hand_back(whole: &Scores, first: usize, part: &mut Scores) {
    let own = first..first + part.numbers.len() / part.length;
    part.numbers.copy_from_slice(&whole.numbers[own.start * part.length..own.end * part.length]);
    let failures = whole.failures.iter().filter(|failure| own.contains(&failure.index));
    part.failures.extend(failures.map(|all| Failure { index: all.index - first, ..all.clone() }));
    if let Some(count) = whole.stopped_after {
        part.stop_after(count.saturating_sub(first));
    }
}
