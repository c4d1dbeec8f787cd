//! `archipel submit`, with shell scripts in place of Slurm's commands.
//! scripts/slurm-check.sh tries it on a real cluster.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::bench::{Bench, SMALL, finish};

/// Keeps the options and script of job N, and answers as sbatch does. Of clusters, it picks `b`.
const SBATCH: &str = r#"
[ "$1" = --version ] && exit
id=$(($(ls jobs | wc -l) / 2 + 1))
[ "$id" = "$REFUSED_JOB" ] && { echo "too many jobs" >&2; exit 1; }
echo "$* $SBATCH_ARRAY_INX" > "jobs/$id.options"
cat > "jobs/$id.sh"
case "$*" in
    *--quiet*) ;;
    *--clusters*) echo "$id;b" ;;
    *) echo "$id" ;;
esac
"#;

struct Cluster {
    bench: Bench,
}

impl Cluster {
    fn new(study: &str) -> Self {
        let bench = Bench::new();
        bench.write("study.toml", study);
        bench.write("calls", "");
        fs::create_dir(bench.path("jobs")).unwrap();
        let record = r#"echo "$(basename "$0") $*" >> calls"#;
        for (name, body) in [("sbatch", SBATCH), ("scancel", record), ("scontrol", record)] {
            let name = format!("bin/{name}");
            bench.write(&name, format!("#!/bin/sh\n{body}\n"));
            fs::set_permissions(bench.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self { bench }
    }

    fn search_path(&self) -> String {
        format!("{}:{}", self.bench.path("bin").display(), std::env::var("PATH").unwrap())
    }

    fn submit(&self, arguments: &str) -> Command {
        let mut command = self.bench.command(&format!("submit study.toml --shards 2 {arguments}"));
        command.env("PATH", self.search_path());
        command
    }

    /// The options and the script of a job.
    fn job(&self, id: usize) -> String {
        self.bench.read(&format!("jobs/{id}.options")) + &self.bench.read(&format!("jobs/{id}.sh"))
    }

    fn task(&self, id: usize, task: usize) -> Command {
        let mut command = Command::new("bash");
        command.arg(format!("jobs/{id}.sh")).current_dir(self.bench.path(""));
        command.env("PATH", self.search_path()).env("SLURM_ARRAY_JOB_ID", id.to_string());
        command.env("SLURM_ARRAY_TASK_ID", task.to_string());
        command
    }

    /// Does each array and then its gathering job, which must find no run left to do.
    fn work_through(&self, jobs: usize) {
        for array in (1..jobs).step_by(2) {
            finish(&mut self.task(array, 1), 0);
            finish(&mut self.task(array, 2), 0);
            let notes = finish(&mut self.task(array + 1, 0), 0).notes;
            assert!(notes.starts_with("0 runs in"), "job {}: {notes}", array + 1);
        }
    }
}

#[test]
fn the_jobs_give_the_bytes_of_a_plain_run_whatever_the_folder_is_called() {
    let cluster = Cluster::new(SMALL);
    let folder = "a 'b' $(c) {d,e} \"f\"!\n`g`";
    let printed = finish(cluster.submit("--set replicates=3 -o").arg(folder), 0);
    assert_eq!(printed.output, "1 search\n2 gather-search\n3 confirm\n4 gather\n");
    cluster.work_through(4);
    cluster.bench.assert_same_results(&cluster.bench.run(SMALL, "--set replicates=3"), folder);
}

#[test]
fn a_dry_run_prints_the_jobs_and_writes_nothing() {
    let cluster = Cluster::new(SMALL);
    let scripts = finish(&mut cluster.submit("-o out --dry-run"), 0).output;
    assert_eq!(scripts.matches("#!/bin/bash").count(), 4);
    assert_eq!(scripts.matches("#SBATCH --array=1-2\n").count(), 2);
    assert!(cluster.bench.files("jobs").is_empty() && !cluster.bench.path("out").exists());
}

#[test]
fn every_job_follows_the_first_to_its_cluster() {
    let cluster = Cluster::new(SMALL);
    let notes = finish(&mut cluster.submit("-o out -- --clusters=a,b"), 0).notes;
    assert!(notes.contains("--clusters=b"), "{notes}");
    for id in 2..=4 {
        let options = format!("--clusters=a,b --clusters=b --dependency=afterany:{} ", id - 1);
        assert!(cluster.job(id).contains(&options), "{}", cluster.job(id));
    }
}

#[test]
fn quiet_does_not_break_the_chain() {
    let cluster = Cluster::new(SMALL);
    finish(&mut cluster.submit("-o out -- --quiet"), 0);
    assert!(cluster.job(4).contains("--dependency=afterany:3"));
}

#[test]
fn a_throttle_reaches_only_the_arrays() {
    for (options, default) in [("-- --array=1-2%1", ""), ("", "1-2%1")] {
        let cluster = Cluster::new(SMALL);
        finish(cluster.submit(&format!("-o out {options}")).env("SBATCH_ARRAY_INX", default), 0);
        let throttles = [1, 2, 3, 4].map(|id| cluster.job(id).matches("1-2%1").count());
        assert_eq!(throttles, [1, 0, 1, 0]);
    }
}

#[test]
fn a_refused_job_cancels_those_before_it() {
    let cluster = Cluster::new(SMALL);
    let notes = finish(cluster.submit("-o out").env("REFUSED_JOB", "3"), 1).notes;
    assert!(notes.contains("the confirm job: too many jobs"), "{notes}");
    assert_eq!(cluster.bench.read("calls"), "scancel 1 2\n");
}

/// A study whose program answers this often, and then leaves the file `stuck` and answers no more.
fn stalling(answers: usize) -> Cluster {
    let cluster = Cluster::new(
        r#"replicates = 1
        [problem]
        kind = "external"
        command = ["sh", "fitness.sh"]
        genome = { kind = "bits", length = 8 }
        goal = "maximize"
        [algorithm.a]
        population = 10"#,
    );
    let program = format!(
        "n=0; while read -r line; do
            n=$((n + 1))
            if [ $n -le {answers} ]; then echo 1; else : > stuck; sleep 1000; fi
        done"
    );
    cluster.bench.write("fitness.sh", program);
    cluster
}

/// Starts the first task, warns it of its time limit once it is stuck, and returns what it printed.
fn run_out_of_time(cluster: &Cluster) -> String {
    let mut task = cluster.task(1, 1);
    task.env("ARCHIPEL_CHECKPOINT_SECONDS", "0").stderr(Stdio::piped());
    let mut task = task.spawn().unwrap();
    while !cluster.bench.path("stuck").exists() {
        assert!(task.try_wait().unwrap().is_none(), "the task ended early");
        std::thread::sleep(Duration::from_millis(10));
    }
    finish(Command::new("sh").args(["-c", &format!("kill -USR1 {}", task.id())]), 0);
    String::from_utf8(task.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn a_task_that_stored_something_asks_for_more_time() {
    let cluster = stalling(200);
    finish(&mut cluster.submit("-o out"), 0);
    let notes = run_out_of_time(&cluster);
    assert_eq!(cluster.bench.read("calls"), "scontrol requeue 1_1\n", "{notes}");
}

#[test]
fn a_task_that_stored_nothing_is_not_requeued() {
    let cluster = stalling(0);
    finish(&mut cluster.submit("-o out"), 0);
    assert!(run_out_of_time(&cluster).contains("Submit again with a longer --time"));
    assert_eq!(cluster.bench.read("calls"), "");
}

#[test]
fn a_changed_program_is_submitted_only_when_allowed() {
    let cluster = stalling(1000);
    cluster.bench.call("run study.toml -o out --set stop.evaluations=20", 0);
    cluster.bench.write("fitness.sh", "while read -r line; do echo 2; done");
    let arguments = "-o out --set stop.evaluations=20 --set replicates=3";
    assert!(finish(&mut cluster.submit(arguments), 2).notes.contains("fitness.sh"));
    assert!(cluster.bench.files("jobs").is_empty());
    finish(cluster.submit(arguments).arg("--allow-changed-program"), 0);
    cluster.work_through(2);
    assert_eq!(cluster.bench.table("out", "runs").len(), 3);
}
