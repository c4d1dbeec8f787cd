//! `archipel verify` and `archipel replay`.

use std::path::PathBuf;

use archipel_runner::Runner;
use archipel_study::{Failure, Registry};
use clap::Args;

use super::{Exit, Threads};
use crate::output;

#[derive(Args)]
pub(super) struct Archive {
    /// A results folder
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Let the folder's external problem start its program
    #[arg(long)]
    pub allow_program: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Archive {
    pub fn runner(&self) -> Runner {
        Runner { threads: self.threads.threads, ..Runner::default() }
    }
}

/// Rescore every solution, check the files against the plan, and repeat a sample of the runs
#[derive(Args)]
#[command(after_help = "Example:\n  archipel verify results/study")]
pub struct Verify {
    #[command(flatten)]
    archive: Archive,
}

impl Verify {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let Archive { folder, allow_program, .. } = &self.archive;
        let found = self.archive.runner().verify(folder, registry, *allow_program)?;
        found.omissions.iter().for_each(|omission| output::warn(omission));
        output::print(&format!("Verified: {}.\n", found.outcome(folder)?))?;
        Ok(Exit::Done)
    }
}

/// Repeat one run with every log on, and fail if it differs from the stored one
#[derive(Args)]
#[command(
    after_help = "Example:\n  archipel replay results/study r5c1e0d7a9b3f2468 -o results/one-run"
)]
pub struct Replay {
    #[command(flatten)]
    archive: Archive,
    /// A `run_id` of runs.csv
    run_id: String,
    /// A new folder for the run's CSV files
    #[arg(short, long, value_name = "DIR2")]
    output: PathBuf,
}

impl Replay {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let Archive { folder, allow_program, .. } = &self.archive;
        let run = self.archive.runner().replay(
            folder,
            &self.run_id,
            &self.output,
            registry,
            *allow_program,
        )?;
        output::print(&format!("The {run} repeats. Its logs are in {}.\n", self.output.display()))?;
        Ok(Exit::Done)
    }
}
