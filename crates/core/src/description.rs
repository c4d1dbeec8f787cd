//! What a problem says about itself.

use crate::genome::Shape;
use crate::{Constraint, Error, cost};

/// Which way fitness improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Lower is better.
    Minimize,
    /// Higher is better.
    Maximize,
}

impl Goal {
    /// Turns a fitness into a cost, for which lower is better, or a cost back into a fitness.
    #[inline(always)]
    pub fn orient(self, value: f64) -> f64 {
        // Either sum turns -0 into 0.
        match self {
            Self::Minimize => 0.0 + value,
            Self::Maximize => 0.0 - value,
        }
    }
}

/// What follows from an evaluation that fails.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnFailure {
    /// The sweep ends with an error.
    #[default]
    Stop,
    /// The genome costs its evaluation, and ranks below all others.
    Worst,
}

/// The objectives of a problem that has several.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Objectives {
    /// Which way each improves.
    pub goals: Vec<Goal>,
    /// The point from which the hypervolume is measured.
    pub reference: Vec<f64>,
}

impl Objectives {
    /// Turns a point's objectives into ones that are all minimised, or back.
    pub fn orient(&self, point: &[f64]) -> Vec<f64> {
        self.goals.iter().zip(point).map(|(goal, &value)| goal.orient(value)).collect()
    }
}

/// A problem's genome and goal, and how its evaluations behave.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Description {
    /// What a genome looks like.
    pub shape: Shape,
    /// Which way fitness improves. With several objectives, the hypervolume is maximised.
    pub goal: Goal,
    /// The best possible fitness, if it is known. It is the default `stop.target`.
    pub optimum: Option<f64>,
    /// The default `stop.target`, where that is not the optimum.
    pub target: Option<f64>,
    /// The objectives, if there are several.
    pub objectives: Option<Objectives>,
    /// Whether each score ends with a violation, or with a value for each of `constraints`.
    pub constrained: bool,
    /// The constraints, if the problem gives a value for each and leaves adding them to the engine.
    pub constraints: Vec<Constraint>,
    /// What follows from a failed evaluation.
    pub on_failure: OnFailure,
    /// How often a genome is tried again, free of charge, after a crash or a timeout.
    pub retries: u32,
    /// If the fitness is noisy, how often the final solution is scored again.
    pub reevaluate: Option<u32>,
    /// Whether a run remembers its scores, so that it need not ask twice.
    pub cache: bool,
    /// Whether a generation must reach the problem in one batch, however slow that is.
    pub whole_batches: bool,
    /// Whether the pending genomes of all islands reach the problem in one batch.
    pub gathers_islands: bool,
}

impl Description {
    /// A problem whose optimum is not known.
    pub fn new(shape: Shape, goal: Goal) -> Self {
        Self {
            shape,
            goal,
            optimum: None,
            target: None,
            objectives: None,
            constrained: false,
            constraints: Vec::new(),
            on_failure: OnFailure::Stop,
            retries: 0,
            reevaluate: None,
            cache: false,
            whole_batches: false,
            gathers_islands: false,
        }
    }

    /// A problem with several objectives. Its fitness is the hypervolume up to `reference`. If
    /// that is empty, a run has a front but no fitness, and a comparison finds a reference.
    pub fn multi_objective(shape: Shape, goals: Vec<Goal>, reference: Vec<f64>) -> Self {
        let objectives = Some(Objectives { goals, reference });
        Self { objectives, ..Self::new(shape, Goal::Maximize) }
    }

    /// Adds the known optimum.
    #[must_use]
    pub fn with_optimum(self, optimum: f64) -> Self {
        Self { optimum: Some(optimum), ..self }
    }

    /// Sets the default `stop.target` apart from the optimum.
    #[must_use]
    pub fn with_target(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Says that each score ends with a violation, which is 0 for a feasible genome.
    #[must_use]
    pub fn with_constraints(self) -> Self {
        Self { constrained: true, ..self }
    }

    /// Says that each score ends with a value for each of these constraints.
    #[must_use]
    pub fn with_each_constraint(self, constraints: Vec<Constraint>) -> Self {
        Self { constrained: !constraints.is_empty(), constraints, ..self }
    }

    /// Says what follows from a failed evaluation, after how many retries.
    #[must_use]
    pub fn with_failures(self, on_failure: OnFailure, retries: u32) -> Self {
        Self { on_failure, retries, ..self }
    }

    /// Says that the fitness is noisy. A run reports the mean of `reevaluate` further scores.
    #[must_use]
    pub fn with_noise(self, reevaluate: u32) -> Self {
        Self { reevaluate: Some(reevaluate), ..self }
    }

    /// Has each run remember its scores. A genome that it meets again still costs an evaluation.
    #[must_use]
    pub fn with_cache(self) -> Self {
        Self { cache: true, ..self }
    }

    /// Keeps the engine from sharing a slow batch among threads, for a problem that gains nothing
    /// by it.
    #[must_use]
    pub fn with_whole_batches(self) -> Self {
        Self { whole_batches: true, ..self }
    }

    /// How many numbers a genome's score has: the objectives, then a violation or the values of
    /// the constraints.
    pub fn score_length(&self) -> usize {
        self.objective_count() + self.constraints.len().max(self.constrained.into())
    }

    fn objective_count(&self) -> usize {
        self.objectives.as_ref().map_or(1, |all| all.goals.len())
    }

    /// The part of a score that has a value for each of `constraints`.
    pub fn constraint_values<'a>(&self, score: &'a [f64]) -> &'a [f64] {
        &score[score.len() - self.constraints.len()..]
    }

    /// How far a score is from feasible: 0 if it is.
    pub fn violation(&self, score: &[f64]) -> f64 {
        if self.constrained && self.constraints.is_empty() {
            return score[score.len() - 1];
        }
        let pairs = self.constraints.iter().zip(self.constraint_values(score));
        pairs.fold(0.0, |sum, (constraint, &value)| sum + constraint.violation(value))
    }

    /// Whether a score is an answer, and no failure. Only a feasible one needs finite objectives.
    pub fn is_answer(&self, score: &[f64]) -> bool {
        let violation = self.violation(score);
        let is_finite = || score[..self.objective_count()].iter().all(|own| own.is_finite());
        violation.is_finite() && (violation > 0.0 || is_finite())
    }

    /// The fitness that a cost stands for, unless it stands for a violation, a failure or a rank.
    pub fn fitness(&self, cost: f64) -> Option<f64> {
        let is_fitness = self.objectives.is_none() && cost::is_feasible(cost, self.constrained);
        is_fitness.then(|| self.goal.orient(cost))
    }

    /// Fails if it asks for things that contradict each other.
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |key, cause: &str| Err(Error::new(cause).at(key));
        if self.reevaluate == Some(0) {
            return refuse("reevaluate", "a noisy solution must be scored again at least once");
        }
        if self.reevaluate.is_some() && self.cache {
            return refuse("cache", "a `cache` would freeze the luck of a `noisy` fitness");
        }
        let Some(Objectives { goals, reference }) = &self.objectives else { return Ok(()) };
        if goals.len() < 2 {
            return refuse("goal", "a list of goals needs at least two");
        }
        let has_each = reference.is_empty() || reference.len() == goals.len();
        if !has_each || !reference.iter().all(|value| value.is_finite()) {
            let count = goals.len();
            let cause = format!("`reference` needs a number for each of the {count} objectives");
            return refuse("reference", &cause);
        }
        if self.reevaluate.is_some() {
            let cause = "`noisy` works with one objective: a front would be made of lucky scores";
            return refuse("noisy", cause);
        }
        Ok(())
    }
}
