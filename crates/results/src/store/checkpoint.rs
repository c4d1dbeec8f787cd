//! A run in progress, saved so that it can go on in another process.

use std::fs::{self, File};
use std::path::PathBuf;

use archipel_islands::Checkpoint;
use archipel_study::Failure;
use archipel_study::identity::RunId;
use serde::{Deserialize, Serialize};

use super::journal::{frame, unframe};
use super::{Folder, Header, Journal, Spool, Store, folder};

const EXTENSION: &str = ".checkpoint";

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub id: RunId,
    pub header: Header,
    pub logs: [Spool; 3],
    pub state: Checkpoint,
}

/// The run that a file of this name is the checkpoint of.
pub(super) fn run_of(name: &str) -> Option<RunId> {
    name.strip_suffix(EXTENSION)?.parse().ok()
}

impl Folder {
    pub fn checkpoint(&self, id: RunId) -> PathBuf {
        self.store().join(format!("{id}{EXTENSION}"))
    }

    /// The runs that have a checkpoint.
    pub fn checkpoints(&self) -> Result<Vec<RunId>, Failure> {
        let names = folder::names_in(&self.store())?;
        Ok(names.iter().filter_map(|name| run_of(name)).collect())
    }

    /// Removes every checkpoint, whole or not, once no run is left to need one.
    pub fn discard_checkpoints(&self) {
        self.discard(|name| run_of(folder::final_name(name).unwrap_or(name)).is_some());
    }

    pub fn discard_checkpoint(&self, id: RunId) {
        // One that stays is never read again, as its run is done.
        let _ = fs::remove_file(self.checkpoint(id));
    }
}

impl Saved {
    pub fn write(&self, folder: &Folder, journal: &Journal) -> Result<(), Failure> {
        let path = folder.checkpoint(self.id);
        // The chunks that it refers to must reach the disk before it does.
        if self.logs.iter().any(|log| !log.chunks.is_empty()) {
            journal.sync()?;
        }
        folder.replace(&path, &frame(self).map_err(Failure::file("write", &path))?, journal.id)
    }

    /// A run's checkpoint, if it is whole, was made on these terms, and its logs are in the store.
    pub fn read(folder: &Folder, id: RunId, header: &Header, store: &Store) -> Option<Self> {
        let saved: Self =
            unframe(&mut File::open(folder.checkpoint(id)).ok()?, &mut Vec::new()).ok()??;
        let has_logs = saved.logs.iter().all(|log| store.has_chunks(&log.chunks));
        (saved.id == id && saved.header == *header && has_logs).then_some(saved)
    }
}
