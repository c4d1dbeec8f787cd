//! What notices that a population has stopped improving, for `restart` and `scatter`.

use archipel_core::Population;
use archipel_core::operators::Mutation;
use archipel_core::population::Statistics;
use serde::{Deserialize, Serialize};

/// How a population is kept from settling.
pub enum Scatter {
    /// It is not.
    None,
    /// With this chance, a generation's parents are drawn uniformly.
    Disaster(f64),
    /// When the mean settles, this mutation hits the members.
    Shake(Box<dyn Mutation>),
}

/// How long the population has gone without improving.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Stall {
    best: Option<f64>,
    pub generations: u64,
}

impl Stall {
    pub fn observe(&mut self, members: &Population) {
        let best = Statistics::of(members.costs().iter().copied()).best;
        if self.best.is_none_or(|earlier| best < earlier) {
            *self = Self { best: Some(best), generations: 0 };
        } else {
            self.generations += 1;
        }
    }
}

/// How still the population's mean cost has been.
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
    pub fn observe(&mut self, members: &Population) {
        let scored = members.costs().iter().copied().filter(|cost| cost.is_finite());
        self.means[self.observed % self.means.len()] = Statistics::of(scored).mean();
        self.observed += 1;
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
