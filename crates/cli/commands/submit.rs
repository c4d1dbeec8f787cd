//! `archipel submit`.

use std::ffi::OsString;
use std::path::PathBuf;

use archipel_runner::Runner;
use archipel_study::{Failure, Registry};
use clap::Args;

use super::{Exit, Overrides};
use crate::output;
use crate::slurm::{self, Job, queue, shell_words};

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
    /// Go on in the folder although the fitness program has changed
    #[arg(long)]
    allow_changed_program: bool,
    /// Print the scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Options for sbatch, for every job
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    options: Vec<String>,
}

impl Submit {
    pub fn execute(self, registry: &Registry, launcher: &[OsString]) -> Result<Exit, Failure> {
        let study = self.overrides.study(Some(&self.study), registry)?;
        let run = slurm::run_command(launcher, &self.study, &self.output, &self.overrides.sets)?;
        let logs = slurm::log_folder(&self.output)?;
        let jobs = slurm::jobs(&study, &run, &logs, self.shards.into(), &self.options)?;
        if self.dry_run {
            return print_scripts(&jobs);
        }

        queue::check_available()?;
        // This records a changed program in the folder, so the jobs need no such permission.
        let allow_changed_program = self.allow_changed_program;
        Runner { allow_changed_program, ..Runner::default() }.prepare(&study, &self.output)?;
        std::fs::create_dir_all(&logs).map_err(Failure::file("create", logs.as_ref()))?;
        // A closed output must not leave the chain half submitted.
        let mut printed = Ok(true);
        let chain = queue::submit(&jobs, |job, queued| {
            printed = output::print(&format!("{} {}\n", queued.id, job.name));
        })?;
        if let Some(option) = chain.first().and_then(queue::Queued::cluster_option) {
            output::note(&format!("To reach these jobs, give squeue and scancel {option}"));
        }
        printed.map(|_| Exit::Done)
    }
}

fn print_scripts(jobs: &[Job]) -> Result<Exit, Failure> {
    for (index, job) in jobs.iter().enumerate() {
        let after = if index > 0 { " --dependency=afterany:<the job above>" } else { "" };
        // A line break in a path must not end the comment.
        let options = shell_words(&job.options)?.replace('\n', "\n# ");
        output::print(&format!("# sbatch {options}{after}\n{}\n", job.script))?;
    }
    Ok(Exit::Done)
}
