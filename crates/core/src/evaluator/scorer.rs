//! From a problem's answers to costs: noise seeds, the cache, retries, failures and constraints.

use std::collections::HashMap;
use std::sync::Arc;

use super::cache::Cache;
use crate::genome::raw::Raw;
use crate::genome::{Batch, gather};
use crate::scores::{Failure, FailureKind};
use crate::{Description, Error, OnFailure, Population, Problem, Scores, cost, derive_seed};

/// What an island has in common with the others of its run.
#[derive(Clone)]
pub struct Sharing {
    /// The run's seed.
    pub seed: u64,
    /// This island's number.
    pub island: usize,
    /// How many islands the run has.
    pub islands: usize,
    /// The run's cache, which only a problem that asks for one uses.
    pub cache: Arc<Cache>,
}

impl Sharing {
    /// For a run of one island.
    pub fn alone(seed: u64) -> Self {
        Self { seed, island: 0, islands: 1, cache: Arc::default() }
    }

    /// The run's noise seed of this number. It has 31 bits, which every language's generator
    /// takes, and each step is a bijection, so no two of a run's first 2^31 are alike.
    pub(super) fn noise_seed(&self, number: u64) -> u64 {
        const MASK: u64 = (1 << 31) - 1;
        let mut bits = derive_seed(self.seed, u64::MAX - 1).wrapping_add(number) & MASK;
        for odd in [0x45D9_F3B5, 0x2C1B_3C6D] {
            bits = ((bits ^ (bits >> 15)) * odd) & MASK;
        }
        bits ^ (bits >> 15)
    }
}

pub(crate) struct Scorer {
    pub description: Description,
    sharing: Sharing,
    /// How many noise seeds this island has used.
    pub seeds_used: u64,
    /// Of the latest batch.
    scores: Scores,
}

impl Scorer {
    pub fn new(description: Description, sharing: Sharing) -> Self {
        let scores = Scores::new(0, description.score_length());
        Self { description, sharing, seeds_used: 0, scores }
    }

    /// Whether a cost plus a move's delta is the cost after the move.
    pub fn allows_deltas(&self) -> bool {
        self.scores.length == 1 && self.description.reevaluate.is_none()
    }

    /// The latest batch's failures, in order.
    #[inline]
    pub fn failures(&self) -> &[Failure] {
        &self.scores.failures
    }

    /// Gives each member its cost, and its objectives if there are several.
    pub fn score(
        &mut self,
        problem: &dyn Problem,
        population: &mut Population,
    ) -> Result<(), Error> {
        self.draw_seeds(population.len());
        self.answer(problem, &population.genomes)?;
        let (goal, scores) = (self.description.goal, &self.scores);
        if scores.length == 1 {
            for (cost, &fitness) in population.costs.iter_mut().zip(&scores.numbers) {
                *cost = goal.orient(fitness);
            }
        } else {
            for (index, cost) in population.costs.iter_mut().enumerate() {
                *cost = cost_of(&self.description, scores.get(index))?;
            }
        }
        scores.failures.iter().for_each(|failure| population.costs[failure.index] = cost::FAILED);
        if let Some(objectives) = &self.description.objectives {
            population.objective_count = objectives.goals.len();
            population.objectives.clear();
            for score in scores.numbers.chunks_exact(scores.length) {
                let pairs = objectives.goals.iter().zip(score);
                population.objectives.extend(pairs.map(|(goal, &value)| goal.orient(value)));
            }
        }
        Ok(())
    }

    /// The cost of a batch's only genome.
    pub fn score_one(&mut self, problem: &dyn Problem, genome: &Batch) -> Result<f64, Error> {
        self.draw_seeds(1);
        self.answer(problem, genome)?;
        if self.failures().is_empty() {
            cost_of(&self.description, self.scores.get(0))
        } else {
            Ok(cost::FAILED)
        }
    }

    /// The run's first seeds are for the final re-evaluation. The islands take the rest in turn.
    fn draw_seeds(&mut self, count: usize) {
        let Some(reserved) = self.description.reevaluate else { return };
        let Sharing { island, islands, .. } = self.sharing;
        let number = |own| u64::from(reserved) + own * islands as u64 + island as u64;
        let own = self.seeds_used..self.seeds_used + count as u64;
        self.seeds_used = own.end;
        self.scores.seeds = own.map(|own| self.sharing.noise_seed(number(own))).collect();
    }

