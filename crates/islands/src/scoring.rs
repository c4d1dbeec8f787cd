//! An island's way to the problem. It spreads a slow batch over idle threads, so that even one
//! population uses every core, or has it [gathered](crate::gathering) with the other islands'.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use archipel_core::genome::raw::Raw;
use archipel_core::genome::{Batch, Genome, gather};
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Problem, Scores, scores};
use rayon::prelude::*;

use crate::gathering;

/// The least work, in nanoseconds, that is worth handing to another thread.
const SMALLEST_PART: u64 = 150_000;
/// Scoring that is faster than this, in nanoseconds a byte, would lose more to copying than it gains.
const FASTEST_SHARED: u64 = 4;
/// A fast problem is timed only once in this many batches.
const TIMING_INTERVAL: u64 = 256;

/// A problem whose `evaluate` splits a batch when that pays. Each genome is still scored once.
#[repr(align(128))]
pub(crate) struct IslandScoring {
    problem: Arc<dyn Problem>,
    island: usize,
    may_split: bool,
    is_gathered: bool,
    /// The last measured time for a genome; 0 before the first batch.
    nanoseconds: AtomicU64,
    batches: AtomicU64,
}

impl IslandScoring {
    pub fn new(problem: Arc<dyn Problem>, island: usize) -> Self {
        let Description { whole_batches, gathers_islands, .. } = problem.describe();
        let (nanoseconds, batches) = Default::default();
        Self {
            problem,
            island,
            may_split: !whole_batches,
            is_gathered: gathers_islands,
            nanoseconds,
            batches,
        }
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

    fn timed(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        let started = Instant::now();
        self.problem.evaluate(batch, scores)?;
        self.nanoseconds
            .store(1 + started.elapsed().as_nanos() as u64 / batch.len() as u64, Relaxed);
        Ok(())
    }
}

impl Problem for IslandScoring {
    fn describe(&self) -> Description {
        self.problem.describe()
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        self.problem.moves()
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        self.problem.solution(genome)
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        if self.is_gathered
            && let Some(outcome) = gathering::evaluate(self.island, batch, scores)
        {
            return outcome;
        }
        if batch.len() < 2 || !self.may_split {
            return self.problem.evaluate(batch, scores);
        }
        let parts = self.parts(batch);
        if parts == 1 {
            let batches = self.batches.load(Relaxed);
            self.batches.store(batches + 1, Relaxed);
            if batches.is_multiple_of(TIMING_INTERVAL) {
                return self.timed(batch, scores);
            }
            return self.problem.evaluate(batch, scores);
        }
        let (places, length) = (Vec::from_iter(0..batch.len()), batch.len().div_ceil(parts));
        let score_part = |places: &[usize]| {
            let mut own = scores::select(scores, places);
            self.timed(&gather(batch, places.iter().copied()), &mut own).map(|()| own)
        };
        let parts: Vec<Scores> =
            places.par_chunks(length).with_max_len(1).map(score_part).collect::<Result<_, _>>()?;
        places
            .chunks(length)
            .zip(parts)
            .for_each(|(own, part)| scores::put_back(scores, own, part));
        Ok(())
    }
}
