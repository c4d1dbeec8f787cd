//! A run between two epochs, as plain data.

use std::time::Duration;

use archipel_core::deme::Snapshot;
use archipel_core::evaluator::Failures;
use serde::{Deserialize, Serialize};

use crate::Trace;

/// All that a run needs to go on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Each island.
    pub islands: Vec<Snapshot>,
    /// What they have done together.
    pub totals: Totals,
    /// The time that the run has taken.
    pub elapsed: Duration,
}

/// A run's totals, up to the generation being merged.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Totals {
    /// That generation.
    pub generation: u64,
    /// The evaluations spent.
    pub evaluations: u64,
    /// Those of them that local search spent.
    pub neighbours: u64,
    /// Those of them that failed.
    pub failures: Failures,
    /// Whether some cost came from a delta.
    pub used_deltas: bool,
    /// How the best cost has moved.
    pub trace: Trace,
    /// The generation of the last improvement.
    pub improved_in: u64,
    /// The island that made it.
    pub improved_on: usize,
    /// Each island's evaluations, and the lowest cost that it has scored or taken in.
    pub islands: Vec<(u64, f64)>,
}
