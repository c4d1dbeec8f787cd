//! `archipel explain`.

use archipel_report::{explain_folder, explain_run};
use archipel_results::FolderRuns;
use archipel_study::{Failure, Registry};
use clap::Args;

use super::Exit;
use super::audit::Archive;
use crate::output;

/// Tell what the islands did: who found the best, by what route, and whether migrants mattered
#[derive(Args)]
#[command(after_help = "\
Examples:
  archipel explain results/study
  archipel explain results/study r5c1e0d7a9b3f2468")]
pub struct Explain {
    #[command(flatten)]
    archive: Archive,
    /// A `run_id` of runs.csv [default: each algorithm's best setting]
    run_id: Option<String>,
}

impl Explain {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let text = match &self.run_id {
            Some(id) => self.one_run(id, registry)?,
            None => explain_folder(&self.archive.folder)?,
        };
        output::print(&text)?;
        Ok(Exit::Done)
    }

    fn one_run(&self, id: &str, registry: &Registry) -> Result<String, Failure> {
        let Archive { folder, allow_program, .. } = &self.archive;
        let mut results = FolderRuns::read(folder)?;
        let absent = || {
            let folder = folder.display();
            Failure::input(format!(
                "{folder} does not store a run {id}; see the column `run_id` of runs.csv"
            ))
        };
        let run = results.find(id).ok_or_else(absent)?;
        // The stored run has the names under which it was made, and those may have changed.
        let (algorithm, setting) = results.manifest.setting(run.slot);
        let (name, instance) =
            (setting.title(&algorithm.name), results.manifest.instance(run.slot));
        let title =
            format!("Run {id}: {name} on {}, replicate {}", instance.name, run.slot.replicate);
        if setting.islands() < 2 {
            return Err(Failure::input(format!("the run {id} has only one island")));
        }
        let mut stored = results.record(&run)?.ok_or_else(absent)?;
        if stored.result.extras.summary.is_empty() {
            match self.archive.runner().summarise(folder, id, registry, *allow_program) {
                Ok(again) => stored.result = again,
                Err(failure) if stored.result.extras.route.is_some() => output::warn(&format!(
                    "Only its route is stored, and the rest needs the run made again: {}",
                    failure.message
                )),
                Err(failure) => return Err(failure),
            }
        }
        Ok(explain_run(&title, &stored.result))
    }
}
