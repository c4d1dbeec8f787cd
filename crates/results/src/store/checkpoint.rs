//! A run in progress, saved so that it can go on in another process.

use std::fs;
use std::path::PathBuf;

use archipel_islands::Checkpoint;
use archipel_study::Failure;
use archipel_study::identity::RunId;

use super::journal::{frame, unframe};
use super::names::{CHECKPOINT, checkpoint_of};
use super::{Folder, Journal, Store, folder};
use crate::format::checkpoint::{CheckpointFile, RunState};
use crate::format::convert::upgrade_checkpoint;
use crate::format::journal::{Header, Logs};

/// A checkpoint's first line; those of the first release have none. The number goes up whenever
/// the engine's [`Checkpoint`] changes in a release, which then keeps a copy of the old type.
const SIGNATURE: &[u8] = b"archipel checkpoint 2\n";

/// A run between two generations.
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
    pub fn write(self, id: RunId, folder: &Folder, journal: &Journal) -> Result<(), Failure> {
        let Self { logs, state } = self;
        // The chunks that it refers to must reach the disk before it does.
        if logs.chunks().next().is_some() {
            journal.sync()?;
        }
        let path = folder.checkpoint(id);
        let file = CheckpointFile { id, header: journal.header.clone(), logs, state };
        let framed = frame(&file).map_err(Failure::file("write", &path))?;
        folder.replace(&path, &[SIGNATURE, &framed].concat())
    }

    /// A run's checkpoint, if it is whole, has this header, and its logs are in the store.
    pub fn read(folder: &Folder, id: RunId, header: &Header, store: &Store) -> Option<Self> {
        let file = decode(&fs::read(folder.checkpoint(id)).ok()?)?;
        let has_logs = store.has_chunks(&Vec::from_iter(file.logs.chunks()));
        let fits = file.id == id && file.header == *header && has_logs;
        fits.then_some(Self { logs: file.logs, state: file.state })
    }
}

fn decode(mut bytes: &[u8]) -> Option<CheckpointFile<Checkpoint>> {
    if let Some(mut framed) = bytes.strip_prefix(SIGNATURE) {
        return unframe(&mut framed, &mut Vec::new()).ok()?;
    }
    let CheckpointFile::<RunState> { id, header, logs, state } =
        unframe(&mut bytes, &mut Vec::new()).ok()??;
    Some(CheckpointFile { id, header, logs, state: upgrade_checkpoint(state)? })
}
