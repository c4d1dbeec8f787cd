//! A run in progress, saved so that it can go on in another process.

use std::fs;
use std::path::PathBuf;

use archipel_islands::Checkpoint;
use archipel_study::identity::RunId;
use archipel_study::{Failure, Run};
use serde::{Deserialize, Serialize};

use super::journal::{frame, unframe};
use super::names::{CHECKPOINT, checkpoint_of};
use super::{Folder, Journal, Store, folder};
use crate::format::journal::{Entry, Location};
use crate::format::run::Logs;

/// A checkpoint's first line. The number goes up in a release that changes the engine's
/// [`Checkpoint`], and one with another number is not read.
const SIGNATURE: &[u8] = b"archipel checkpoint 3\n";

/// A run between two generations.
#[derive(Serialize, Deserialize)]
pub struct SavedRun {
    /// What it has logged so far.
    pub logs: Logs,
    /// All that the engine needs to go on.
    pub state: Checkpoint,
}

impl Folder {
    fn checkpoint(&self, id: RunId) -> PathBuf {
        self.store().join(format!("{id}{CHECKPOINT}"))
    }

    /// The runs that have a checkpoint.
    pub fn checkpoints(&self) -> Result<Vec<RunId>, Failure> {
        let names = folder::names_in(&self.store())?;
        Ok(names.iter().filter_map(|name| checkpoint_of(name)).collect())
    }

    /// Removes every checkpoint, whole or not, once no run is left to need one.
    pub fn discard_checkpoints(&self) {
        self.discard(|name| checkpoint_of(self.leftover_of(name).unwrap_or(name)).is_some());
    }

    /// Removes the checkpoint of a run that has finished.
    pub fn discard_checkpoint(&self, id: RunId) {
        // One that stays is never read again, as its run is done.
        let _ = fs::remove_file(self.checkpoint(id));
    }
}

impl SavedRun {
    /// Replaces the run's checkpoint.
    pub fn write(self, run: &Run<'_>, journal: &Journal) -> Result<(), Failure> {
        // The chunks that it refers to must reach the disk before it does.
        if self.logs.chunks().next().is_some() {
            journal.sync()?;
        }
        let path = journal.folder.checkpoint(run.id);
        journal.folder.replace(&path, &self.encode(run).map_err(Failure::file("write", &path))?[..])
    }

    /// Stores it as what a finished run would go on from, unless it has more than so many bytes.
    pub fn append(
        self,
        run: &Run<'_>,
        most: usize,
        journal: &Journal,
    ) -> Result<Option<Location>, Failure> {
        let bytes = self.encode(run).ok().filter(|bytes| bytes.len() <= most);
        bytes.map(|bytes| journal.append(&Entry::Continuation(bytes))).transpose()
    }

    fn encode(self, run: &Run<'_>) -> std::io::Result<Vec<u8>> {
        Ok([SIGNATURE, &frame(&(run.family(), self))?].concat())
    }

    /// The family of its run, and the checkpoint, unless that is damaged or of another release.
    pub(super) fn decode(bytes: &[u8]) -> Option<(u64, Self)> {
        unframe(&mut bytes.strip_prefix(SIGNATURE)?, &mut Vec::new()).ok()?
    }

    /// A run's checkpoint, if it is whole, and its logs are the run's and are in the store.
    pub fn read(folder: &Folder, run: &Run<'_>, store: &Store) -> Option<Self> {
        let (family, saved) = Self::decode(&fs::read(folder.checkpoint(run.id)).ok()?)?;
        (family == run.family() && store.has_chunks(&saved.logs)).then_some(saved)
    }
}
