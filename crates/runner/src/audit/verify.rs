//! `verify`.

use std::collections::BTreeSet;
use std::path::Path;

use archipel_islands::Log;
use archipel_report::counted;
use archipel_results::Store;
use archipel_study::{Failure, Registry};
use rayon::ThreadPool;

use super::archive::Archive;
use super::{files, repeat, rescore};
use crate::Runner;

/// How many runs `verify` repeats, and how many wrong solutions it names.
const SAMPLE: usize = 5;

/// What `verify` found.
#[derive(Debug, Default)]
pub struct Verification {
    /// The runs whose solutions it rescored.
    rescored: u64,
    /// The runs that it repeated.
    replayed: usize,
    /// What it could not check, and why.
    pub omissions: Vec<String>,
    /// What is wrong.
    faults: Vec<String>,
}

impl Verification {
    /// What it has checked, in words. Fails if anything is wrong with the folder.
    pub fn outcome(&self, folder: &Path) -> Result<String, Failure> {
        if !self.faults.is_empty() {
            let (folder, faults) = (folder.display(), self.faults.join("\n  "));
            return Err(Failure::work(format!("{folder} is not verified:\n  {faults}")));
        }
        let rescored = counted(self.rescored, "solution");
        let replayed = counted(self.replayed as u64, "run");
        Ok(format!("{rescored} rescored, the CSV files match the plan, {replayed} repeated"))
    }
}

impl Runner {
    /// Rescores every solution, checks the CSV files against the plan, and repeats a sample of runs.
    pub fn verify(
        &self,
        path: &Path,
        registry: &Registry,
        allow_program: bool,
    ) -> Result<Verification, Failure> {
        let (archive, mut store) = Archive::open(path, registry, allow_program)?;
        let changed_program = archive.changed_program()?;
        let mut found = self.with_resources(&archive.study, |resources| {
            self.check_runs(&archive, &mut store, resources.pool)
        })?;
        found.omissions.extend(store.damage.iter().cloned().chain(changed_program));
        if archive.set_aside > 0 {
            let runs = counted(archive.set_aside as u64, "stored run");
            found.omissions.push(format!("the folder's study leaves out {runs}, not checked here"));
        }
        let planned = archive.manifest.runs;
        if let missing @ 1.. = planned.saturating_sub(found.rescored) {
            found.faults.push(format!(
                "{missing} of {planned} planned runs are not in the store; `archipel run` does them"
            ));
        }
        found.faults.extend(files::faults(&archive, &mut store)?);
        Ok(found)
    }

    fn check_runs(
        &self,
        archive: &Archive,
        store: &mut Store,
        pool: &ThreadPool,
    ) -> Result<Verification, Failure> {
        let (mut found, other_engine) = (Verification::default(), archive.other_engine());
        let (mut next_sample, mut obstacles) = (0, BTreeSet::new());
        let log = Log { population: archive.study.setup.log.population, ..Log::default() };
        for (index, run) in archive.runs().enumerate() {
            let Some(stored) = store.record(run.id)?.map(|stored| stored.result) else { continue };
            found.rescored += 1;
            if let Err(fault) = rescore::check(&run, &stored)
                && found.faults.len() < SAMPLE
            {
                found.faults.push(format!("{}: {fault}", run.title()));
            }
            if let Some(cause) = other_engine.as_deref().or(repeat::obstacle(&run, &stored)) {
                obstacles.insert(cause);
            } else if index >= next_sample {
                let again = self.repeat(&run, log, &mut (), pool)?;
                found.faults.extend(repeat::difference(&run, &stored, &again));
                found.replayed += 1;
                next_sample = found.replayed * (archive.manifest.runs as usize - 1) / (SAMPLE - 1);
            }
        }
        let omission = |cause| format!("a run cannot be repeated where {cause}");
        found.omissions.extend(obstacles.into_iter().map(omission));
        Ok(found)
    }
}
