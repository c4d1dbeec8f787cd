//! The making of a run's result, and the last checks on what it reports.

use archipel_core::evaluator::{Improvement, Reevaluation, reevaluate, score_in_full};
use archipel_core::genome::{Batch, Genome};
use archipel_core::kinds::Number;
use archipel_core::{Error, Objectives, Population, cost};

use super::{Archipelago, Finish};
use crate::clock::end_of;
use crate::{Extras, FinalMember, FrontPoint, Observer, Reason, RunResult, front};

/// Each island's members at the end, if it has any.
type Members<'a> = [Option<&'a Population>];

impl Archipelago<'_> {
    pub(super) fn result(
        &mut self,
        finish: Finish,
        observer: &mut dyn Observer,
    ) -> Result<RunResult, Error> {
        let (model, kept) = (self.model, self.aggregator.kept_members());
        let all_count = self.islands.iter().all(|own| own.ends_run_at(&self.clock).is_none());
        // An island's members are those of its last break. With none, it has what it scored.
        let members = self.islands.iter().zip(&kept).zip(&self.aggregator.totals.islands);
        let members = Vec::from_iter(members.map(|((island, kept), merged)| {
            let is_finder = island.index == self.aggregator.totals.improved_on;
            let has_begun =
                island.deme.generations() > 0 && (merged.generations > 0 || all_count || is_finder);
            kept.as_ref().or(has_begun.then(|| island.deme.members()))
        }));
        if !(finish.is_whole && model.measures_front(self.aggregator.totals.generation)) {
            self.aggregator.measure_front(members.iter().copied().flatten());
        }
        self.aggregator.close_run(finish.is_whole, &self.clock, finish.time, observer);

        let (totals, description) = (&self.aggregator.totals, &model.description);
        let reason = if self.aggregator.has_reached_target() {
            Reason::Target
        } else if Some(totals.evaluations()) == model.stop.evaluations {
            Reason::Evaluations
        } else {
            finish.reason
        };
        if totals.evaluations() == 0 {
            return Err(Error::new("the run ended before its first evaluation"));
        }
        let mut result = RunResult {
            reason,
            best: f64::NAN,
            solution: Vec::new(),
            evaluations: totals.evaluations(),
            neighbours: totals.neighbours(),
            generations: totals.generation,
            trace: totals.trace.clone(),
            seconds: (self.earlier + self.started.elapsed()).as_secs_f64(),
            extras: Extras {
                failures: totals.failures.count,
                failure_kinds: totals.failures.kinds.clone(),
                first_failure: totals.failures.first.clone(),
                timed_out: totals.failures.timed_out,
                population: self.final_members(&members),
                summary: model.log.summary.then(|| totals.summary.clone()),
                read_budget: self.has_read_budget(),
                ..Extras::default()
            },
        };
        match &description.objectives {
            Some(objectives) => self.add_front(&members, objectives, &mut result)?,
            None => self.add_solution(&mut result)?,
        }
        if let Some(summary) = &mut result.extras.summary {
            summary.route.clone_from(&result.extras.route);
        }
        result.trace.keep_feasible(description.constrained);
        result.best = description.goal.orient(result.trace.best());
        Ok(result)
    }

    fn add_solution(&self, result: &mut RunResult) -> Result<(), Error> {
        let (problem, description) = (self.model.problem(), &self.model.description);
        let totals = &self.aggregator.totals;
        let finder = &self.islands[totals.improved_on];
        let counted = totals.islands[finder.index].evaluations;
        let Some(best) = finder.deme.best_within(counted) else {
            result.extras.violation = description.constrained.then_some(f64::INFINITY);
            return Ok(());
        };
        check(best.genome)?;
        result.solution = problem.solution(best.genome);
        result.extras.route = finder.route_of_best(counted).filter(|_| self.islands.len() > 1);
        for hop in result.extras.route.iter_mut().flat_map(|route| &mut route.hops) {
            let moment = end_of(self.clock.time(hop.island, hop.evaluations));
            let counts = totals.islands.iter().enumerate();
            hop.evaluations =
                counts.map(|(own, all)| self.clock.count(own, moment).min(all.evaluations)).sum();
        }

        let (mut genome, mut score) = (Batch::new(description.shape.clone()), best.score.to_vec());
        genome.push(best.genome);
        if description.reevaluate.is_some() {
            result.extras.best_seen = description.fitness(result.trace.best());
            let Reevaluation { cost, score: mean, failures, timed_out } =
                reevaluate(problem, &genome, self.seed)?;
            result.extras.failed_reevaluations = failures;
            result.extras.timed_out |= timed_out;
            result.trace.set(Improvement { evaluation: result.evaluations, cost });
            score = if cost < cost::FAILED { mean } else { Vec::new() };
        } else if self.islands.iter().any(|island| island.deme.used_deltas()) {
            self.check_deltas(score_in_full(problem, &genome)?.get(0)[0])?;
        }
        self.add_violation(result.trace.best(), &score, result);
        Ok(())
    }

    fn add_violation(&self, cost: f64, score: &[f64], result: &mut RunResult) {
        let description = &self.model.description;
        if description.constrained && (score.is_empty() || cost == cost::FAILED) {
            result.extras.violation = Some(cost::violation(cost));
        } else if description.constrained {
            result.extras.violation = Some(description.violation(score));
            result.extras.constraints = description.constraint_values(score).to_vec();
        }
    }

    /// Fails unless the fitness that deltas led to is the solution's own.
    fn check_deltas(&self, fitness: f64) -> Result<(), Error> {
        let trace = &self.aggregator.totals.trace;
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

    fn add_front(
        &self,
        members: &Members<'_>,
        objectives: &Objectives,
        result: &mut RunResult,
    ) -> Result<(), Error> {
        if let Some(front) = front::of(members.iter().copied().flatten()) {
            front.genomes().iter().try_for_each(check)?;
            result.extras.front.extend(front.iter().map(|member| FrontPoint {
                objectives: objectives.orient(member.objectives),
                solution: self.model.problem.solution(member.genome),
            }));
        }
        let fittest = members.iter().flatten().filter_map(|members| members.fittest());
        let least = fittest.min_by(|a, b| a.cost.total_cmp(&b.cost));
        let (cost, score) = least.map_or((cost::FAILED, &[][..]), |own| (own.cost, own.score));
        self.add_violation(cost, score, result);
        // A front has no one solution whose constraints these could be.
        result.extras.constraints.retain(|_| result.extras.front.is_empty());
        Ok(())
    }

    fn final_members(&self, members: &Members<'_>) -> Vec<FinalMember> {
        let (model, mut all) = (self.model, Vec::new());
        for (island, members) in members.iter().enumerate().filter(|_| model.log.population) {
            all.extend(members.iter().flat_map(|own| own.iter()).map(|member| FinalMember {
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
