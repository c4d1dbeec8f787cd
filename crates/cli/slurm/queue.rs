//! Hands jobs to `sbatch`, each to wait for the one before it.

use std::io::Write;
use std::process::{Command, Stdio};

use archipel_study::Failure;

use super::{ARRAY_VARIABLE, Job};

/// A job that Slurm has taken.
#[derive(Debug)]
pub struct Queued {
    /// Its id, which is unique only within a cluster.
    pub id: String,
    /// The cluster that took it, if the user named any.
    pub cluster: Option<String>,
}

impl Queued {
    /// Reads what `sbatch --parsable` prints: `ID` or `ID;CLUSTER`.
    fn parse(line: &str) -> Option<Self> {
        let mut parts = line.trim().split(';');
        let id = parts.next().filter(|id| id.parse::<u64>().is_ok())?;
        Some(Self { id: id.to_owned(), cluster: parts.next().map(str::to_owned) })
    }

    /// The option that sends a Slurm command to this job's cluster.
    pub fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }
}

/// Fails unless this machine can submit jobs.
pub fn check_available() -> Result<(), Failure> {
    match Command::new("sbatch").arg("--version").output() {
        Ok(_) => Ok(()),
        Err(error) => Err(Failure::work(format!(
            "cannot start sbatch: {error}; --dry-run prints the scripts for another machine"
        ))),
    }
}

/// Submits all of the jobs, or cancels those already taken when one is refused.
pub fn submit(jobs: &[Job], mut taken: impl FnMut(&Job, &Queued)) -> Result<Vec<Queued>, Failure> {
    let mut chain = Vec::new();
    for job in jobs {
        let queued = sbatch(job, chain.last()).map_err(|cause| {
            Failure::work(format!(
                "sbatch did not take the {} job: {cause}{}",
                job.name,
                cancel(&chain)
            ))
        })?;
        taken(job, &queued);
        chain.push(queued);
    }
    Ok(chain)
}

fn sbatch(job: &Job, after: Option<&Queued>) -> Result<Queued, String> {
    let mut command = Command::new("sbatch");
    command.env_remove(ARRAY_VARIABLE).arg("--parsable").args(&job.options);
    if let Some(previous) = after {
        // A job can wait only for one on its own cluster. The last `--clusters` is the one obeyed.
        command.args(previous.cluster_option());
        command.arg(format!("--dependency=afterany:{}", previous.id));
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| error.to_string())?;
    if let Some(mut input) = child.stdin.take() {
        // If it refuses to read, its own message says why.
        let _ = input.write_all(job.script.as_bytes());
    }
    let output = child.wait_with_output().map_err(|error| error.to_string())?;
    // The id decides, and not the exit status, which under `--wait` is the job's own.
    let answer = String::from_utf8_lossy(&output.stdout);
    answer.lines().rev().find_map(Queued::parse).ok_or_else(|| {
        if output.status.success() {
            "it printed no id, so look for the job with squeue".to_owned()
        } else {
            String::from_utf8_lossy(&output.stderr).trim().to_owned()
        }
    })
}

/// Cancels the jobs, and returns the line of an error message that says so.
fn cancel(chain: &[Queued]) -> String {
    let Some(first) = chain.first() else { return String::new() };
    let ids: Vec<&str> = chain.iter().map(|job| job.id.as_str()).collect();
    let answer = Command::new("scancel").args(first.cluster_option()).args(&ids).output();
    if answer.is_ok_and(|answer| answer.status.success()) {
        format!("\nThe jobs before it were cancelled: {}", ids.join(" "))
    } else {
        format!("\nThe jobs before it are still queued, as scancel failed: {}", ids.join(" "))
    }
}
