//! The entries of a journal in format 1.

use std::collections::BTreeMap;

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
    /// The hash of the instance's content, which runs.csv does not have.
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

    /// Its cost after so many evaluations.
    pub fn cost_at(&self, evaluations: u64) -> f64 {
        let reached = self.trace.partition_point(|point| point.evaluation <= evaluations);
        self.trace[..reached].last().map_or(f64::INFINITY, |point| point.cost)
    }

    /// Whether two runs went the same way, however long they took.
    pub fn repeats(&self, other: &Self) -> bool {
        Self { seconds: other.seconds, thinning: other.thinning, ..self.clone() } == *other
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
