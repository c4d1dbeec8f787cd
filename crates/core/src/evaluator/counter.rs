//! Counts evaluations against a budget and a target, and keeps the best genome scored.

use std::sync::Arc;

use super::tally::{Improvement, Tally};
use crate::genome::Genome;
use crate::scores::Failure;
use crate::{Description, Member, Population};

/// What an island may spend, and when it is done.
#[derive(Clone, Default)]
pub struct Budget {
    /// The most evaluations.
    pub evaluations: Option<u64>,
    /// The last generation. The caller stops there; it is here for `Context::budget_spent`.
    pub generations: Option<u64>,
    /// The fitness at which to stop.
    pub target: Option<f64>,
    /// Asked now and then within a long generation. Once it says yes, the island is done.
    pub halted: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Budget {
    /// So many evaluations, and no other limit.
    pub fn of(evaluations: u64) -> Self {
        Self { evaluations: Some(evaluations), ..Self::default() }
    }
}

pub(crate) struct Counter {
    pub budget: Budget,
    /// The target as a cost.
    target: f64,
    /// The evaluations left: none once the target is reached or the run is halted.
    pub left: u64,
    /// The lowest cost charged. Its genome is in `best` by the end of the generation.
    pub lowest: f64,
    pub best: Population,
    pub tally: Tally,
}

impl Counter {
    pub fn new(description: &Description, budget: Budget) -> Self {
        let target = budget.target.map(|target| description.goal.orient(target));
        // With several objectives the best is a front, so no single genome is an improvement.
        let is_multi_objective = description.objectives.is_some();
        Self {
            target: target.unwrap_or(f64::NEG_INFINITY),
            left: budget.evaluations.unwrap_or(u64::MAX),
            lowest: if is_multi_objective { f64::NEG_INFINITY } else { f64::INFINITY },
            best: Population::new(description.shape.clone()),
            tally: Tally::default(),
            budget,
        }
    }

    /// How many of the `wanted` evaluations may be made.
    #[inline]
    pub fn grant(&mut self, wanted: usize) -> usize {
        self.tally.cut_short |= self.left < wanted as u64;
        self.left.min(wanted as u64) as usize
    }

    /// Ends the budget if the run was halted, and says whether it was.
    pub fn poll(&mut self) -> bool {
        if self.left > 0 && self.budget.halted.as_ref().is_some_and(|halted| halted()) {
            (self.left, self.tally.halted) = (0, true);
        }
        self.tally.halted
    }

    /// Charges a population that was granted and scored. Whoever follows a hit of the target is
    /// dropped.
    pub fn charge_all(&mut self, population: &mut Population, failures: &[Failure]) {
        self.left -= population.len() as u64;
        let mut next = 0;
        while let Some(skipped) = first_below(&population.costs[next..], self.lowest) {
            let Member { genome, cost, .. } = population.get(next + skipped);
            next += skipped + 1;
            self.note_improvement(self.tally.evaluations + next as u64, cost);
            self.offer(genome, cost);
            if cost <= self.target {
                self.tally.cut_short |= next < population.len();
                population.resize(next);
            }
        }
        self.note_failures(failures, population.len());
        self.tally.evaluations += population.len() as u64;
    }

    /// Charges one evaluation that was granted, and says whether it found a new best.
    #[inline]
    pub fn charge_one(&mut self, cost: f64) -> bool {
        self.left = self.left.saturating_sub(1);
        self.tally.evaluations += 1;
        let is_best = cost < self.lowest;
        if is_best {
            self.note_improvement(self.tally.evaluations, cost);
        }
        is_best
    }

    /// Charges a neighbour that was granted, and returns how many this generation has had.
    #[inline]
    pub fn charge_neighbour(&mut self, cost: f64) -> u64 {
        self.charge_one(cost);
        self.tally.neighbours += 1;
        self.tally.neighbours
    }

    /// Counts the failures among the first `charged` genomes of a batch about to be charged.
    #[inline]
    pub fn note_failures(&mut self, failures: &[Failure], charged: usize) {
        for failure in failures.iter().filter(|failure| failure.index < charged) {
            self.tally.failures.add(self.tally.evaluations + failure.index as u64, failure);
        }
    }

    /// Keeps the genome if it is the best so far.
    pub fn offer(&mut self, genome: Genome<'_>, cost: f64) {
        if self.best.costs.first().is_none_or(|&kept| cost < kept) {
            self.best.clear();
            self.best.push(Member { genome, cost, objectives: &[] });
        }
    }

    fn note_improvement(&mut self, evaluation: u64, cost: f64) {
        self.lowest = cost;
        self.tally.improvements.push(Improvement { evaluation, cost });
        if cost <= self.target {
            self.left = 0;
        }
    }
}

#[inline]
fn first_below(costs: &[f64], bound: f64) -> Option<usize> {
    // Mostly there is none, which a loop without an early exit finds out a vector at a time.
    let any = costs.iter().fold(false, |any, &cost| any | (cost < bound));
    if any { costs.iter().position(|&cost| cost < bound) } else { None }
}
