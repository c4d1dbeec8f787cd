//! Counts evaluations against a budget and a target, and keeps the best genome scored.

use std::sync::Arc;

use super::Cohort;
use crate::genome::{Batch, Genome};
use crate::{Description, Error, Goal, Problem};

/// What a population may spend, and when it is done.
#[derive(Clone, Default)]
pub struct Allowance {
    /// The most evaluations.
    pub evaluations: Option<u64>,
    /// The fitness at which to stop.
    pub target: Option<f64>,
    /// Asked now and then within a long generation. Once it says yes, the population is done.
    pub halted: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

/// An evaluation that beat all before it.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Improvement {
    /// Which evaluation it was, from 1.
    pub evaluation: u64,
    /// The cost that it found.
    pub cost: f64,
}

/// What one generation spent and found.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// Its evaluations, up to the one that reached the target.
    pub evaluations: u64,
    /// Those of them that local search spent.
    pub neighbours: u64,
    /// The population's improvements, counted from the generation's first evaluation.
    pub improvements: Vec<Improvement>,
    /// Whether the generation would have gone on, but for the budget, the target or a halt.
    pub cut_short: bool,
    /// Whether a halt ended it.
    pub halted: bool,
}

pub(crate) struct Meter {
    goal: Goal,
    target: f64,
    allowance: Allowance,
    /// The evaluations left: none once the target is reached or the run is halted.
    pub(super) left: u64,
    /// The lowest cost charged. Its genome is in `champion` by the end of the generation.
    pub(super) lowest: f64,
    pub(super) champion: Cohort,
    tally: Tally,
}

impl Meter {
    pub fn new(description: &Description, allowance: Allowance) -> Self {
        let goal = description.goal;
        Self {
            goal,
            target: allowance.target.map_or(f64::NEG_INFINITY, |target| goal.orient(target)),
            left: allowance.evaluations.unwrap_or(u64::MAX),
            allowance,
            lowest: f64::INFINITY,
            champion: Cohort::new(description.shape.clone()),
            tally: Tally::default(),
        }
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    pub fn is_unlimited(&self) -> bool {
        self.allowance.evaluations.is_none()
    }

    pub fn is_active(&self) -> bool {
        self.left > 0
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn champion(&self) -> Option<Genome<'_>> {
        self.champion.genomes.iter().next()
    }

    pub fn open_tally(&mut self) {
        let mut improvements = std::mem::take(&mut self.tally.improvements);
        improvements.clear();
        self.tally = Tally { improvements, ..Tally::default() };
    }

    /// How many of the `wanted` evaluations may be made.
    #[inline]
    pub fn grant(&mut self, wanted: usize) -> usize {
        self.tally.cut_short |= self.left < wanted as u64;
        self.left.min(wanted as u64) as usize
    }

    /// Ends the allowance if the run was halted, and says whether it was.
    pub fn poll(&mut self) -> bool {
        if self.left > 0 && self.allowance.halted.as_ref().is_some_and(|halted| halted()) {
            (self.left, self.tally.halted) = (0, true);
        }
        self.tally.halted
    }

    /// Finds the genomes' costs, without charging for them.
    pub fn price(
        &self,
        problem: &dyn Problem,
        genomes: &Batch,
        costs: &mut [f64],
    ) -> Result<(), Error> {
        // So that a score which the problem forgets to write is noticed.
        costs.fill(f64::NAN);
        problem.score(genomes, costs)?;
        if !costs.iter().fold(true, |finite, cost| finite & cost.is_finite()) {
            let culprit =
                genomes.iter().zip(costs.iter()).find(|(_, fitness)| !fitness.is_finite());
            if let Some((genome, fitness)) = culprit {
                return Err(Error::new(format!(
                    "a fitness must be finite, but is {fitness} for {genome:?}"
                )));
            }
        }
        let goal = self.goal;
        costs.iter_mut().for_each(|cost| *cost = goal.orient(*cost));
        Ok(())
    }

    /// Scores and charges a cohort that was granted. Whoever follows a hit of the target is dropped.
    pub fn evaluate(&mut self, problem: &dyn Problem, cohort: &mut Cohort) -> Result<(), Error> {
        if cohort.is_empty() {
            return Ok(());
        }
        self.price(problem, &cohort.genomes, &mut cohort.costs)?;
        self.left -= cohort.len() as u64;
        let mut next = 0;
        while let Some(skipped) = cohort.costs[next..].iter().position(|&cost| cost < self.lowest) {
            let (genome, cost) = cohort.get(next + skipped);
            next += skipped + 1;
            self.improve(self.tally.evaluations + next as u64, cost);
            self.offer(genome, cost);
            if cost <= self.target {
                self.tally.cut_short |= next < cohort.len();
                cohort.resize(next);
            }
        }
        self.tally.evaluations += cohort.len() as u64;
        Ok(())
    }

    /// Charges a neighbour that was granted, and returns how many this generation has had.
    #[inline]
    pub fn charge_neighbour(&mut self, cost: f64) -> u64 {
        self.left = self.left.saturating_sub(1);
        self.tally.evaluations += 1;
        self.tally.neighbours += 1;
        if cost < self.lowest {
            self.improve(self.tally.evaluations, cost);
        }
        self.tally.neighbours
    }

    /// Keeps the genome if it is the best so far.
    pub fn offer(&mut self, genome: Genome<'_>, cost: f64) {
        if self.champion.costs.first().is_none_or(|&kept| cost < kept) {
            self.champion.clear();
            self.champion.push(genome, cost);
        }
    }

    fn improve(&mut self, evaluation: u64, cost: f64) {
        self.lowest = cost;
        self.tally.improvements.push(Improvement { evaluation, cost });
        if cost <= self.target {
            self.left = 0;
        }
    }
}
