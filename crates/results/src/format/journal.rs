//! The entries of a journal in format 1.

use std::collections::BTreeMap;

use archipel_analysis::Observation;
use archipel_study::Phase;
use archipel_study::identity::RunId;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Entry {
    /// A journal's first entry.
    Header(Header),
    /// Whole lines of a long log. They count only once a finished run refers to them.
    Chunk(String),
    /// A finished run.
    Run(Box<StoredRun>),
    /// A finished run that has more to tell.
    RunWithExtras(Box<StoredRun>, Box<StoredExtras>),
}

/// Where an entry starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    pub(crate) journal: u64,
    pub(crate) offset: u64,
}

/// What all the runs of a journal depend on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The engine version.
    pub engine: u32,
    /// The seed and the keys of `[problem]`, `[stop]` and `[log]`, by their dotted names.
    pub fingerprint: BTreeMap<String, String>,
}

/// A finished run.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredRun {
    /// Its `run_id`.
    #[serde(with = "StoredId")]
    pub id: RunId,
    /// Which run it is.
    pub provenance: Provenance,
    /// How it ended.
    pub result: StoredResult,
    /// What it logged on the way.
    pub logs: Logs,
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
    /// Its algorithm's name.
    pub algorithm: String,
    /// Its setting's id.
    pub setting: String,
    /// Its setting's label when it ran.
    pub label: String,
    /// Its instance's name when it ran.
    pub instance: String,
    /// The hash of the instance's content or, in a suite, of all that defines it. runs.csv lacks it.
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
    /// What only some studies have. It is written after the run, and only if there is any.
    #[serde(skip)]
    pub extras: StoredExtras,
}

/// The results of constraints, failures, noise, named variables, several objectives and `log.population`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredExtras {
    /// Under constraints, the solution's violation.
    pub violation: Option<f64>,
    /// The evaluations that failed.
    pub failures: u64,
    /// The cause of the first.
    pub first_failure: Option<String>,
    /// Whether one of them was a timeout.
    pub timed_out: bool,
    /// Under noise, the luckiest score.
    pub best_seen: Option<f64>,
    /// Under noise, how many of the solution's final scores failed.
    pub failed_reevaluations: u64,
    /// With named variables, the `solution` cell.
    pub named_solution: Option<String>,
    /// With several objectives, the distinct members that no other dominates at the end.
    pub front: Vec<StoredFrontPoint>,
    /// Under `log.population`, the final members.
    pub population: Vec<StoredMember>,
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

impl Entry {
    /// The entry for a finished run.
    pub fn of_run(mut run: StoredRun) -> Self {
        let extras = std::mem::take(&mut run.result.extras);
        if extras == StoredExtras::default() {
            Self::Run(Box::new(run))
        } else {
            Self::RunWithExtras(Box::new(run), Box::new(extras))
        }
    }

    /// The finished run that it holds, if it holds one.
    pub fn into_run(self) -> Option<StoredRun> {
        match self {
            Self::Run(run) => Some(*run),
            Self::RunWithExtras(mut run, extras) => {
                run.result.extras = *extras;
                Some(*run)
            }
            Self::Header(_) | Self::Chunk(_) => None,
        }
    }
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
}

/// The best cost from one evaluation on. A cost is a fitness, negated where higher is better.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TracePoint {
    /// The evaluation, from 1.
    pub evaluation: u64,
    /// The cost.
    pub cost: f64,
}

/// A run's rows of the three logs, without the columns that name the run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Logs {
    /// For history.csv.
    pub history: LogLines,
    /// For islands.csv.
    pub islands: LogLines,
    /// For migrations.csv.
    pub migrations: LogLines,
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
        // A cause may quote a program's own words, such as a time or a process id.
        let extras = StoredExtras {
            first_failure: other.extras.first_failure.clone(),
            ..self.extras.clone()
        };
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
        }
    }
}

impl Logs {
    /// Where the chunks of all three are.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = Location> {
        [&self.history, &self.islands, &self.migrations]
            .into_iter()
            .flat_map(|log| log.chunks.iter().copied())
    }
}
