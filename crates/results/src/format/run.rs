//! A finished run, as it is stored.

use std::collections::BTreeMap;

use archipel_analysis::Observation;
use archipel_core::solution::json_array;
use archipel_study::Phase;
use archipel_study::identity::RunId;
use serde::{Deserialize, Serialize};

use super::journal::Location;

/// A finished run.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredRun {
    /// Its `run_id`, under the name that its algorithm had.
    #[serde(with = "StoredId")]
    pub id: RunId,
    /// Which run it is, in words.
    pub provenance: Provenance,
    /// Which run it is, whatever the names. Format 1 has none.
    pub keys: Option<RunKeys>,
    /// How it ended.
    pub result: StoredResult,
    /// What it logged on the way.
    pub logs: Logs,
    /// The state from which it can go on under a larger budget, if that is kept.
    pub continuation: Option<Location>,
}

/// The hashes by which a study finds its runs among those of a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunKeys {
    /// Of the study's seed and the instance's problem.
    pub problem: u64,
    /// Of all but its setting, its starting members and its replicate.
    pub conditions: u64,
    /// Of its starting members, or 0.
    pub initial: u64,
    /// Of all but its budget.
    pub family: u64,
    /// That budget: `stop.evaluations` and `stop.generations`.
    pub limits: [Option<u64>; 2],
}

impl RunKeys {
    /// Whether its budget allows all that these limits do, and more.
    pub(crate) fn goes_beyond(&self, limits: [Option<u64>; 2]) -> bool {
        let most = |limit: Option<u64>| limit.unwrap_or(u64::MAX);
        let mut pairs = self.limits.into_iter().zip(limits);
        self.limits != limits && pairs.all(|(own, other)| most(own) >= most(other))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "RunId")]
pub(super) struct StoredId(pub u64);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Phase")]
enum StoredPhase {
    Search,
    Confirm,
}

/// A run's place in its study.
#[derive(Debug, Serialize, Deserialize)]
pub struct Provenance {
    /// Its phase.
    #[serde(with = "StoredPhase")]
    pub phase: Phase,
    /// Its algorithm's name, as its id has it.
    pub algorithm: String,
    /// Its setting's id on the instance's class.
    pub setting: String,
    /// Its setting's label when it ran.
    pub label: String,
    /// Its instance's name when it ran.
    pub instance: String,
    /// The hash of the instance's content; in format 1's suites, of all that defines it.
    pub content: Option<u64>,
    /// From 1.
    pub replicate: u64,
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredResult {
    /// The rule that ended it.
    pub stop: StopRule,
    /// The best fitness.
    pub best: f64,
    /// The solution with that fitness.
    pub solution: Vec<f64>,
    /// The evaluations spent.
    pub evaluations: u64,
    /// Those of them that local search spent.
    pub neighbours: u64,
    /// The generation in which it ended.
    pub generations: u64,
    /// How its best cost changed.
    pub trace: Vec<TracePoint>,
    /// How far the trace had been thinned, which means nothing once the run is over.
    pub(super) thinning: (u32, u64),
    /// The time that it took.
    pub seconds: f64,
    /// What only some studies have. It is written after the run.
    #[serde(skip)]
    pub extras: StoredExtras,
}

/// What only some runs have. It is stored by name, so a field may be added, but never renamed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredExtras {
    /// Under constraints, the solution's violation.
    #[serde(skip_serializing_if = "is_default")]
    pub violation: Option<f64>,
    /// Under `constraints`, the solution's value of each.
    #[serde(skip_serializing_if = "is_default")]
    pub constraints: Vec<f64>,
    /// The evaluations that failed.
    #[serde(skip_serializing_if = "is_default")]
    pub failures: u64,
    /// How many of each kind.
    #[serde(skip_serializing_if = "is_default")]
    pub failure_kinds: BTreeMap<String, u64>,
    /// Whether one of them was a timeout.
    #[serde(skip_serializing_if = "is_default")]
    pub timed_out: bool,
    /// Under noise, the luckiest score.
    #[serde(skip_serializing_if = "is_default")]
    pub best_seen: Option<f64>,
    /// Under noise, how many of the solution's final scores failed.
    #[serde(skip_serializing_if = "is_default")]
    pub failed_reevaluations: u64,
    /// With named variables, the `solution` cell.
    #[serde(skip_serializing_if = "is_default")]
    pub named_solution: Option<String>,
    /// With several objectives, the distinct members that no other dominates at the end.
    #[serde(skip_serializing_if = "is_default")]
    pub front: Vec<StoredFrontPoint>,
    /// Under `log.population`, the final members.
    #[serde(skip_serializing_if = "is_default")]
    pub population: Vec<StoredMember>,
    /// With several islands, those that the solution's line passed through, as in `3>0>1`.
    #[serde(skip_serializing_if = "is_default")]
    pub route: Option<String>,
    /// In a first replicate with islands, their summary in postcard's encoding, which is compact.
    #[serde(skip_serializing_if = "is_default")]
    pub summary: Vec<u8>,
    /// Whether a search or an operator asked about the budget.
    #[serde(skip_serializing_if = "is_default")]
    pub read_budget: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A member of a run's final front.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredFrontPoint {
    /// Its objectives, as the problem gave them.
    pub objectives: Vec<f64>,
    /// Its solution.
    pub solution: Vec<f64>,
}

