//! The results folder's memory: journals of finished runs, checkpoints and the manifest.
//!
//! Each process appends to a journal of its own and never touches another's. So shards need no
//! locks, and folders from separate machines merge by copying. A folder keeps the runs of every
//! study that it has seen, and a manifest says which of them count.

mod admission;
mod checkpoint;
mod earlier;
mod folder;
mod index;
mod journal;
mod listing;
mod manifest;
mod names;
mod programs;
mod restore;
mod reuse;
mod study_runs;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use archipel_study::Failure;
use archipel_study::identity::RunId;

pub use admission::Admission;
pub use checkpoint::SavedRun;
pub use folder::Folder;
pub(crate) use index::Index;
pub use journal::Journal;
pub(crate) use listing::listed_runs;
pub use manifest::{InstanceEntry, Manifest};
pub use programs::ProgramWatch;
pub use reuse::{Inheritance, MOST_PROBES, Reusable, stored_answers};

use journal::Reader;

use crate::format::journal::{Entry, Header, Location};
use crate::format::run::{LogLines, Logs, StoredRun};
use crate::schedule::Slot;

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

/// A finished run that a scan has come to.
pub(crate) struct Found<'a> {
    pub header: &'a Header,
    pub run: &'a StoredRun,
    pub location: Location,
    /// The runs of the study that it stands for.
    pub places: &'a [(Slot, RunId)],
}

/// An index of a folder's journals, for one study.
pub struct Store {
    reader: Reader,
    /// Those that are the study's, by the ids that it gives them.
    runs: HashMap<RunId, Location>,
    /// How many different runs there are, of any study.
    stored: usize,
    chunks: HashSet<Location>,
    /// Whether an evaluation failed in any of the study's runs that was found on the disk.
    pub(crate) has_failures: bool,
    /// What else it holds that is of use to a sweep.
    pub reusable: Reusable,
    /// A warning for each journal that is damaged.
    pub damage: Vec<String>,
}

impl Store {
    /// One that knows of no run yet.
    pub fn empty(folder: &Folder) -> Self {
        let (runs, stored, chunks, has_failures, damage) = Default::default();
        let (reader, reusable) = (Reader::new(folder.store()), Reusable::new(folder));
        Self { reader, runs, stored, chunks, has_failures, reusable, damage }
    }

