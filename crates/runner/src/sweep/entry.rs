//! What happens before the first run: the folder is checked and locked.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use archipel_results::{Admission, Folder, FolderRuns, Journal, Manifest, ProgramWatch};
use archipel_study::{Failure, Study};

use super::watcher::{TICK, Watcher};
use crate::Runner;
use crate::audit::is_scored_alike;

/// A folder that a study may go on in.
pub(super) struct Entry {
    pub folder: Folder,
    pub journal: Journal,
    pub admission: Admission,
    pub program: ProgramWatch,
    /// The right to write the CSV files, which a shard does not need.
    pub lock: Option<File>,
}

impl Runner {
    /// Checks that a study may go on in a folder, and gives the folder its manifest, without running.
    pub fn prepare(&self, study: &Study, path: &Path) -> Result<(), Failure> {
        let (folder, manifest) = (Folder::new(path), Manifest::in_folder(study, path));
        let mut entry = self.admit(&folder, study, &manifest)?;
        self.with_resources(study, |resources| {
            // With that permission the program need not be able to run here.
            let pool = (!self.allow_changed_program).then_some(resources.pool);
            self.check_function(study, &mut entry, pool, &mut ())
        })?;
        entry.journal.sync()?;
        entry.admission.take_over(&folder, study, &manifest)
    }

    /// How many runs a folder of another engine has, if it is one. Fails unless they are all of the
    /// study's, as nothing can be added.
    pub(super) fn earlier_runs(
        &self,
        folder: &Folder,
        study: &Study,
        manifest: &Manifest,
    ) -> Result<Option<usize>, Failure> {
        let Some(earlier) = Manifest::of_other_engine(&folder.path) else { return Ok(None) };
        let runs = FolderRuns::read(&folder.path)?.runs.len();
        if runs as u64 == earlier.runs && earlier.is_of_same_study(manifest) {
            let edit = ProgramWatch::new(folder, study, &BTreeMap::new())?.changes();
            let is_changed = || edit.is_some() || !is_scored_alike(&folder.path, study);
            if self.allow_changed_program || !is_changed() {
                return Ok(Some(runs));
            }
        }
        Err(earlier.refusal(&folder.path))
    }

    /// Opens the folder, after waiting for any other plain run in it. `None` if cancelled meanwhile.
    pub(super) fn enter(
        &self,
        folder: &Folder,
        study: &Study,
        manifest: &Manifest,
        is_shard: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<Option<Entry>, Failure> {
        let mut entry = self.admit(folder, study, manifest)?;
        if !is_shard {
            entry.lock = folder.try_lock()?;
            if entry.lock.is_none() {
                let Some(lock) = self.wait_for_lock(folder, watcher)? else { return Ok(None) };
                entry = Entry { lock: Some(lock), ..self.admit(folder, study, manifest)? };
            }
        }
        Ok(Some(entry))
    }

    fn admit(&self, folder: &Folder, study: &Study, manifest: &Manifest) -> Result<Entry, Failure> {
        let admission = Admission::check(folder, study, manifest)?;
        let program =
            ProgramWatch::new(folder, study, &self.program_parts).map_err(Failure::before_work)?;
        folder.create().map_err(Failure::before_work)?;
        let (folder, journal) = (folder.clone(), Journal::of(folder, study));
        Ok(Entry { folder, journal, admission, program, lock: None })
    }

    fn wait_for_lock(
        &self,
        folder: &Folder,
        watcher: &mut dyn Watcher,
    ) -> Result<Option<File>, Failure> {
        watcher
            .warn(&format!("another run is at work in {}; waiting for it", folder.path.display()));
        while !self.is_cancelled() {
            if let Some(lock) = folder.try_lock()? {
                return Ok(Some(lock));
            }
            watcher.waiting();
            std::thread::sleep(TICK);
        }
        Ok(None)
    }
}