/// A member of a run's final population.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredMember {
    /// Its island, from 0.
    pub island: u64,
    /// Its fitness, unless it failed, is infeasible, or has several objectives.
    pub fitness: Option<f64>,
    /// Its solution.
    pub solution: Vec<f64>,
}

/// The rule that ended a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum StopRule {
    Target,
    Evaluations,
    Generations,
    Stagnation,
    Seconds,
    Stopped,
}

/// The best cost from one evaluation on. A cost is a fitness, negated where higher is better.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TracePoint {
    /// The evaluation, from 1.
    pub evaluation: u64,
    /// The cost.
    pub cost: f64,
}

/// A run's rows of its logs, without the columns that name the run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Logs {
    /// For history.csv.
    pub history: LogLines,
    /// For islands.csv.
    pub islands: LogLines,
    /// For migrations.csv.
    pub migrations: LogLines,
    /// For evaluations.csv.
    pub evaluations: LogLines,
}

/// A log's lines: first those in chunks, then the rest.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LogLines {
    pub(crate) chunks: Vec<Location>,
    pub(crate) tail: String,
}

impl StoredResult {
    /// Whether the run reached its target.
    pub fn is_solved(&self) -> bool {
        self.stop == StopRule::Target
    }

    /// The cost of its `best`.
    pub fn cost(&self) -> f64 {
        self.cost_at(u64::MAX)
    }

    /// Its `solution` cell.
    pub fn solution_cell(&self) -> String {
        self.extras.named_solution.clone().unwrap_or_else(|| json_array(&self.solution))
    }

    /// What the statistics know of it.
    pub fn observation(&self) -> Observation {
        Observation {
            violation: self.extras.violation.unwrap_or(0.0),
            ..Observation::new(self.evaluations, self.is_solved(), self.cost())
        }
    }

    /// Its cost after so many evaluations.
    pub fn cost_at(&self, evaluations: u64) -> f64 {
        let reached = self.trace.partition_point(|point| point.evaluation <= evaluations);
        self.trace[..reached].last().map_or(f64::INFINITY, |point| point.cost)
    }

    /// Whether two runs went the same way, however long they took.
    pub fn repeats(&self, other: &Self) -> bool {
        // Only some runs are asked for a summary.
        let extras = StoredExtras { summary: other.extras.summary.clone(), ..self.extras.clone() };
        Self { seconds: other.seconds, thinning: other.thinning, extras, ..self.clone() } == *other
    }
}

impl StopRule {
    /// The rule's key in a study, which the column `stop` shows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Evaluations => "evaluations",
            Self::Generations => "generations",
            Self::Stagnation => "stagnation",
            Self::Seconds => "seconds",
            Self::Stopped => "stopped",
        }
    }
}

impl Logs {
    /// Where the chunks of all logs are.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = Location> {
        [&self.history, &self.islands, &self.migrations, &self.evaluations]
            .into_iter()
            .flat_map(|log| log.chunks.iter().copied())
    }
}
