//! Everything that defines a run, apart from its seed.

use std::sync::Arc;

use archipel_core::Problem;
use archipel_core::evolution::Algorithm;

use crate::scoring::SharedScoring;
use crate::{Log, Migration, Stop};

/// Splits `total` in proportion to `weights`, the remainder going to the first ones.
pub fn split(total: u64, weights: &[usize]) -> Vec<u64> {
    let sum: usize = weights.iter().sum();
    let share = |&weight: &usize| (u128::from(total) * weight as u128 / sum as u128) as u64;
    let mut shares: Vec<u64> = weights.iter().map(share).collect();
    let remainder = total - shares.iter().sum::<u64>();
    shares.iter_mut().take(remainder as usize).for_each(|share| *share += 1);
    shares
}

/// A problem, an algorithm for each island, and the rules that join and stop them.
pub struct Model {
    pub(crate) problem: Arc<dyn Problem>,
    pub(crate) islands: Vec<Algorithm>,
    /// One for each island, so that islands share no counter.
    pub(crate) scorers: Vec<SharedScoring>,
    pub(crate) migration: Option<Migration>,
    pub(crate) stop: Stop,
    pub(crate) log: Log,
}

impl Model {
    /// A model of at least one island. The migration must have passed its check.
    pub fn new(
        problem: Arc<dyn Problem>,
        islands: Vec<Algorithm>,
        migration: Option<Migration>,
        stop: Stop,
        log: Log,
    ) -> Self {
        let scorers = islands.iter().map(|_| SharedScoring::new(problem.clone())).collect();
        Self { problem, islands, scorers, migration, stop, log }
    }

    /// The problem, in this model's encoding.
    pub fn problem(&self) -> &dyn Problem {
        &*self.problem
    }

    /// Each island's algorithm.
    pub fn islands(&self) -> &[Algorithm] {
        &self.islands
    }

    /// How members travel, if they do.
    pub fn migration(&self) -> Option<&Migration> {
        self.migration.as_ref()
    }

    /// Whether the members are surveyed at the end of this generation.
    pub(crate) fn logs(&self, generation: u64) -> bool {
        self.log.history.includes(generation) || self.stop.generations == Some(generation)
    }
}
