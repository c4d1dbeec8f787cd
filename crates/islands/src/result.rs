//! How a run ended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{FrontPoint, Reason, Route, Summary, Trace};

/// How a run ended.
#[derive(Debug, Clone, PartialEq)]
pub struct RunResult {
    /// The rule that ended it.
    pub reason: Reason,
    /// The best fitness found, which is infinite if nothing was feasible. Under noise it is the
    /// solution's mean, and with several objectives the front's hypervolume.
    pub best: f64,
    /// The best solution, unless every evaluation failed. With several objectives there is a front
    /// in its place.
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
    /// The value of each constraint at the solution, if the problem gives them one by one.
    pub constraints: Vec<f64>,
    /// How many evaluations failed.
    pub failures: u64,
    /// How many of each kind, which is the first line of the cause.
    pub failure_kinds: BTreeMap<String, u64>,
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
    /// With several islands, those that the solution's line passed through. It ends where the
    /// solution was first evaluated.
    pub route: Option<Route>,
    /// Under `log.summary`, what the islands did.
    pub summary: Option<Summary>,
    /// Whether a search or an operator asked about the budget, so that a longer run may differ.
    pub read_budget: bool,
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
