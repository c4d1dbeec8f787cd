//! A study as a chain of Slurm jobs: for each stage, an array of shards and a job that gathers them.

mod options;
pub mod queue;

use std::ffi::OsString;
use std::path::Path;

use archipel_results::{Manifest, Schedule};
use archipel_study::{Failure, Study};

use options::SbatchOptions;

/// The environment's default for `--array`, which would make an array of every job.
const ARRAY_VARIABLE: &str = "SBATCH_ARRAY_INX";

/// One job. It waits for the one before it to end, in whatever way.
#[derive(Debug, Clone)]
pub struct Job {
    /// What it does, in a word or two.
    pub name: String,
    /// Its batch script.
    pub script: String,
    /// The options for `sbatch`, apart from the dependency.
    pub options: Vec<String>,
}

/// The jobs, in order. Each does the command `run`, and gets the user's own `options` for `sbatch`.
pub fn jobs(
    study: &Study,
    run: &str,
    logs: &str,
    shards: usize,
    options: &[String],
) -> Result<Vec<Job>, Failure> {
    let options = SbatchOptions::parse(options, std::env::var(ARRAY_VARIABLE).ok(), shards)?;
    let job = |name: &str, array: Option<&str>, command: &str| {
        let log = log_option(logs, name, if array.is_some() { "%A_%a" } else { "%j" });
        // Paths go on the command line, where sbatch does not split them.
        let options = [vec![log], options.common.clone()].concat();
        Job { name: name.into(), script: script(name, array, command), options }
    };

    let stages = Schedule::of(&Manifest::of(study)).stage_names();
    let mut jobs = Vec::new();
    for (number, stage) in (1..).zip(&stages) {
        let (command, gather) = if number == stages.len() {
            (run.to_owned(), "gather".to_owned())
        } else {
            (format!("{run} --stages {number}"), format!("gather-{stage}"))
        };
        let shard = format!("{command} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"");
        jobs.extend([job(stage, Some(&options.array), &shard), job(&gather, None, &command)]);
    }
    Ok(jobs)
}

/// Where the jobs' output goes. It is beside the results folder, which people publish.
pub fn log_folder(results: &Path) -> Result<String, Failure> {
    Ok(format!("{}-logs", absolute(results)?.trim_end_matches('/')))
}

/// The shell command that all jobs have in common. `launcher` is the words that start this program
/// again, or none if its own executable does.
pub fn run_command(
    launcher: &[OsString],
    study: &Path,
    results: &Path,
    sets: &[String],
) -> Result<String, Failure> {
    let mut words = launcher.iter().cloned().map(text).collect::<Result<Vec<_>, _>>()?;
    if words.is_empty() {
        let program = std::env::current_exe()
            .map_err(|error| Failure::work(format!("cannot find this program: {error}")))?;
        words.push(absolute(&program)?);
    }
    let (study, results) = (absolute(study)?, absolute(results)?);
    words.extend(["run", &study, "-o", &results, "--require-progress"].map(str::to_owned));
    words.extend(sets.iter().map(|set| format!("--set={set}")));
    Ok(format!("{} -j \"${{SLURM_CPUS_PER_TASK:-1}}\"", shell_words(&words)?))
}

/// A batch script that does `command`, and asks for more time if it runs out while getting on.
fn script(name: &str, array: Option<&str>, command: &str) -> String {
    let (array, id) = match array {
        // One task's SLURM_JOB_ID is the array's own, and would requeue all of it.
        Some(tasks) => {
            (format!("#SBATCH --array={tasks}\n"), "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID")
        }
        None => (String::new(), "$SLURM_JOB_ID"),
    };
    format!(
        r#"#!/bin/bash
#SBATCH --job-name=archipel-{name}
{array}#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@20

# Shortly before the time limit, save the runs in progress. Status 130 says that something new was
# stored. Without that, another attempt would get no further, and so on for ever.
save_and_requeue() {{
    kill -TERM "$worker"
    wait "$worker"
    status=$?
    if ((status == 130)); then
        unset SLURM_CLUSTERS
        scontrol requeue "{id}"
        exit
    elif ((status != 0)); then
        echo "Not requeued, as this attempt stored nothing. Submit again with a longer --time." >&2
    fi
    exit "$status"
}}
trap save_and_requeue USR1
# Slurm signals the worker too, which needs a moment to save.
trap 'wait "$worker"; exit' TERM

{command} &
worker=$!
wait "$worker"
"#
    )
}

/// The words as a line for a POSIX shell, in which each stays one word and means only itself.
pub fn shell_words(words: &[String]) -> Result<String, Failure> {
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|error| Failure::input(format!("cannot write a shell command: {error}")))
}

fn absolute(path: &Path) -> Result<String, Failure> {
    text(std::path::absolute(path).map_err(Failure::file("find", path))?.into())
}

fn text(path: OsString) -> Result<String, Failure> {
    path.into_string()
        .map_err(|path| Failure::input(format!("the path {} is not UTF-8", path.display())))
}

/// The `--output` of a job that logs to a folder. Slurm reads the whole path as a pattern.
fn log_option(folder: &str, job: &str, id_pattern: &str) -> String {
    // A backslash anywhere turns patterns off, so the job's tasks append to one log.
    let (folder, id) = if folder.contains('\\') {
        (folder.replace('\\', r"\\"), job)
    } else {
        (folder.replace('%', "%%"), id_pattern)
    };
    format!("--output={folder}/slurm-{id}.log")
}

#[cfg(test)]
mod tests {
    use super::log_option;

    #[test]
    fn a_folder_is_no_pattern_to_slurm() {
        assert_eq!(log_option("/50%j", "gather", "%j"), "--output=/50%%j/slurm-%j.log");
        assert_eq!(log_option(r"/a\%", "gather", "%j"), r"--output=/a\\%/slurm-gather.log");
    }
}
