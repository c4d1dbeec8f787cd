//! What an island tells the aggregator about one generation.

use archipel_core::Population;
use archipel_core::evaluator::Tally;
use archipel_core::genome::Batch;
use archipel_core::population::Statistics;

/// Diversity is measured on at most this many members.
pub(crate) const SAMPLE: usize = 32;

/// What one island did in one generation.
#[derive(Default)]
pub(crate) struct GenerationRecord {
    pub tally: Tally,
    /// If the generation is logged.
    pub measurement: Option<Box<Measurement>>,
    /// A copy of the members, where the hypervolume or the final population may need it.
    pub members: Option<Box<Population>>,
    /// Under `async`, the whole run's evaluations and lowest cost when this generation ended.
    pub stamp: Option<(u64, f64)>,
}

/// An island's members at the end of a logged generation.
pub(crate) struct Measurement {
    /// Of the members that have a fitness.
    pub statistics: Statistics,
    /// Its members among the evenly spaced ones of the whole run.
    pub sample: Batch,
    /// Its own diversity, if islands are logged.
    pub diversity: f64,
    pub mutation_rate: Option<f64>,
}

/// The indices of a sample of this many members.
pub(crate) fn evenly_spaced(members: usize) -> impl ExactSizeIterator<Item = usize> {
    let count = members.min(SAMPLE);
    (0..count).map(move |index| index * members / count)
}
