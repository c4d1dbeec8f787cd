//! What one generation of one island spent and found.

use serde::{Deserialize, Serialize};

use crate::scores::{Failure, FailureKind};

/// An evaluation that beat all before it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Improvement {
    /// Which evaluation it was, from 1.
    pub evaluation: u64,
    /// The cost that it found.
    pub cost: f64,
}

/// The failures among a stretch of evaluations.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Failures {
    /// How many there were.
    pub count: u64,
    /// How many came before the first evaluation that succeeded.
    pub leading: u64,
    /// The cause of the first.
    pub first: Option<String>,
    /// Whether one was a timeout, which may not happen again.
    pub timed_out: bool,
}

impl Failures {
    /// Adds a failure that followed `earlier` evaluations.
    pub(crate) fn add(&mut self, earlier: u64, failure: &Failure) {
        self.leading += u64::from(earlier == self.leading);
        self.count += 1;
        self.first.get_or_insert_with(|| failure.cause.clone());
        self.timed_out |= failure.kind == FailureKind::Timeout;
    }

    /// Adds the failures of a stretch that followed this one's `earlier` evaluations.
    pub fn append(&mut self, earlier: u64, later: Self) {
        if earlier == self.leading {
            self.leading += later.leading;
        }
        self.count += later.count;
        self.first = self.first.take().or(later.first);
        self.timed_out |= later.timed_out;
    }
}

/// What one generation spent and found.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// Its evaluations, up to the one that reached the target.
    pub evaluations: u64,
    /// Those of them that local search spent.
    pub neighbours: u64,
    /// Those of them that failed.
    pub failures: Failures,
    /// The island's improvements, counted from the generation's first evaluation.
    pub improvements: Vec<Improvement>,
    /// Whether some cost came from a delta, and not from the problem's score.
    pub used_deltas: bool,
    /// Whether the generation would have gone on, but for the budget, the target or a halt.
    pub cut_short: bool,
    /// Whether a halt ended it.
    pub halted: bool,
}

impl Tally {
    /// Starts again for the next generation, and keeps the memory.
    pub(crate) fn reset(&mut self) {
        let mut improvements = std::mem::take(&mut self.improvements);
        improvements.clear();
        *self = Self { improvements, ..Self::default() };
    }
}
