//! Between the engine's types and the stored ones.

use archipel_islands::{Checkpoint, Outcome, Reason};
use archipel_study::Run;

use super::checkpoint::RunState;
use super::hashes::suite_hash;
use super::journal::{Provenance, StopRule, StoredResult, TracePoint};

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

impl From<Outcome> for StoredResult {
    fn from(result: Outcome) -> Self {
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
            extras: Default::default(),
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
    postcard::from_bytes(&postcard::to_stdvec(&state).ok()?).ok()
}
