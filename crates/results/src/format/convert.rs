//! Between the engine's types and the stored ones.

use archipel_core::deme::{Packed, Snapshot};
use archipel_core::evaluator::Improvement;
use archipel_core::solution::to_json;
use archipel_islands::{
    Checkpoint, Extras, FinalMember, FrontPoint, Reason, RunResult, Totals, Trace,
};
use archipel_study::Run;

use super::checkpoint::{Genomes, IslandState, RunState};
use super::hashes::suite_hash;
use super::journal::{
    Provenance, StopRule, StoredExtras, StoredFrontPoint, StoredMember, StoredResult, TracePoint,
};

impl Provenance {
    /// The place of a planned run.
    pub fn of(run: &Run<'_>) -> Self {
        Self {
            phase: run.group.phase,
            algorithm: run.group.algorithm.name.clone(),
            setting: run.group.setting.id.clone(),
            label: run.group.setting.label.clone(),
            instance: run.group.instance.name.clone(),
            content: Some(match run.group.instance.table {
                Some(_) => suite_hash(run.group.instance),
                None => run.group.instance.content,
            }),
            replicate: run.replicate,
        }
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
            failures: extras.failures,
            first_failure: extras.first_failure,
            timed_out: extras.timed_out,
            best_seen: extras.best_seen,
            failed_reevaluations: extras.failed_reevaluations,
            named_solution: None,
            front: extras.front.into_iter().map(point).collect(),
            population: extras.population.into_iter().map(member).collect(),
        }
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
        }
    }
}

/// The engine's checkpoint for one that the first release saved.
pub fn upgrade_checkpoint(state: RunState) -> Option<Checkpoint> {
    let RunState { islands, totals, elapsed } = state;
    let point = |point: TracePoint| Improvement { evaluation: point.evaluation, cost: point.cost };
    let totals = Totals {
        generation: totals.generation,
        evaluations: totals.evaluations,
        neighbours: totals.neighbours,
        trace: Trace::from_parts(totals.trace.into_iter().map(point).collect(), totals.thinning),
        improved_in: totals.improved_in,
        improved_on: totals.improved_on,
        islands: totals.islands,
        ..Totals::default()
    };
    let islands = islands.into_iter().map(upgrade_island).collect::<Option<_>>()?;
    Some(Checkpoint { islands, totals, elapsed })
}

fn upgrade_island(island: IslandState) -> Option<Snapshot> {
    let packed = |Genomes { words, costs }| Packed { words, costs, objectives: Vec::new() };
    let learnt_mutation_rate = None::<f64>;
    Some(Snapshot {
        members: packed(island.members),
        best: packed(island.best),
        evaluations_left: island.evaluations_left,
        random: postcard::from_bytes(&postcard::to_stdvec(&island.random).ok()?).ok()?,
        memory: island.search_memory,
        seeds_used: 0,
        search: postcard::to_stdvec(&(island.stall, island.settling, learnt_mutation_rate)).ok()?,
    })
}
