//! `archipel submit`.

use std::path::PathBuf;

use crate::slurm::{Submission, shell_word};
use archipel_study::{Failure, Registry};
use clap::Args;

use super::{Exit, Overrides};
use crate::output;

/// Send a study to Slurm as an array of shards, followed by a job that gathers them
#[derive(Args)]
#[command(
    after_help = "Example:\n  archipel submit study.toml -o results/study --shards 16 -- --time=4:00:00 --cpus-per-task=8"
)]
pub struct Submit {
    /// The study's TOML file
    study: PathBuf,
    /// The results folder, which every node must see
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many tasks share the runs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    shards: u16,
    #[command(flatten)]
    overrides: Overrides,
    /// Print the scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Options for sbatch, for every job
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    options: Vec<String>,
}

impl Submit {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let study = self.overrides.study(Some(&self.study), registry)?;
        let (sets, shards, options) = (&self.overrides.sets, self.shards.into(), &self.options);
        let submission =
            Submission { study: &self.study, sets, folder: &self.output, shards, options };
        if !self.dry_run {
            let mut printed = Ok(true);
            submission.submit(&study, |job, id| {
                printed = output::print(&format!("{id} {}\n", job.name))
            })?;
            return printed.map(|_| Exit::Done);
        }
        for (index, job) in submission.jobs(&study)?.iter().enumerate() {
            let options: Vec<String> =
                job.options.iter().map(|option| shell_word(option)).collect();
            let after = if index > 0 { " --dependency=afterany:<the job above>" } else { "" };
            // A line break in a path must not end the comment.
            let command = format!("sbatch {}{after}", options.join(" ")).replace('\n', "\n# ");
            output::print(&format!("# {command}\n{}\n", job.script))?;
        }
        Ok(Exit::Done)
    }
}