    /// Reads every journal, and finds the manifest's runs. `inspect` sees each finished run.
    pub(crate) fn scan(
        folder: &Folder,
        manifest: &Manifest,
        mut inspect: impl FnMut(Found<'_>),
    ) -> Result<Self, Failure> {
        let (directory, index) = (folder.store(), Index::of(manifest));
        let (mut store, mut seen) = (Self::empty(folder), HashSet::new());
        // These count once all is read: a resumed run's logs begin in another journal, and a run
        // under an algorithm's own name goes before one under another.
        let (mut with_chunks, mut renamed, mut relatives) = (Vec::new(), Vec::new(), Vec::new());
        for journal in journal::list(&directory)? {
            let withdrawn = withdrawn_runs(&journal::path_of(&directory, journal))?;
            let mut header = None;
            let damage = journal::scan(&directory, journal, |location, entry| match entry {
                Entry::Header(first) => header = Some(first),
                Entry::Chunk(_) => drop(store.chunks.insert(location)),
                entry @ (Entry::Run(..) | Entry::FirstRun(_) | Entry::FirstRunWithExtras(..)) => {
                    let run = entry.into_run().filter(|run| !withdrawn.contains(&run.id));
                    let (Some(run), Some(header)) = (run, &header) else { return };
                    let is_of_engine = header.engine == manifest.engine;
                    let places = if is_of_engine { index.places(&run) } else { Vec::new() };
                    inspect(Found { header, run: &run, location, places: &places });
                    seen.insert(run.id.0 ^ run.keys.map_or(0, |keys| keys.conditions));
                    store.reusable.note_run(&run);
                    if let Some(keys) = run.keys.filter(|_| places.is_empty()) {
                        relatives.push((keys.family, location, Vec::from_iter(run.logs.chunks())));
                    }
                    for &(_, id) in &places {
                        let extras = &run.result.extras;
                        store.has_failures |= extras.failures + extras.failed_reevaluations > 0;
                        if id == run.id && store.has_chunks(&run.logs) {
                            store.runs.entry(id).or_insert(location);
                        } else {
                            let later = if id == run.id { &mut with_chunks } else { &mut renamed };
                            later.push((id, location, Vec::from_iter(run.logs.chunks())));
                        }
                    }
                }
                entry => store.reusable.note(location, entry),
            })?;
            store.damage.extend(damage);
        }
        for (id, location, chunks) in with_chunks.into_iter().chain(renamed) {
            if chunks.iter().all(|chunk| store.chunks.contains(chunk)) {
                store.runs.entry(id).or_insert(location);
            }
        }
        for (family, location, chunks) in relatives {
            if chunks.iter().all(|chunk| store.chunks.contains(chunk)) {
                store.reusable.relatives.entry(family).or_default().push(location);
            }
        }
        store.reusable.settle();
        store.stored = seen.len();
        Ok(store)
    }

    /// Takes back runs of this process's journal for good, and returns the file that lists them.
    pub fn withdraw(&mut self, ids: &[RunId], journal: &Journal) -> Result<PathBuf, Failure> {
        let path = journal.path.with_extension(WITHDRAWN);
        let lines: String = ids.iter().map(|id| format!("{id}\n")).collect();
        journal.folder.replace(&path, lines.as_bytes())?;
        for id in ids {
            self.stored -= usize::from(self.runs.remove(id).is_some());
        }
        Ok(path)
    }

    /// Takes back the probes that it has found, for good.
    pub fn forget_probes(&mut self, journal: &Journal) -> Result<(), Failure> {
        self.forget(Entry::ForgetProbes, journal)
    }

    /// Takes back the probes and the answers that it has found, for good.
    pub fn forget_answers(&mut self, journal: &Journal) -> Result<(), Failure> {
        self.forget(Entry::ForgetAnswers, journal)
    }

    fn forget(&mut self, entry: fn(Vec<u64>) -> Entry, journal: &Journal) -> Result<(), Failure> {
        let journals = self.reusable.journals();
        if !journals.is_empty() {
            self.reusable.note(journal.append(&entry(journals.clone()))?, entry(journals));
            self.reusable.settle();
        }
        Ok(())
    }

    /// Adds a run that has just finished.
    pub fn note(&mut self, id: RunId, location: Location) {
        self.stored += usize::from(self.runs.insert(id, location).is_none());
    }

    /// How many of the study's runs it holds, and of its further replicates.
    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// Whether the folder has no finished run of any study.
    pub fn is_empty(&self) -> bool {
        self.stored == 0
    }

    /// How many stored runs are not among these.
    pub(crate) fn set_aside(&self, used: impl Iterator<Item = RunId>) -> usize {
        let used: HashSet<Location> = used.filter_map(|id| self.location(id)).collect();
        self.stored.saturating_sub(used.len())
    }

    /// Whether a run has finished.
    pub fn has(&self, id: RunId) -> bool {
        self.runs.contains_key(&id)
    }

    pub(crate) fn location(&self, id: RunId) -> Option<Location> {
        self.runs.get(&id).copied()
    }

    fn has_chunks(&self, logs: &Logs) -> bool {
        logs.chunks().all(|chunk| self.chunks.contains(&chunk))
    }

    /// The record of a run, if it has finished. It has the names under which it was made.
    pub fn record(&mut self, id: RunId) -> Result<Option<StoredRun>, Failure> {
        let Some(location) = self.location(id) else { return Ok(None) };
        self.reader
            .read(location)?
            .into_run()
            .map(Some)
            .ok_or_else(|| self.reader.changed(location))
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
