//! The results folder's memory: journals of finished runs, checkpoints and the manifest.
//!
//! Each process appends to a journal of its own and never touches another's. So shards need no
//! locks, and folders from separate machines merge by copying.

mod checkpoint;
mod compatibility;
mod folder;
mod journal;
mod listing;
mod manifest;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use archipel_study::Failure;
use archipel_study::identity::RunId;

pub use checkpoint::SavedRun;
pub use compatibility::terms;
pub use folder::Folder;
pub use journal::Journal;
pub use listing::listed_runs;
pub use manifest::Manifest;

use journal::Reader;

use crate::format::journal::{Entry, Header, Location, LogLines, Provenance, StoredRun};
use crate::format::{ENGINE, FORMAT};

/// An index of the whole entries in a folder's journals.
pub struct Store {
    reader: Reader,
    runs: HashMap<RunId, Location>,
    chunks: HashSet<Location>,
    /// The journals that are damaged before their last entry.
    pub damage: Vec<String>,
}

impl Store {
    /// Reads every journal. `inspect` sees each finished run, and may refuse the folder.
    pub fn scan(
        folder: &Folder,
        mut inspect: impl FnMut(&Header, &StoredRun) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        let reader = Reader::new(folder.store());
        let mut store =
            Self { reader, runs: HashMap::new(), chunks: HashSet::new(), damage: Vec::new() };
        let mut resumed = Vec::new();
        let journals = journal::list(&folder.store())?;
        for &journal in &journals {
            let mut header = None;
            let damaged = journal::scan(&folder.store(), journal, |location, entry| {
                match (entry, &header) {
                    (Entry::Header(first), _) => header = Some(first),
                    (Entry::Chunk(_), _) => drop(store.chunks.insert(location)),
                    (Entry::Run(record), Some(header)) => {
                        inspect(header, &record).map_err(|mut failure| {
                            // Folders copied together may hold the runs of different studies.
                            if journals.len() > 1 {
                                let path = journal::path_of(&folder.store(), journal);
                                failure.message += &format!(" (seen in {})", path.display());
                            }
                            failure
                        })?;
                        let chunks: Vec<Location> = record.logs.chunks().collect();
                        if store.has_chunks(&chunks) {
                            store.note(record.id, location);
                        } else {
                            resumed.push((record.id, location, chunks));
                        }
                    }
                    (Entry::Run(_), None) => {}
                }
                Ok(())
            })?;
            store.damage.extend(damaged);
        }
        // A resumed run's logs begin in another journal, which may come later or be cut short.
        for (id, location, chunks) in resumed {
            if store.has_chunks(&chunks) {
                store.note(id, location);
            }
        }
        Ok(store)
    }

    /// The finished runs of a folder, whatever study they belong to.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        Self::scan(&Folder::new(path), |_, _| Ok(()))
    }

    /// Adds a finished run, unless it is there already.
    pub fn note(&mut self, id: RunId, location: Location) {
        self.runs.entry(id).or_insert(location);
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    pub fn has(&self, id: RunId) -> bool {
        self.runs.contains_key(&id)
    }

    pub fn has_chunks(&self, chunks: &[Location]) -> bool {
        chunks.iter().all(|chunk| self.chunks.contains(chunk))
    }

    /// The record of a run, if it has finished.
    pub fn record(&mut self, id: RunId) -> Result<Option<StoredRun>, Failure> {
        let Some(&location) = self.runs.get(&id) else { return Ok(None) };
        match self.reader.read(location)? {
            Entry::Run(record) => Ok(Some(*record)),
            _ => Err(self.reader.changed(location)),
        }
    }

    /// Hands over a log's lines, a bounded number at a time.
    pub fn read_log(
        &mut self,
        log: &LogLines,
        mut take: impl FnMut(&str) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for &location in &log.chunks {
            let Entry::Chunk(lines) = self.reader.read(location)? else {
                return Err(self.reader.changed(location));
            };
            take(&lines)?;
        }
        take(&log.tail)
    }
}
