//! What a population carries from one generation to the next, as plain data.

use serde::{Deserialize, Serialize};

use super::{Algorithm, Cohort, Population, Scatter};
use crate::Random;
use crate::genome::raw::Raw;

/// How long the population has gone without improving, for `restart`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Stall {
    best: Option<f64>,
    generations: u64,
}

impl Stall {
    pub fn observe(&mut self, algorithm: &Algorithm, members: &Cohort) {
        if algorithm.restart_after.is_none() {
            return;
        }
        let best = members.figures().best;
        if self.best.is_none_or(|earlier| best < earlier) {
            *self = Self { best: Some(best), generations: 0 };
        } else {
            self.generations += 1;
        }
    }

    pub fn calls_for_restart(&self, algorithm: &Algorithm) -> bool {
        algorithm.restart_after.is_some_and(|after| self.generations >= after)
    }
}

/// How still the population's mean has been, for `shake`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Settling {
    means: [f64; 5],
    observed: usize,
    threshold: f64,
}

impl Default for Settling {
    fn default() -> Self {
        Self { means: [0.0; 5], observed: 0, threshold: 0.5 }
    }
}

impl Settling {
    pub fn observe(&mut self, algorithm: &Algorithm, members: &Cohort) {
        if let Scatter::Shake(_) = algorithm.scatter {
            self.means[self.observed % self.means.len()] = members.figures().mean();
            self.observed += 1;
        }
    }

    /// Whether the recent means deviate less than the threshold, which then tightens.
    pub fn calls_for_shake(&mut self) -> bool {
        let count = self.means.len() as f64;
        let centre = self.means.iter().sum::<f64>() / count;
        let squares: f64 = self.means.iter().map(|mean| (mean - centre) * (mean - centre)).sum();
        let settled =
            self.observed >= self.means.len() && (squares / (count - 1.0)).sqrt() < self.threshold;
        if settled {
            self.threshold *= 0.8;
        }
        settled
    }
}

/// A population between two generations: its checkpoint.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    members: Packed,
    champion: Packed,
    evaluations_left: u64,
    random: Random,
    stall: Stall,
    settling: Settling,
    memory: Vec<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Packed {
    words: Vec<u64>,
    costs: Vec<f64>,
}

impl Packed {
    fn of(cohort: &Cohort) -> Self {
        Self { words: cohort.genomes.buffer().to_vec(), costs: cohort.costs.clone() }
    }

    fn unpack(self, cohort: &mut Cohort) -> Option<()> {
        if self.words.len() != self.costs.len() * cohort.genomes.stride::<u64>() {
            return None;
        }
        cohort.resize(self.costs.len());
        cohort.genomes.buffer_mut().copy_from_slice(&self.words);
        cohort.costs = self.costs;
        Some(())
    }
}

impl Population<'_> {
    /// All that is needed to go on from here.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            members: Packed::of(&self.members),
            champion: Packed::of(&self.meter.champion),
            evaluations_left: self.meter.left,
            random: self.context.random.clone(),
            stall: self.stall.clone(),
            settling: self.settling.clone(),
            memory: self.workshop.memory.clone(),
        }
    }

    /// Goes back to a snapshot. Returns `None` if that is of another shape.
    pub fn restore(&mut self, snapshot: Snapshot) -> Option<()> {
        snapshot.members.unpack(&mut self.members)?;
        snapshot.champion.unpack(&mut self.meter.champion)?;
        self.meter.lowest = self.meter.champion.figures().best;
        self.meter.left = snapshot.evaluations_left;
        self.context.random = snapshot.random;
        (self.stall, self.settling) = (snapshot.stall, snapshot.settling);
        self.workshop.memory = snapshot.memory;
        Some(())
    }
}
