//! How a run ended, and the last checks on what it reports.

use archipel_core::evaluator::{Improvement, Reevaluation, reevaluate, score_in_full};
use archipel_core::genome::{Batch, Genome};
use archipel_core::kinds::Number;
use archipel_core::{Error, Objectives, Population, cost};
use serde::{Deserialize, Serialize};

use crate::checkpoint::Totals;
use crate::front::{self, FrontPoint};
use crate::{Model, Reason, Trace};

/// How a run ended.
#[derive(Debug, Clone, PartialEq)]
pub struct RunResult {
    /// The rule that ended it.
    pub reason: Reason,
    /// The best fitness found, which is infinite if nothing was feasible. Under noise it is the
    /// solution's mean, and with several objectives the front's hypervolume.
    pub best: f64,
    /// The best solution. With several objectives there is a front in its place.
    pub solution: Vec<f64>,
    /// The evaluations spent.
    pub evaluations: u64,
    /// Those of them that local search spent.
    pub neighbours: u64,
    /// The generation in which it ended.
    pub generations: u64,
    /// How its best cost moved. It starts at the first feasible genome, and ends on `best`.
    pub trace: Trace,
    /// The time that it took.
    pub seconds: f64,
    /// What only some problems and logs give.
    pub extras: Extras,
}

/// The parts of a result that only some problems and logs give. The default has none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    /// Under constraints, the solution's violation.
    pub violation: Option<f64>,
    /// How many evaluations failed.
    pub failures: u64,
    /// Why the first of them did.
    pub first_failure: Option<String>,
    /// Whether one was a timeout, so that the run may not repeat.
    pub timed_out: bool,
    /// Under noise, the lucky score for which the solution was chosen.
    pub best_seen: Option<f64>,
    /// Under noise, how many of the solution's final scores failed.
    pub failed_reevaluations: u64,
    /// With several objectives, the front of all islands together.
    pub front: Vec<FrontPoint>,
    /// Under `log.population`, the members at the end.
    pub population: Vec<FinalMember>,
}

/// A member at the end of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FinalMember {
    /// Its island.
    pub island: usize,
    /// Its fitness, unless it is infeasible, has failed, or has several objectives.
    pub fitness: Option<f64>,
    /// Its solution.
    pub solution: Vec<f64>,
}

/// What a run has when it stops.
pub(crate) struct Ending<'a> {
    pub model: &'a Model,
    pub seed: u64,
    pub totals: &'a Totals,
    /// The best genome of the island that made the last improvement.
    pub best: Option<Genome<'a>>,
    /// Each island's members.
    pub members: Vec<&'a Population>,
}

impl Ending<'_> {
    pub fn result(&self, reason: Reason, seconds: f64) -> Result<RunResult, Error> {
        let (totals, description) = (self.totals, &self.model.description);
        if totals.failures.count == totals.evaluations {
            return Err(Error::new(match &totals.failures.first {
                Some(cause) => format!("every evaluation failed; the first because {cause}"),
                None => "the run ended before its first evaluation".into(),
            }));
        }
        let mut result = RunResult {
            reason,
            best: f64::NAN,
            solution: Vec::new(),
            evaluations: totals.evaluations,
            neighbours: totals.neighbours,
            generations: totals.generation,
            trace: totals.trace.clone(),
            seconds,
            extras: Extras {
                failures: totals.failures.count,
                first_failure: totals.failures.first.clone(),
                timed_out: totals.failures.timed_out,
                population: self.final_members(),
                ..Extras::default()
            },
        };
        match &description.objectives {
            Some(objectives) => self.add_front(objectives, &mut result)?,
            None => self.add_solution(&mut result)?,
        }
        result.trace.keep_feasible(description.constrained);
        result.best = description.goal.orient(result.trace.best());
        Ok(result)
    }

    fn add_solution(&self, result: &mut RunResult) -> Result<(), Error> {
        let (problem, description) = (self.model.problem(), &self.model.description);
        let best = self.best.ok_or_else(|| Error::new("the run has no best genome"))?;
        check(best)?;
        result.solution = problem.solution(best);
        let mut genome = Batch::new(description.shape.clone());
        genome.push(best);
        if description.reevaluate.is_some() {
            result.extras.best_seen = description.fitness(result.trace.best());
            let Reevaluation { cost, failures, timed_out } =
                reevaluate(problem, &genome, self.seed)?;
            result.extras.failed_reevaluations = failures;
            result.extras.timed_out |= timed_out;
            result.trace.set(Improvement { evaluation: result.evaluations, cost });
        } else if self.totals.used_deltas {
            self.check_deltas(score_in_full(problem, &genome)?.get(0)[0])?;
        }
        result.extras.violation =
            description.constrained.then(|| cost::violation(result.trace.best()));
        Ok(())
    }

    /// Fails unless the fitness that deltas led to is the solution's own.
    fn check_deltas(&self, fitness: f64) -> Result<(), Error> {
        let trace = &self.totals.trace;
        let claimed = self.model.description.goal.orient(trace.best());
        // A sum of real deltas is off in the last digits of the largest fitness on its way.
        let first = trace.points().first().map_or(0.0, |point| point.cost.abs());
        let is_exact = |number: f64| number.fract() == 0.0 && (1.0..9e15).contains(&number.abs());
        let tolerance = if is_exact(fitness) && claimed.fract() == 0.0 {
            0.0
        } else {
            (1e-9 * fitness.abs()).max(1e-12 * first)
        };
        if (fitness - claimed).abs() <= tolerance {
            return Ok(());
        }
        Err(Error::new(format!(
            "the final solution scores {}, but deltas put it at {}: `Moves::delta` or \
             `Moves::apply` disagrees with the problem's score, or an optimizer charged a wrong cost",
            Number(fitness),
            Number(claimed)
        )))
    }

    fn add_front(&self, objectives: &Objectives, result: &mut RunResult) -> Result<(), Error> {
        if let Some(front) = front::of(self.members.iter().copied()) {
            front.genomes().iter().try_for_each(check)?;
            result.extras.front = front::points(&front, objectives, self.model.problem());
        }
        let costs = self.members.iter().flat_map(|members| members.costs());
        let least = costs.copied().fold(f64::INFINITY, f64::min);
        result.extras.violation =
            self.model.description.constrained.then(|| cost::violation(least));
        Ok(())
    }

    fn final_members(&self) -> Vec<FinalMember> {
        let (model, mut all) = (self.model, Vec::new());
        for (island, members) in self.members.iter().enumerate().filter(|_| model.log.population) {
            all.extend(members.iter().map(|member| FinalMember {
                island,
                fitness: model.description.fitness(member.cost),
                solution: model.problem.solution(member.genome),
            }));
        }
        all
    }
}

fn check(genome: Genome<'_>) -> Result<(), Error> {
    genome.check().map_err(|error| Error::new(format!("an operator broke a genome: {error}")))
}
