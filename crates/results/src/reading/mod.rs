//! A results folder as values. Reading needs no registry and starts no program.
//!
//! The journals are the truth. A folder that has lost them is read from its CSV files.

pub(crate) mod coco;
mod cut;
mod details;
mod distinct;
mod finished;
mod from_csv;
mod from_journals;
mod merged_front;
pub(crate) mod objectives;

use std::path::{Path, PathBuf};

use archipel_analysis::Observation;
use archipel_study::Failure;

pub use finished::RunSummary;
pub use from_csv::ListedRun;
pub use from_journals::JournalRuns;
pub use merged_front::{MergedFront, MergedPoint};

use crate::schedule::Slot;
use crate::store::{Folder, Manifest, Store};

/// The finished runs of a folder, and the study that they belong to.
pub struct FolderRuns {
    /// The folder.
    pub folder: PathBuf,
    /// The study.
    pub manifest: Manifest,
    /// The runs that count, in plan order. Stored runs that the study no longer needs are left out.
    pub runs: Vec<RunSummary>,
    /// How many are left out.
    pub set_aside: usize,
    /// How many of those are runs that count, as they ended under a smaller budget.
    pub shorter: usize,
    /// Each algorithm's best setting, once the search is complete.
    pub chosen: Option<Vec<usize>>,
    /// A sentence for each journal that is damaged.
    pub damage: Vec<String>,
    /// Unless the runs come from the CSV files.
    pub(crate) store: Option<Store>,
}

impl FolderRuns {
    /// Reads a folder, which may be unfinished.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        let manifest = Manifest::read(folder)?;
        let JournalRuns { mut store, mut runs, mut position, set_aside, shorter } =
            JournalRuns::read(folder, &manifest)?;
        let damage = std::mem::take(&mut store.damage);
        let mut store = Some(store);

        if (runs.len() as u64) < manifest.runs {
            // The CSV files have more only where journals were lost or left behind.
            let listed = from_csv::read(folder, &manifest);
            match listed.and_then(|listed| listed.that_count(folder, &manifest, None)) {
                Ok(listed) if listed.0.len() > runs.len() => {
                    (runs, position) = listed;
                    store = None;
                }
                Err(failure) if runs.is_empty() && !Folder::new(folder).store().is_dir() => {
                    return Err(failure);
                }
                Ok(_) | Err(_) => {}
            }
        }
        let (folder, chosen) = (folder.into(), position.chosen);
        Ok(Self { folder, manifest, runs, set_aside, shorter, chosen, damage, store })
    }

    /// Whether the runs come from the journals, so that all their details are at hand.
    pub fn has_journals(&self) -> bool {
        self.store.is_some()
    }

    /// How many of its study's runs it lacks.
    pub fn missing(&self) -> u64 {
        self.manifest.runs.saturating_sub(self.runs.len() as u64)
    }

    /// The run with this `run_id`, if it counts.
    pub fn find(&self, id: &str) -> Option<RunSummary> {
        let id = id.parse().ok()?;
        self.runs.iter().find(|run| run.id == id).copied()
    }

    /// The runs of one setting on one instance: those that differ from `slot` only in replicate.
    pub fn group(&self, slot: Slot) -> &[RunSummary] {
        let rest = &self.runs[self.runs.partition_point(|run| run.slot < slot.first())..];
        &rest[..rest.partition_point(|run| run.slot.first() == slot.first())]
    }

    /// The middle run of that group, or the better of the middle two.
    pub fn median_run(&self, slot: Slot) -> Option<RunSummary> {
        let mut runs = self.group(slot).to_vec();
        runs.sort_by(|a, b| a.observation.order(&b.observation));
        runs.get(runs.len().saturating_sub(1) / 2).copied()
    }

    /// How each run of that group ended.
    pub fn observations(&self, slot: Slot) -> Vec<Observation> {
        self.group(slot).iter().map(|run| run.observation).collect()
    }
}
