//! Spreads a slow problem's batch over idle threads, so that even one population uses every core.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use archipel_core::genome::Batch;
use archipel_core::genome::raw::Raw;
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Problem};
use rayon::prelude::*;

/// The least work, in nanoseconds, that is worth handing to another thread.
const SMALLEST_PART: u64 = 150_000;
/// Scoring that is faster than this, in nanoseconds a byte, would lose more to copying than it gains.
const FASTEST_SHARED: u64 = 4;
/// A fast problem is timed only once in this many batches.
const TIMING_INTERVAL: u64 = 256;

/// A problem whose `score` splits a batch when that pays. Each genome is still scored once.
#[repr(align(128))]
pub(crate) struct SharedScoring {
    problem: Arc<dyn Problem>,
    /// The last measured time for a genome; 0 before the first batch.
    nanoseconds: AtomicU64,
    batches: AtomicU64,
}

impl SharedScoring {
    pub fn new(problem: Arc<dyn Problem>) -> Self {
        Self { problem, nanoseconds: AtomicU64::new(0), batches: AtomicU64::new(0) }
    }

    fn parts(&self, batch: &Batch) -> usize {
        let (each, threads) = (self.nanoseconds.load(Relaxed), rayon::current_num_threads());
        let worthwhile = match each {
            0 => threads,
            _ if each < FASTEST_SHARED * batch.stride::<u8>() as u64 => 1,
            _ => (each.saturating_mul(batch.len() as u64) / SMALLEST_PART) as usize,
        };
        // More parts than threads even out genomes of unequal cost.
        if threads == 1 { 1 } else { worthwhile.clamp(1, 4 * threads) }
    }

    fn timed(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        let started = Instant::now();
        self.problem.score(batch, scores)?;
        self.nanoseconds
            .store(1 + started.elapsed().as_nanos() as u64 / batch.len() as u64, Relaxed);
        Ok(())
    }
}

impl Problem for SharedScoring {
    fn describe(&self) -> Description {
        self.problem.describe()
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        self.problem.moves()
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        if batch.len() < 2 {
            return self.problem.score(batch, scores);
        }
        let parts = self.parts(batch);
        if parts == 1 {
            let batches = self.batches.load(Relaxed);
            self.batches.store(batches + 1, Relaxed);
            if batches.is_multiple_of(TIMING_INTERVAL) {
                return self.timed(batch, scores);
            }
            return self.problem.score(batch, scores);
        }
        let length = batch.len().div_ceil(parts);
        scores.par_chunks_mut(length).with_max_len(1).enumerate().try_for_each(|(index, scores)| {
            let mut part = Batch::new(batch.shape().clone());
            (0..scores.len()).for_each(|offset| part.push(batch.get(index * length + offset)));
            self.timed(&part, scores)
        })
    }
}
