//! The CSV files. They follow the store in the order of the plan, whichever run finished first.

pub(crate) mod cell;
pub(crate) mod columns;
pub(crate) mod evaluations;
mod file;
mod rows;
mod statistics;

use std::fs;
use std::time::Instant;

use archipel_analysis::Observation;
use archipel_islands::Log;
use archipel_study::{Failure, Run, Study};

pub use cell::cells;
use columns::Features;
pub(crate) use columns::{HISTORY, place_of};
pub use columns::{Quartiles, Table};
use file::CsvFile;
use rows::{Files, Heading};
use statistics::Sample;
pub(crate) use statistics::{curve, quartiles};

use crate::findings::Findings;
use crate::format::journal::StoredRun;
use crate::schedule::{Position, Stage};
use crate::store::{Folder, Store};

/// The CSV files being written aside, and how far into a stage they have got.
pub struct Tables<'a> {
    study: &'a Study,
    folder: Folder,
    files: Files,
    /// The group being written, of the stage being followed.
    group: GroupInProgress,
    findings: Findings,
    written: usize,
}

#[derive(Default)]
struct GroupInProgress {
    index: usize,
    /// The replicates that are written or passed over.
    done: u64,
    /// Made at its first finished run, as that takes building a model.
    heading: Option<Heading>,
    observations: Vec<Observation>,
}

impl<'a> Tables<'a> {
    /// Starts all the files of a study.
    pub fn create(study: &'a Study, folder: &Folder, store: &Store) -> Result<Self, Failure> {
        let features = Features::of(study, study.setup.log, store.has_failures);
        Self::with_files(study, folder, features, |_| true)
    }

    /// Writes the files of one run alone, which was made with these logs.
    pub fn write_single(
        run: &Run<'a>,
        stored: StoredRun,
        log: Log,
        folder: &Folder,
        store: &mut Store,
    ) -> Result<(), Failure> {
        let study = run.group.study;
        let features = Features::of(study, log, stored.result.extras.failures > 0);
        let mut tables = Self::with_files(study, folder, features, |own| !own.holds_statistics())?;
        tables.files.write_run(run, stored, &Heading::of(&run.group)?, store)?;
        tables.publish().map(drop)
    }

    fn with_files(
        study: &'a Study,
        folder: &Folder,
        features: Features,
        is_wanted: fn(Table) -> bool,
    ) -> Result<Self, Failure> {
        let mut files = Files::new(features);
        for table in Table::ALL {
            // There is no chosen.csv until the search is complete.
            if table.is_in(&files.features) && is_wanted(table) && table != Table::Chosen {
                files.add(table, folder, study)?;
            }
        }
        let (group, findings) = Default::default();
        Ok(Self { study, folder: folder.clone(), files, group, findings, written: 0 })
    }

    /// How many runs are written.
    pub fn written(&self) -> usize {
        self.written
    }

    /// Writes the next runs of a phase's last stage, up to one that has not finished or the deadline.
    pub fn follow(
        &mut self,
        stage: &Stage,
        store: &mut Store,
        deadline: Instant,
    ) -> Result<(), Failure> {
        self.advance(stage, store, |is_finished| is_finished && Instant::now() < deadline)
    }

    /// Writes the rest of the search's finished runs, and its choice if it has made one.
    pub fn end_search(&mut self, position: &Position, store: &mut Store) -> Result<(), Failure> {
        self.advance(&position.search, store, |_| true)?;
        self.group = GroupInProgress::default();
        let Some(chosen) = &position.chosen else { return Ok(()) };
        self.files.add(Table::Chosen, &self.folder, self.study)?;
        self.files.write_chosen(self.study, chosen)
    }

    /// After [`end_search`](Self::end_search), writes the rest of the confirming runs.
    pub fn end_confirm(&mut self, position: &Position, store: &mut Store) -> Result<(), Failure> {
        position.confirm.iter().try_for_each(|stage| self.advance(stage, store, |_| true))
    }

    /// Writes runs for as long as `goes_on`, which is told whether the next one has finished.
    fn advance(
        &mut self,
        stage: &Stage,
        store: &mut Store,
        goes_on: impl Fn(bool) -> bool,
    ) -> Result<(), Failure> {
        while self.group.index < stage.group_count() {
            if self.written == store.count() && self.group.done == 0 {
                break;
            }
            let current = &mut self.group;
            let group = stage.slot(current.index, 1).group(self.study);
            let replicates = stage.replicates_of(current.index);
            while current.done < replicates {
                let run = group.run(current.done + 1);
                if !goes_on(store.has(run.id)) {
                    return Ok(());
                }
                if let Some(stored) = store.record(run.id)? {
                    let heading = match &mut current.heading {
                        Some(heading) => heading,
                        none => none.insert(Heading::of(&group)?),
                    };
                    current.observations.push(stored.result.observation());
                    self.findings.add(&run, &stored.result);
                    self.files.write_run(&run, stored, heading, store)?;
                    self.written += 1;
                }
                current.done += 1;
            }
            if let Some(heading) = &current.heading {
                let sample = Sample { group, replicates, observations: &current.observations };
                self.files.write_statistics(&sample, heading, store)?;
            }
            self.group = GroupInProgress { index: current.index + 1, ..Default::default() };
        }
        Ok(())
    }

    /// Puts copies of the files as they stand in place, and goes on.
    pub fn publish_copies(&mut self) -> Result<(), Failure> {
        self.remove_outdated();
        self.files.open.values_mut().try_for_each(|file| file.publish_copy(&self.folder))
    }

    /// Puts the files in place, once all of them are whole. Returns what their runs have shown.
    pub fn publish(mut self) -> Result<Findings, Failure> {
        let complete = if self.folder.is_scratch { CsvFile::flush } else { CsvFile::sync };
        self.files.open.values_mut().try_for_each(complete)?;
        self.remove_outdated();
        self.files.open.values_mut().try_for_each(CsvFile::publish)?;
        self.folder.sync();
        Ok(self.findings)
    }

    /// Removes an earlier choice, and any log of a study that finished no run here.
    fn remove_outdated(&self) {
        for table in Table::ALL.iter().filter(|table| !self.files.open.contains_key(table)) {
            let _ = fs::remove_file(self.folder.path.join(table.file_name()));
        }
    }
}
