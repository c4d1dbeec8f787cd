//! What happens before the first run: the folder is checked, locked and told of the study.

use std::fs::File;
use std::path::Path;

use archipel_results::{Folder, Manifest, ProgramWatch, Store};
use archipel_study::{Failure, Study};

use super::watcher::{TICK, Watcher};
use crate::Runner;

/// A folder that a study may go on in.
pub(super) struct Admission {
    pub store: Store,
    pub program: ProgramWatch,
    /// The right to write the CSV files, which a shard does not need.
    pub lock: Option<File>,
}

impl Runner {
    /// Checks that a study may go on in a folder, and gives the folder its manifest, without running.
    pub fn prepare(&self, study: &Study, path: &Path) -> Result<(), Failure> {
        let folder = Folder::new(path);
        let mut admission = self.admit(&folder, study)?;
        self.adopt_program(&folder, &mut admission, &mut ())?;
        Manifest::write(study, &folder)
    }

    /// Opens the folder, after waiting for any other plain run in it. `None` if cancelled meanwhile.
    pub(super) fn enter(
        &self,
        folder: &Folder,
        study: &Study,
        is_shard: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<Option<Admission>, Failure> {
        let mut admission = self.admit(folder, study)?;
        if !is_shard {
            admission.lock = folder.try_lock()?;
            if admission.lock.is_none() {
                let Some(lock) = self.wait_for_lock(folder, watcher)? else { return Ok(None) };
                admission = Admission { lock: Some(lock), ..self.admit(folder, study)? };
            }
            Manifest::write(study, folder)?;
        }
        self.adopt_program(folder, &mut admission, watcher)?;
        Ok(Some(admission))
    }

    fn admit(&self, folder: &Folder, study: &Study) -> Result<Admission, Failure> {
        let store = Store::admit(folder, study)?;
        let program =
            ProgramWatch::new(folder, study, &self.program_parts).map_err(Failure::before_work)?;
        if let Some(names) = program.changes()
            && store.count() > 0
            && !self.allow_changed_program
        {
            return Err(Failure::input(format!(
                "{names} changed since the runs in {} were made, and their fitnesses may not match new ones. \
                 Restore the program, or choose another folder with -o. If the change affects no fitness, \
                 add --allow-changed-program",
                folder.path.display()
            )));
        }
        folder.create().map_err(Failure::before_work)?;
        Ok(Admission { store, program, lock: None })
    }

    /// A program that changes before any run has finished is being debugged, and starts afresh.
    fn adopt_program(
        &self,
        folder: &Folder,
        admission: &mut Admission,
        watcher: &mut dyn Watcher,
    ) -> Result<(), Failure> {
        if let Some(names) = admission.program.changes()
            && !self.allow_changed_program
            && !folder.checkpoints()?.is_empty()
        {
            watcher.warn(&format!("{names} changed, so the runs in progress start again"));
            folder.discard_checkpoints();
        }
        admission.program.adopt()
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
