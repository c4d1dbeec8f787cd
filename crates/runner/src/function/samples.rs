//! The genomes of a run that become probes: the first, the first infeasible one, and the best.

use archipel_core::genome::Batch;
use archipel_core::solution::to_json;
use archipel_core::{Description, Problem};
use archipel_results::{Probe, Role};

/// How many of a run's first answers are kept.
const FIRST: usize = 2;

/// A genome that the function has been asked about.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub problem: &'a dyn Problem,
    pub batch: &'a Batch,
    /// The genome's place in the batch.
    pub index: usize,
    pub seed: u64,
}

/// A score's violation and its first objective as a cost. The lower, the better.
pub(super) fn quality(description: &Description, score: &[f64]) -> (f64, f64) {
    let goal = description.objectives.as_ref().map_or(description.goal, |all| all.goals[0]);
    (description.violation(score), goal.orient(score[0]))
}

pub(super) struct Samples {
    problem: u64,
    first_taken: usize,
    has_infeasible: bool,
    best_quality: (f64, f64),
    /// Those not yet handed over, and the best apart with its solution.
    probes: Vec<Probe>,
    best: Option<(Probe, Vec<f64>)>,
}

impl Samples {
    pub fn new(problem: u64) -> Self {
        let (first_taken, has_infeasible, probes, best) = Default::default();
        let best_quality = (f64::INFINITY, f64::INFINITY);
        Self { problem, first_taken, has_infeasible, best_quality, probes, best }
    }

    /// Without constraints, the cost below which an answer is wanted.
    pub fn bar(&self) -> f64 {
        if self.first_taken < FIRST { f64::INFINITY } else { self.best_quality.1 }
    }

    /// Keeps an answer if it is one of those wanted.
    pub fn offer(&mut self, question: Question<'_>, score: &[f64], quality: (f64, f64)) {
        let (genome, seed) = (question.batch.get(question.index), question.seed);
        let ((violation, cost), problem) = (quality, self.problem);
        let probe = |role| {
            let (genes, score, solution) = (genome.numbers(), score.to_vec(), String::new());
            Probe { problem, role, genes, seed, score, violation, cost, solution }
        };
        if violation > 0.0 && !self.has_infeasible {
            self.has_infeasible = true;
            self.probes.push(probe(Role::Infeasible));
        } else if self.first_taken < FIRST {
            self.first_taken += 1;
            self.probes.push(probe(Role::First));
        }
        if quality < self.best_quality {
            self.best_quality = quality;
            self.best = Some((probe(Role::Best), question.problem.solution(genome)));
        }
    }

    /// Hands over those that are new.
    pub fn take(&mut self, description: &Description) -> impl Iterator<Item = Probe> {
        let best = self.best.take().map(|(probe, solution)| Probe {
            solution: to_json(&description.shape, &solution),
            ..probe
        });
        self.probes.drain(..).chain(best)
    }
}
