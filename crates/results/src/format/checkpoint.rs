//! The state of a run in progress, as the first release saved it. That is always a GA.

use std::time::Duration;

use archipel_study::identity::RunId;
use serde::{Deserialize, Serialize};

use super::journal::{Header, Logs, StoredId, TracePoint};

/// The one frame of a checkpoint's file.
#[derive(Serialize, Deserialize)]
pub struct CheckpointFile<State> {
    #[serde(with = "StoredId")]
    pub id: RunId,
    pub header: Header,
    pub logs: Logs,
    pub state: State,
}

#[derive(Serialize, Deserialize)]
pub struct RunState {
    pub islands: Vec<IslandState>,
    pub totals: Totals,
    pub elapsed: Duration,
}

#[derive(Serialize, Deserialize)]
pub struct IslandState {
    pub members: Genomes,
    /// The island's best so far, or nothing.
    pub best: Genomes,
    pub evaluations_left: u64,
    /// The state of the generator for single numbers, and those of its eight bulk streams.
    pub random: ([u64; 4], [[u64; 8]; 4]),
    /// For restarts: the best cost since the last one, and the generations that it has stood.
    pub stall: (Option<f64>, u64),
    /// For shakes: a ring of the last mean costs, how many were entered, and the threshold.
    pub settling: ([f64; 5], usize, f64),
    /// What the local search remembers between generations.
    pub search_memory: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Genomes {
    pub words: Vec<u64>,
    pub costs: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Totals {
    pub generation: u64,
    pub evaluations: u64,
    pub neighbours: u64,
    pub trace: Vec<TracePoint>,
    /// Once the trace is being thinned: the index and the value of the next rung.
    pub thinning: (u32, u64),
    /// The generation of the last improvement, and its island.
    pub improved_in: u64,
    pub improved_on: usize,
    /// Each island's evaluations and best cost.
    pub islands: Vec<(u64, f64)>,
}
