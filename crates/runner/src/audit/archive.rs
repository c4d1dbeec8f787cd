//! A results folder with its study rebuilt.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use archipel_results::{ENGINE, Folder, Manifest, Position, ProgramWatch, Schedule, Store};
use archipel_study::{Failure, Registry, Run, Study};

/// A folder's study and its runs.
pub(super) struct Archive {
    pub path: PathBuf,
    pub study: Study,
    pub position: Position,
    pub planned_runs: usize,
    engine: u32,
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
        let (mut store, schedule) = (Store::open(path)?, Schedule::of(&manifest));
        let position = store.position(&study, &schedule)?;
        let planned_runs = schedule.runs() as usize;
        Ok((
            Self { path: path.to_owned(), study, position, planned_runs, engine: manifest.engine },
            store,
        ))
    }

    /// The runs that are known to be planned, in order.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.position.stages().flat_map(|stage| stage.runs(&self.study)).map(|(_, run)| run)
    }

    /// Says so if another version of the engine made it.
    pub fn other_engine(&self) -> Option<String> {
        (self.engine != ENGINE).then(|| {
            format!("engine version {} made it, and this is version {ENGINE}", self.engine)
        })
    }

    /// Says so if its fitness program has been edited, which would explain a difference.
    pub fn changed_program(&self) -> Result<Option<String>, Failure> {
        let program = ProgramWatch::new(&Folder::new(&self.path), &self.study, &BTreeMap::new())?;
        Ok(program.changes().map(|names| format!("{names} changed since the runs were made")))
    }
}
