//! A study as a chain of Slurm jobs: an array of shards, then a job that gathers them.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use archipel_study::{Failure, Study};

/// What to submit.
#[derive(Debug, Clone, Copy)]
pub struct Submission<'a> {
    /// The study's file.
    pub study: &'a Path,
    /// Its `--set`s.
    pub sets: &'a [String],
    /// The results folder, which all nodes must see.
    pub folder: &'a Path,
    /// The tasks in an array.
    pub shards: usize,
    /// The user's own options for `sbatch`.
    pub options: &'a [String],
}

/// One job. It waits for the one before it to end, in whatever way.
#[derive(Debug, Clone)]
pub struct Job {
    /// What it does, in a word or two.
    pub name: &'static str,
    /// Its batch script.
    pub script: String,
    /// The options for `sbatch`, apart from the dependency.
    pub options: Vec<String>,
}

/// Text as one word for a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "/._-=:,".contains(letter);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

fn absolute(path: &Path) -> Result<String, Failure> {
    let absolute = std::path::absolute(path).map_err(Failure::file("find", path))?;
    absolute
        .into_os_string()
        .into_string()
        .map_err(|_| Failure::input(format!("the path {} is not UTF-8", path.display())))
}

/// The `--output` of a job that logs to the folder's store. Slurm reads the whole path as a pattern.
fn log_option(folder: &str, job: &str, id_pattern: &str) -> String {
    // A backslash anywhere turns patterns off, so the job's tasks append to one log.
    let (folder, id) = match folder.contains('\\') {
        true => (folder.replace('\\', r"\\"), job),
        false => (folder.replace('%', "%%"), id_pattern),
    };
    format!("--output={folder}/store/slurm-{id}.log")
}

impl Submission<'_> {
    /// The jobs, in order.
    pub fn jobs(&self, study: &Study) -> Result<Vec<Job>, Failure> {
        let program = std::env::current_exe()
            .map_err(|error| Failure::work(format!("cannot find this program: {error}")))?;
        let folder = absolute(self.folder)?;
        let mut words = vec![
            absolute(&program)?,
            "run".into(),
            absolute(self.study)?,
            "-o".into(),
            folder.clone(),
        ];
        words.extend(self.sets.iter().map(|set| format!("--set={set}")));
        let command = words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");

        let job = |name, is_array: bool, flags: &str| {
            let shards = self.shards;
            let (array, shard, id_pattern, id) = match is_array {
                true => (
                    format!("#SBATCH --array=1-{shards}\n"),
                    format!(" --shard \"$SLURM_ARRAY_TASK_ID/{shards}\""),
                    "%A_%a",
                    // One task's SLURM_JOB_ID is the array's own, and would requeue all of it.
                    "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID",
                ),
                false => (String::new(), String::new(), "%j", "$SLURM_JOB_ID"),
            };
            let script = format!(
                r#"#!/bin/bash
#SBATCH --job-name=archipel-{name}
{array}#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@20

{command} -j "${{SLURM_CPUS_PER_TASK:-1}}"{shard}{flags} &
worker=$!
# Shortly before the time limit, save the runs in progress and queue again.
trap 'kill -TERM "$worker"; wait "$worker" || scontrol requeue "{id}"; exit' USR1
# Slurm signals the worker too, which needs a moment to save.
trap 'wait "$worker"; exit' TERM
wait "$worker"
"#
            );
            // Paths go on the command line, where sbatch does not split them.
            let log = log_option(&folder, name, id_pattern);
            let options = [log].into_iter().chain(self.options.iter().cloned());
            Job { name, script, options: options.collect() }
        };
        Ok(match study.setup.confirm {
            None => vec![job("search", true, ""), job("gather", false, "")],
            Some(_) => vec![
                job("search", true, " --search-only"),
                job("gather-search", false, " --search-only"),
                job("confirm", true, ""),
                job("gather", false, ""),
            ],
        })
    }

    /// Submits the jobs, and tells `submitted` each one's id.
    pub fn submit(
        &self,
        study: &Study,
        mut submitted: impl FnMut(&Job, &str),
    ) -> Result<(), Failure> {
        let jobs = self.jobs(study)?;
        Command::new("sbatch").arg("--version").output().map_err(|error| {
            Failure::work(format!(
                "cannot start sbatch: {error}; --dry-run prints the scripts for another machine"
            ))
        })?;
        archipel_runner::Runner::default().prepare(study, self.folder)?;
        let mut previous = None;
        for job in &jobs {
            let id = sbatch(job, previous)?;
            submitted(job, &id);
            previous = Some(id);
        }
        Ok(())
    }
}

fn sbatch(job: &Job, after: Option<String>) -> Result<String, Failure> {
    let failed = |cause: &dyn std::fmt::Display| {
        Failure::work(format!("sbatch did not take the {} job: {cause}", job.name))
    };
    let mut command = Command::new("sbatch");
    command
        .arg("--parsable")
        .args(&job.options)
        .args(after.map(|id| format!("--dependency=afterany:{id}")));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| failed(&error))?;
    // If it refuses to read, its own message says why.
    let _ = child.stdin.take().map(|mut input| input.write_all(job.script.as_bytes()));
    let output = child.wait_with_output().map_err(|error| failed(&error))?;
    let answer = String::from_utf8_lossy(&output.stdout);
    let id = answer
        .lines()
        .last()
        .and_then(|line| line.split(';').next())
        .filter(|id| id.parse::<u64>().is_ok());
    let id = id
        .filter(|_| output.status.success())
        .ok_or_else(|| failed(&String::from_utf8_lossy(&output.stderr).trim()))?;
    Ok(id.to_owned())
}

#[cfg(test)]
mod tests {
    use super::log_option;

    #[test]
    fn a_folder_is_no_pattern_to_slurm() {
        assert_eq!(log_option("/50%j", "gather", "%j"), "--output=/50%%j/store/slurm-%j.log");
        assert_eq!(log_option(r"/a\%", "gather", "%j"), r"--output=/a\\%/store/slurm-gather.log");
    }
}
