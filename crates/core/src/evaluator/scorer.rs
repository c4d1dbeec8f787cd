//! From a problem's answers to costs: noise seeds, the cache, retries, failures and constraints.

use std::collections::HashMap;
use std::sync::Arc;

use super::cache::Cache;
use super::counter::Budget;
use super::tally::{Answer, Note};
use crate::genome::raw::Raw;
use crate::genome::{Batch, canonical, gather};
use crate::scores::{Failure, FailureKind, StopRule, put_back, select};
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
    /// Whether each answer of the problem is noted.
    pub notes_answers: bool,
}

impl Sharing {
    /// For a run of one island.
    pub fn alone(seed: u64) -> Self {
        Self { seed, island: 0, islands: 1, cache: Arc::default(), notes_answers: false }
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
    /// On the latest batch's genomes, by their places.
    pub notes: Vec<(usize, Note)>,
}

impl Scorer {
    pub fn new(description: Description, sharing: Sharing, budget: &Budget) -> Self {
        let mut scores = Scores::new(0, description.score_length());
        let (problem, Budget { target, halted, .. }) = (description.clone(), budget.clone());
        let target = target.filter(|_| problem.objectives.is_none());
        let ends_run = move |score: &[f64], evaluation| {
            let reaches = |target| {
                let is_answer = !score.is_empty() && problem.is_answer(score);
                is_answer
                    && cost_of(&problem, score).is_ok_and(|own| own <= problem.goal.orient(target))
            };
            target.is_some_and(reaches) || halted.as_ref().is_some_and(|halted| halted(evaluation))
        };
        scores.stop_rule = Some(StopRule { ends_run: Arc::new(ends_run), earlier: 0 });
        Self { description, sharing, seeds_used: 0, scores, notes: Vec::new() }
    }

    /// Whether a cost plus a move's delta is the cost after the move.
    pub fn allows_deltas(&self) -> bool {
        self.scores.length == 1 && self.description.reevaluate.is_none()
    }

    /// Whether the problem ended the run in the latest batch.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.scores.stopped_after.is_some()
    }

    /// Gives each member its cost and its score, and drops those that the problem left out.
    /// `earlier` is how many evaluations the island has made.
    pub fn score(
        &mut self,
        problem: &dyn Problem,
        population: &mut Population,
        earlier: u64,
    ) -> Result<(), Error> {
        self.answer(problem, &population.genomes, earlier)?;
        if let Some(answered) = self.scores.stopped_after {
            population.resize(answered);
        }
        let (description, scores) = (&self.description, &self.scores);
        if scores.length == 1 {
            for (cost, &fitness) in population.costs.iter_mut().zip(&scores.numbers) {
                *cost = description.goal.orient(fitness);
            }
        } else {
            let objectives = description.objectives.as_ref().map_or(0, |all| all.goals.len());
            population.lay_out_scores(scores.length, objectives);
            let rows = population.scores.chunks_exact_mut(scores.length);
            for (index, (cost, row)) in population.costs.iter_mut().zip(rows).enumerate() {
                *cost = cost_of(description, scores.get(index))?;
                row.copy_from_slice(scores.get(index));
                orient(description, row);
            }
        }
        scores.failures.iter().for_each(|failure| population.costs[failure.index] = cost::FAILED);
        Ok(())
    }

    /// The cost of a batch's only genome, unless the problem left it out.
    pub fn score_one(
        &mut self,
        problem: &dyn Problem,
        genome: &Batch,
        earlier: u64,
    ) -> Result<Option<f64>, Error> {
        self.answer(problem, genome, earlier)?;
        match (self.scores.stopped_after, &self.scores.failures[..]) {
            (Some(0), _) => Ok(None),
            (_, []) => cost_of(&self.description, self.scores.get(0)).map(Some),
            _ => Ok(Some(cost::FAILED)),
        }
    }

