//! A results folder with its study rebuilt.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use archipel_results::{
    ENGINE, Folder, JournalRuns, ListedRun, Manifest, Position, ProgramWatch, RunSummary, Store,
};
use archipel_study::identity::RunId;
use archipel_study::{Failure, Registry, Run, Study};

/// A folder's study and its runs.
pub(super) struct Archive {
    pub path: PathBuf,
    pub study: Study,
    pub manifest: Manifest,
    pub position: Position,
    /// How many stored runs the study leaves out.
    pub set_aside: usize,
    pub finished: Vec<RunSummary>,
    /// In another engine's folder, the rows of runs.csv, which alone holds the seeds.
    pub listed: Option<Result<HashMap<RunId, ListedRun>, Failure>>,
}

impl Archive {
    /// Reads a folder. One that names a program is refused unless `allow_program` is set.
    pub fn open(
        path: &Path,
        registry: &Registry,
        allow_program: bool,
    ) -> Result<(Self, Store), Failure> {
        let manifest = Manifest::read(path)?;
        if let Some(command) = manifest.command().filter(|_| !allow_program) {
            return Err(Failure::input(format!(
                "this would start the program {command} that the folder names; if you trust it, add --allow-program"
            )));
        }
        // A missing or altered instance is a fault of the folder, not of the command.
        let study = manifest.study(path, registry).map_err(Failure::work)?;
        let JournalRuns { store, runs, position, set_aside, .. } =
            JournalRuns::read(path, &manifest)?;
        let archive = Self {
            path: path.to_owned(),
            study,
            position,
            set_aside,
            finished: runs,
            listed: (manifest.engine != ENGINE).then(|| ListedRun::read(path, &manifest)),
            manifest,
        };
        Ok((archive, store))
    }

    /// The finished runs in order, with the ids and seeds that they were made with.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.finished.iter().map(|&RunSummary { id, slot, .. }| {
            let run = slot.group(&self.study).run(slot.replicate);
            let listed = self.listed.iter().flatten().find_map(|rows| rows.get(&id));
            Run { id, seed: listed.map_or(run.seed, |row| row.seed), ..run }
        })
    }

    /// Says so if another version of the engine made it.
    pub fn other_engine(&self) -> Option<String> {
        let engine = self.manifest.engine;
        (engine != ENGINE)
            .then(|| format!("engine version {engine} made it, and this is version {ENGINE}"))
    }

    /// Says so if its fitness program has been edited, which would explain a difference.
    pub fn changed_program(&self) -> Result<Option<String>, Failure> {
        let program = ProgramWatch::new(&Folder::new(&self.path), &self.study, &BTreeMap::new())?;
        Ok(program.changes().map(|names| format!("{names} changed since the runs were made")))
    }
}

/// Whether a user's function still scores the first solutions of a folder that has no probes.
pub(crate) fn is_scored_alike(path: &Path, study: &Study) -> bool {
    let has_function = study.setup.instances().any(|instance| instance.is_users);
    let opened = has_function.then(|| Archive::open(path, &study.registry, true));
    let Some(Ok((archive, mut store))) = opened else { return true };
    archive.runs().take(2).all(|run| {
        let stored = store.record(run.id).ok().flatten();
        stored.is_none_or(|stored| super::rescore::check(&run, &stored.result).is_ok())
    })
}
