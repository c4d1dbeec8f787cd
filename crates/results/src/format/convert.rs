//! Between the engine's types and the stored ones.

use archipel_core::solution::to_json;
use archipel_islands::{Extras, FinalMember, FrontPoint, Reason, RunResult, Summary};
use archipel_study::{Group, Run};

use super::run::{
    Logs, Provenance, RunKeys, StopRule, StoredExtras, StoredFrontPoint, StoredMember,
    StoredResult, StoredRun, TracePoint,
};

impl StoredRun {
    /// The record of a run that has ended in this way.
    pub fn of(run: &Run<'_>, result: StoredResult, logs: Logs) -> Self {
        let Group { study, phase, algorithm, setting, instance, initial, .. } = run.group;
        let provenance = Provenance {
            phase,
            algorithm: algorithm.owner(setting, instance.class).into(),
            setting: setting.basis(instance.class).into(),
            label: setting.label.clone(),
            instance: instance.name.clone(),
            content: Some(instance.content),
            replicate: run.replicate,
        };
        let keys = RunKeys {
            problem: study.problem_key(instance),
            conditions: study.conditions(phase, instance),
            initial,
            family: run.family(),
            limits: [instance.stop.evaluations, instance.stop.generations],
        };
        Self { id: run.id, provenance, keys: Some(keys), result, logs, continuation: None }
    }
}

impl StoredResult {
    /// A run's result as it is stored.
    pub fn of(run: &Run<'_>, result: RunResult) -> Self {
        let shape = run.group.instance.problem.describe().shape;
        let is_named = shape.named_variables().is_some() && !result.solution.is_empty();
        let named_solution = is_named.then(|| to_json(&shape, &result.solution));
        let points = result.trace.points().iter();
        Self {
            stop: result.reason.into(),
            best: result.best,
            evaluations: result.evaluations,
            neighbours: result.neighbours,
            generations: result.generations,
            trace: points
                .map(|point| TracePoint { evaluation: point.evaluation, cost: point.cost })
                .collect(),
            thinning: (0, 0),
            seconds: result.seconds,
            solution: result.solution,
            extras: StoredExtras { named_solution, ..result.extras.into() },
        }
    }
}

impl From<Extras> for StoredExtras {
    fn from(extras: Extras) -> Self {
        let point = |own: FrontPoint| StoredFrontPoint {
            objectives: own.objectives,
            solution: own.solution,
        };
        let member = |own: FinalMember| StoredMember {
            island: own.island as u64,
            fitness: own.fitness,
            solution: own.solution,
        };
        Self {
            violation: extras.violation,
            constraints: extras.constraints,
            failures: extras.failures,
            failure_kinds: extras.failure_kinds,
            timed_out: extras.timed_out,
            best_seen: extras.best_seen,
            failed_reevaluations: extras.failed_reevaluations,
            front: extras.front.into_iter().map(point).collect(),
            population: extras.population.into_iter().map(member).collect(),
            route: extras.route.map(|route| route.to_string()),
            summary: extras
                .summary
                .and_then(|own| postcard::to_stdvec(&own).ok())
                .unwrap_or_default(),
            read_budget: extras.read_budget,
            ..Self::default()
        }
    }
}

impl StoredExtras {
    /// What the run's islands did, if it stores their summary.
    pub fn islands(&self) -> Option<Summary> {
        postcard::from_bytes(&self.summary).ok()
    }
}

impl From<Reason> for StopRule {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Target => Self::Target,
            Reason::Evaluations => Self::Evaluations,
            Reason::Generations => Self::Generations,
            Reason::Stagnation => Self::Stagnation,
            Reason::Seconds => Self::Seconds,
            Reason::Stopped => Self::Stopped,
        }
    }
}