    /// Copies the score behind the latest [`score_one`](Self::score_one), as a member keeps it.
    pub fn copy_latest(&self, score: &mut [f64]) {
        score.copy_from_slice(self.scores.get(0));
        orient(&self.description, score);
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

    /// Leaves in `scores` a score or a tolerated failure for each genome.
    fn answer(
        &mut self,
        problem: &dyn Problem,
        genomes: &Batch,
        earlier: u64,
    ) -> Result<(), Error> {
        self.draw_seeds(genomes.len());
        self.scores.reset(genomes.len());
        self.scores.stop_rule.iter_mut().for_each(|rule| rule.earlier = earlier);
        if self.description.cache {
            self.ask_unless_cached(problem, &canonical(genomes))?;
        } else {
            ask(problem, &self.description, genomes, &mut self.scores)?;
        }
        for Failure { index, kind, cause } in &self.scores.failures {
            if self.description.on_failure == OnFailure::Stop {
                return Err(Error::new(cause));
            }
            self.notes.push((*index, Note::Failed(*kind, cause.clone())));
        }
        if self.sharing.notes_answers {
            self.note_answers(problem, genomes);
        }
        Ok(())
    }

    fn note_answers(&mut self, problem: &dyn Problem, genomes: &Batch) {
        let mut failures = self.scores.failures.iter().peekable();
        for (index, genome) in genomes.iter().enumerate().take(self.scores.answered()) {
            let score = match failures.next_if(|failure| failure.index == index) {
                Some(failure) => Err(failure.cause.clone()),
                None => Ok(self.scores.get(index).to_vec()),
            };
            let answer = Answer { solution: problem.solution(genome), score };
            self.notes.push((index, Note::Answered(Box::new(answer))));
        }
        self.notes.sort_by_key(|(index, _)| *index);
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
        answers.stop_rule = self.scores.stop_rule.clone();
        ask(problem, &self.description, &unknown, &mut answers)?;
        if let Some(answered) = answers.stopped_after {
            let left_out = places.iter().position(|&(_, index)| index >= answered);
            self.scores.stop_after(left_out.map_or(genomes.len(), |first| places[first].0));
            places.truncate(left_out.unwrap_or(places.len()));
        }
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
    description: &Description,
    genomes: &Batch,
    scores: &mut Scores,
) -> Result<(), Error> {
    problem.evaluate(genomes, scores)?;
    // Only a number that is not finite carries into the sign bit.
    let carry = |number: &f64| number.abs().to_bits() + f64::MIN_POSITIVE.to_bits();
    let all_finite = scores.numbers.iter().map(carry).fold(0, |all, own| all | own) >> 63 == 0;
    if all_finite && scores.failures.is_empty() {
        return Ok(());
    }
    for _ in 0..description.retries {
        let may_pass = |failure: &mut Failure| failure.kind != FailureKind::NotFinite;
        let again: Vec<usize> =
            scores.failures.extract_if(.., may_pass).map(|failure| failure.index).collect();
        if again.is_empty() {
            break;
        }
        let batch = gather(genomes, again.iter().copied());
        let mut answers = select(scores, &again);
        problem.evaluate(&batch, &mut answers)?;
        put_back(scores, &again, answers);
    }

    let answered = scores.answered();
    let mut has_failed = Vec::from_iter((0..genomes.len()).map(|index| index >= answered));
    scores.failures.retain(|failure| !std::mem::replace(&mut has_failed[failure.index], true));
    for (index, genome) in genomes.iter().enumerate().filter(|(index, _)| !has_failed[*index]) {
        let score = scores.get(index);
        if let Some(number) = score.iter().find(|number| !number.is_finite())
            && !description.is_answer(score)
        {
            let cause = format!("a fitness must be finite, but is {number} for {genome:?}");
            scores.fail(index, FailureKind::NotFinite, cause);
        }
    }
    scores.failures.sort_by_key(|failure| failure.index);
    Ok(())
}

/// Turns a score's fitness or objectives so that lower is better, or back.
fn orient(description: &Description, score: &mut [f64]) {
    let only = std::slice::from_ref(&description.goal);
    let goals = description.objectives.as_ref().map_or(only, |all| &all.goals);
    score.iter_mut().zip(goals).for_each(|(value, goal)| *value = goal.orient(*value));
}

/// The cost of a score. With several objectives, a feasible one's is 0 until it is ranked.
pub(super) fn cost_of(description: &Description, score: &[f64]) -> Result<f64, Error> {
    let cost =
        if description.objectives.is_some() { 0.0 } else { description.goal.orient(score[0]) };
    if !description.constrained {
        return Ok(cost);
    }
    let violation = description.violation(score);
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
