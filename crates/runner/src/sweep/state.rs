//! A sweep in progress, and its way from stage to stage.

use std::fs::File;
use std::sync::Arc;
use std::time::Instant;

use archipel_results::{Findings, Position, ProgramWatch, Schedule, Stage, Store, Tables};
use archipel_study::{Failure, Study};

use super::scope::Scope;
use super::watcher::Watcher;
use super::workers::{FinishedRun, Shared};
use crate::runner::Resources;

/// How a sweep ended, if it did not fail.
#[derive(Default)]
pub struct SweepSummary {
    /// The runs that it did.
    pub ran: usize,
    /// The runs of its scope that were done before.
    pub kept: usize,
    /// Whether it was stopped with runs left.
    pub interrupted: bool,
    /// The first stage that it left for later because of its scope, if it is known.
    pub next_stage: Option<String>,
    /// What the runs in the CSV files have shown. A shard has no findings.
    pub findings: Findings,
    /// Keeps other sweeps out of the folder until it is dropped, so that a report can be written.
    pub lock: Option<File>,
}

pub(super) struct Sweep<'a> {
    pub shared: Arc<Shared>,
    pub study: &'a Study,
    pub scope: Scope,
    pub resources: Resources<'a>,
    pub watcher: &'a mut dyn Watcher,
    pub store: Store,
    pub program: ProgramWatch,
    /// When the program was last seen unchanged.
    pub program_checked: Instant,
    /// The failure for an edit to it since then.
    pub program_edit: Option<Failure>,
    /// None for a shard, and after a failure to write them.
    pub tables: Option<Tables<'a>>,
    /// The runs of external programs that it has finished.
    pub program_runs: Vec<FinishedRun>,
    pub summary: SweepSummary,
    /// The first failure. It stops the runs, but not the saving of those that finished.
    pub failure: Option<Failure>,
}

impl<'a> Sweep<'a> {
    /// Runs the stages in turn, and puts the CSV files in place.
    pub fn complete(mut self, schedule: &Schedule) -> Result<SweepSummary, Failure> {
        let mut position = self.store.position(self.study, schedule)?;
        // Other shards are at work on the same stage, so a shard never goes on to the next.
        let is_shard = self.scope.shard.is_some();
        while position.chosen.is_none() && self.run_stage(&position.search) && !is_shard {
            position = self.store.position(self.study, schedule)?;
        }
        self.with_tables(|tables, store| tables.end_search(&position, store));
        if let Some(confirm) = &position.confirm {
            self.run_stage(confirm);
        }

        self.watch_program();
        if self.withdraw_doubtful_runs()? {
            // The files written so far may hold them, and a choice may rest on them.
            position = self.store.position(self.study, schedule)?;
            if self.tables.take().is_some() {
                self.tables = Some(Tables::create(self.study, &self.shared.folder, &self.store)?);
            }
            self.with_tables(|tables, store| tables.end_search(&position, store));
        }
        let noted = self.program.note_new_files(self.study);
        self.note_failure(noted);
        self.with_tables(|tables, store| tables.end_confirm(&position, store));
        self.finish(&position)
    }

    /// Does a stage's missing runs, if they are in scope. Says whether they are all done.
    fn run_stage(&mut self, stage: &Stage) -> bool {
        let mut pending = Vec::new();
        for (index, (group, run)) in stage.runs(self.study).enumerate() {
            if self.scope.includes(index) && !self.store.has(run.id) {
                pending.push((group as u32, run.replicate as u32));
            }
        }
        if pending.is_empty() {
            return true;
        }
        if !self.scope.allows(stage) {
            self.summary.next_stage = Some(stage.name.clone());
            return false;
        }
        if self.failure.is_some() {
            return false;
        }
        for damage in self.store.damage.drain(..) {
            self.watcher.warn(&damage);
        }
        self.shared.folder.discard_report();
        let (wanted, finished) = (pending.len(), self.supervise(stage, pending));
        self.summary.ran += finished;
        self.summary.interrupted |= finished < wanted;
        finished == wanted
    }

    /// Keeps the first failure.
    pub fn note_failure(&mut self, result: Result<(), Failure>) {
        self.failure = self.failure.take().or(result.err());
    }

    /// Notices a change to the files of the user's program.
    pub fn watch_program(&mut self) {
        if self.program_edit.is_some() {
            return;
        }
        let now = Instant::now();
        match self.program.look_again() {
            Ok(warnings) => {
                self.program_checked = now;
                warnings.iter().for_each(|warning| self.watcher.warn(warning));
            }
            Err(failure) => {
                self.program_edit = Some(failure.clone());
                self.note_failure(Err(failure));
            }
        }
    }

    pub fn with_tables(
        &mut self,
        write: impl FnOnce(&mut Tables<'a>, &mut Store) -> Result<(), Failure>,
    ) {
        let Some(tables) = &mut self.tables else { return };
        let written = write(tables, &mut self.store);
        if written.is_err() {
            self.tables = None;
        }
        self.note_failure(written);
    }

    fn finish(mut self, position: &Position) -> Result<SweepSummary, Failure> {
        let published = self.tables.take().map(Tables::publish).transpose();
        let synced = self.shared.journal.sync();
        self.failure.map_or(Ok(()), Err)?;
        self.summary.findings = published?.unwrap_or_default();
        self.summary.findings.causes = std::mem::take(&mut self.shared.failures.causes());
        synced?;

        let runs = position.stages().flat_map(|stage| stage.runs(self.study).enumerate());
        let in_scope = runs.filter(|(index, _)| self.scope.includes(*index));
        let stored = in_scope.filter(|(_, (_, run))| self.store.has(run.id)).count();
        self.summary.kept = stored.saturating_sub(self.summary.ran);
        let is_whole = self.summary.next_stage.is_none() && !self.summary.interrupted;
        if is_whole && self.scope.shard.is_none() {
            self.shared.folder.discard_checkpoints();
        }
        Ok(self.summary)
    }
}