    /// Leaves in `scores` a finite score or a tolerated failure for each genome.
    fn answer(&mut self, problem: &dyn Problem, genomes: &Batch) -> Result<(), Error> {
        self.scores.reset(genomes.len());
        if self.description.cache {
            self.ask_unless_cached(problem, genomes)?;
        } else {
            ask(problem, genomes, &mut self.scores, self.description.retries)?;
        }
        match self.scores.failures.first() {
            Some(failure) if self.description.on_failure == OnFailure::Stop => {
                Err(Error::new(&failure.cause))
            }
            _ => Ok(()),
        }
    }

    fn ask_unless_cached(&mut self, problem: &dyn Problem, genomes: &Batch) -> Result<(), Error> {
        // Each genome that the cache lacks is asked for once, and answers all its places.
        let (mut unknown, mut places) = (Batch::new(genomes.shape().clone()), Vec::new());
        let mut asked_as = HashMap::new();
        let cache = self.sharing.cache.lock();
        for (place, words) in genomes.rows::<u64>().enumerate() {
            if let Some(score) = cache.get(words) {
                self.scores.set(place, score);
                continue;
            }
            let index = *asked_as.entry(words).or_insert_with(|| {
                unknown.push(genomes.get(place));
                unknown.len() - 1
            });
            places.push((place, index));
        }
        drop(cache);
        if unknown.is_empty() {
            return Ok(());
        }

        let mut answers = Scores::new(unknown.len(), self.scores.length);
        ask(problem, &unknown, &mut answers, self.description.retries)?;
        let mut cache = self.sharing.cache.lock();
        for (place, index) in places {
            match answers.failures.binary_search_by_key(&index, |failure| failure.index) {
                Ok(found) => {
                    let Failure { kind, cause, .. } = &answers.failures[found];
                    self.scores.fail(place, *kind, cause);
                }
                Err(_) => {
                    self.scores.set(place, answers.get(index));
                    cache.insert(genomes.row(place), answers.get(index));
                }
            }
        }
        Ok(())
    }
}

/// Asks the problem, and again for what crashed or timed out. The failures that remain, and the
/// scores that are not finite, end up as failures in order.
pub(super) fn ask(
    problem: &dyn Problem,
    genomes: &Batch,
    scores: &mut Scores,
    retries: u32,
) -> Result<(), Error> {
    problem.evaluate(genomes, scores)?;
    let all_finite = scores.numbers.iter().fold(true, |finite, number| finite & number.is_finite());
    if all_finite && scores.failures.is_empty() {
        return Ok(());
    }
    for _ in 0..retries {
        let may_pass = |failure: &mut Failure| failure.kind != FailureKind::NotFinite;
        let again: Vec<usize> =
            scores.failures.extract_if(.., may_pass).map(|failure| failure.index).collect();
        if again.is_empty() {
            break;
        }
        let batch = gather(genomes, again.iter().copied());
        let mut answers = scores.subset(again.iter().copied());
        problem.evaluate(&batch, &mut answers)?;
        scores.merge(answers, |index| again[index]);
    }

    let mut has_failed = vec![false; genomes.len()];
    scores.failures.retain(|failure| !std::mem::replace(&mut has_failed[failure.index], true));
    for (index, genome) in genomes.iter().enumerate().filter(|(index, _)| !has_failed[*index]) {
        if let Some(number) = scores.get(index).iter().find(|number| !number.is_finite()) {
            let cause = format!("a fitness must be finite, but is {number} for {genome:?}");
            scores.fail(index, FailureKind::NotFinite, cause);
        }
    }
    scores.failures.sort_by_key(|failure| failure.index);
    Ok(())
}

/// The cost of a score. With several objectives, a feasible one's is 0 until it is ranked.
pub(super) fn cost_of(description: &Description, score: &[f64]) -> Result<f64, Error> {
    let cost =
        if description.objectives.is_some() { 0.0 } else { description.goal.orient(score[0]) };
    if !description.constrained {
        return Ok(cost);
    }
    let violation = score[score.len() - 1];
    if violation < 0.0 {
        return Err(Error::new(format!(
            "a violation cannot be negative, but is {violation}; add up max(0, g) over the constraints g"
        )));
    }
    if violation > 0.0 {
        return Ok(cost::of_violation(violation));
    }
    if cost >= cost::FEASIBLE_LIMIT {
        return Err(Error::new(format!(
            "a feasible fitness must be within {:e} of 0, but is {:e}; give a violation in place of a penalty",
            cost::FEASIBLE_LIMIT,
            score[0]
        )));
    }
    Ok(cost)
}
