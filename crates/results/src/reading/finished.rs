//! Finished runs as they are found, and which of them count.

use std::collections::{HashMap, HashSet};

use archipel_analysis::Observation;
use archipel_study::{Failure, Phase};

use crate::schedule::{FinishedRuns, Position, Schedule, Slot, Stage};
use archipel_study::identity::RunId;

/// A finished run, without its solution and logs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RunSummary {
    /// Its `run_id`.
    pub id: RunId,
    /// Its place in the study.
    pub slot: Slot,
    /// How it ended.
    pub observation: Observation,
    /// How many of its evaluations failed.
    pub failures: u64,
    /// The generation in which it ended.
    pub generations: u64,
    /// The time that it took, if that is known.
    pub seconds: Option<f64>,
}

/// Finished runs in no order, whether or not the study still needs them.
#[derive(Default)]
pub(super) struct Finished {
    by_slot: HashMap<Slot, RunSummary>,
    /// The algorithms and settings that have runs of `[confirm]`.
    confirmed: HashSet<(usize, usize)>,
}

impl Finished {
    /// Adds a run, and says whether it is new.
    pub fn add(&mut self, run: RunSummary) -> bool {
        if run.slot.phase == Phase::Confirm {
            self.confirmed.insert((run.slot.algorithm, run.slot.setting));
        }
        let is_new = !self.by_slot.contains_key(&run.slot);
        self.by_slot.entry(run.slot).or_insert(run);
        is_new
    }

    pub fn count(&self) -> usize {
        self.by_slot.len()
    }

    /// The runs that the study needs, in plan order, and how far they bring it.
    pub fn that_count(
        mut self,
        schedule: &Schedule,
    ) -> Result<(Vec<RunSummary>, Position), Failure> {
        let position = schedule.position(&mut self)?;
        let slots = position.stages().flat_map(Stage::slots);
        Ok((slots.filter_map(|slot| self.by_slot.get(&slot).copied()).collect(), position))
    }
}

impl FinishedRuns for Finished {
    fn has(&mut self, slot: Slot) -> bool {
        self.by_slot.contains_key(&slot)
    }

    fn observation(&mut self, slot: Slot) -> Result<Option<Observation>, Failure> {
        Ok(self.by_slot.get(&slot).map(|run| run.observation))
    }

    fn has_confirming_runs(&self, algorithm: usize, setting: usize) -> bool {
        self.confirmed.contains(&(algorithm, setting))
    }
}
