//! The results folder's memory: journals of finished runs, checkpoints and the manifest.
//!
//! Each process appends to a journal of its own and never touches another's. So shards need no
//! locks, and folders from separate machines merge by copying.

mod checkpoint;
mod compatibility;
mod folder;
mod instance_index;
mod journal;
mod listing;
mod manifest;
mod names;
mod programs;
mod study_runs;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use archipel_study::identity::RunId;
use archipel_study::{Failure, Phase};

pub use checkpoint::SavedRun;
pub use folder::Folder;
pub use instance_index::InstanceIndex;
pub use journal::Journal;
pub use manifest::{InstanceEntry, Manifest};
pub use programs::ProgramWatch;

use journal::Reader;

use crate::format::journal::{Entry, Header, Location, LogLines, Provenance, StoredRun};

/// The extension of a file beside a journal that lists those of its runs that do not count.
const WITHDRAWN: &str = "withdrawn";

fn withdrawn_runs(journal: &Path) -> Result<HashSet<RunId>, Failure> {
    let path = journal.with_extension(WITHDRAWN);
    match fs::read_to_string(&path) {
        Ok(text) => Ok(text.lines().filter_map(|line| line.parse().ok()).collect()),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(HashSet::new()),
        Err(error) => Err(Failure::file("read", &path)(error)),
    }
}

/// An index of the whole entries in a folder's journals.
pub struct Store {
    reader: Reader,
    runs: HashMap<RunId, Location>,
    chunks: HashSet<Location>,
    /// The algorithm and the setting of each run of `[confirm]` that was found on the disk.
    confirmed: HashSet<(String, String)>,
    has_failures: bool,
    /// A warning for each journal that is damaged.
    pub damage: Vec<String>,
}

impl Store {
    /// Reads every journal. `inspect` sees each finished run, and may refuse the folder.
    pub fn scan(
        folder: &Folder,
        mut inspect: impl FnMut(&Header, &StoredRun) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        let directory = folder.store();
        let mut store = Self {
            reader: Reader::new(directory.clone()),
            runs: HashMap::new(),
            chunks: HashSet::new(),
            confirmed: HashSet::new(),
            has_failures: false,
            damage: Vec::new(),
        };
        // A resumed run's logs begin in another journal, which may come later or be cut short.
        let mut with_chunks = Vec::new();
        let journals = journal::list(&directory)?;
        for &journal in &journals {
            let (path, mut header) = (journal::path_of(&directory, journal), None);
            let withdrawn = withdrawn_runs(&path)?;
            let damage = journal::scan(&directory, journal, |location, entry| {
                match entry {
                    Entry::Header(first) => header = Some(first),
                    Entry::Chunk(_) => drop(store.chunks.insert(location)),
                    entry => {
                        let run = entry.into_run().filter(|run| !withdrawn.contains(&run.id));
                        let (Some(run), Some(header)) = (run, &header) else { return Ok(()) };
                        inspect(header, &run).map_err(|mut failure| {
                            // Folders copied together may hold the runs of different studies.
                            if journals.len() > 1 {
                                failure.message += &format!(" (seen in {})", path.display());
                            }
                            failure
                        })?;
                        store.has_failures |=
                            run.result.extras.failures + run.result.extras.failed_reevaluations > 0;
                        let Provenance { phase, algorithm, setting, .. } = run.provenance;
                        if phase == Phase::Confirm {
                            store.confirmed.insert((algorithm, setting));
                        }
                        let chunks: Vec<Location> = run.logs.chunks().collect();
                        if store.has_chunks(&chunks) {
                            store.note(run.id, location);
                        } else {
                            with_chunks.push((run.id, location, chunks));
                        }
                    }
                }
                Ok(())
            })?;
            store.damage.extend(damage);
        }
        for (id, location, chunks) in with_chunks {
            if store.has_chunks(&chunks) {
                store.note(id, location);
            }
        }
        Ok(store)
    }

    /// Takes back runs of this process's journal for good, and returns the file that lists them.
    pub fn withdraw(
        &mut self,
        ids: &[RunId],
        folder: &Folder,
        journal: &Journal,
    ) -> Result<PathBuf, Failure> {
        let path = journal::path_of(&folder.store(), journal.id).with_extension(WITHDRAWN);
        let lines: String = ids.iter().map(|id| format!("{id}\n")).collect();
        folder.replace(&path, lines.as_bytes())?;
        for id in ids {
            self.runs.remove(id);
        }
        Ok(path)
    }

    /// Whether an evaluation failed in any run that was found on the disk.
    pub(crate) fn has_failures(&self) -> bool {
        self.has_failures
    }

    /// The finished runs of a folder, whatever study they belong to.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        Self::scan(&Folder::new(path), |_, _| Ok(()))
    }

    /// Adds a finished run, unless it is there already.
    pub fn note(&mut self, id: RunId, location: Location) {
        self.runs.entry(id).or_insert(location);
    }

    /// How many runs it holds.
    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// Whether a run has finished.
    pub fn has(&self, id: RunId) -> bool {
        self.runs.contains_key(&id)
    }

    fn has_chunks(&self, chunks: &[Location]) -> bool {
        chunks.iter().all(|chunk| self.chunks.contains(chunk))
    }

    /// The record of a run, if it has finished.
    pub fn record(&mut self, id: RunId) -> Result<Option<StoredRun>, Failure> {
        let Some(&location) = self.runs.get(&id) else { return Ok(None) };
        let stored = self.reader.read(location)?.into_run();
        stored.map(Some).ok_or_else(|| self.reader.changed(location))
    }

    /// Hands over a log's lines, a bounded number at a time.
    pub(crate) fn read_log(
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
