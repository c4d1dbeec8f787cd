//! What a journal holds. These types, and all within them, are format 1 in postcard's encoding:
//! changing a field or its order changes the format.

use std::collections::BTreeMap;

use archipel_islands::Outcome;
use archipel_study::Phase;
use archipel_study::Run;
use archipel_study::identity::RunId;
use serde::{Deserialize, Serialize};

use super::Location;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    /// A journal's first entry.
    Header(Header),
    /// Whole lines of a long log. They count only once a finished run refers to them.
    Chunk(String),
    /// A finished run.
    Run(Box<Record>),
}

/// The terms under which a journal's runs were made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub engine: u32,
    /// The seed and the keys of `[problem]`, `[stop]` and `[log]`, by their dotted names.
    pub terms: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub id: RunId,
    pub provenance: Provenance,
    pub outcome: Outcome,
    /// Its rows of history, islands and migrations, without the columns that name the run.
    pub logs: [Spool; 3],
}

/// Which run a record is, for saying why a study does not include it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub phase: Phase,
    pub algorithm: String,
    pub setting: String,
    pub label: String,
    pub instance: String,
    /// The hash of the instance's content, which runs.csv does not have.
    pub content: Option<u64>,
    pub replicate: u64,
}

impl Provenance {
    pub fn of(run: &Run<'_>) -> Self {
        Self {
            phase: run.group.phase,
            algorithm: run.group.algorithm.name.clone(),
            setting: run.group.setting.id.clone(),
            label: run.group.setting.label.clone(),
            instance: run.group.instance.name.clone(),
            content: Some(run.group.instance.content),
            replicate: run.replicate,
        }
    }
}

/// A log's lines: first those in chunks, then the rest.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Spool {
    pub chunks: Vec<Location>,
    pub tail: String,
}
