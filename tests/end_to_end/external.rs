//! A fitness function in another language: here, the shell.

use crate::bench::{Bench, number};

fn study(genome: &str) -> String {
    format!(
        "replicates = 2\n[problem]\nkind = 'external'\ncommand = ['sh', 'fitness.sh']\ngenome = {{ {genome} }}\n\
         goal = 'maximize'\n[stop]\nevaluations = 307\n[algorithm.a]\npopulation = 20"
    )
}

/// Answers with the first gene, and notes each question.
const FIRST_GENE: &str =
    r#"while read -r genes; do echo >> "asked.$$"; genes=${genes#?}; echo "${genes%%,*}"; done"#;

fn questions(bench: &Bench) -> Vec<usize> {
    let files = bench.files("").into_iter().filter(|(name, _)| name.starts_with("asked."));
    files.map(|(_, content)| content.len()).collect()
}

#[test]
fn the_program_is_asked_once_for_each_evaluation_by_few_processes() {
    let (bench, study) = (Bench::new(), study("kind = 'integers', length = 3, min = -9, max = -2"));
    bench.write("fitness.sh", FIRST_GENE);
    let folder = bench.run(&study, "-j 3");
    let asked = questions(&bench);
    assert!(asked.iter().sum::<usize>() == 2 * 307 && asked.len() <= 2 * 3, "{asked:?}");
    assert!(
        bench
            .table(&folder, "runs")
            .iter()
            .all(|run| number(run, "best") == -2.0 && run["solution"].starts_with("[-2,"))
    );

    bench.call(&format!("compare {folder}"), 0);
    bench.call(&format!("export {folder} --ioh ioh"), 0);
    assert!(bench.call(&format!("verify {folder}"), 2).notes.contains("--allow-program"));
    assert_eq!(questions(&bench), asked, "only a flag lets a folder start its program");
    bench.call(&format!("verify {folder} --allow-program"), 0);
    bench.assert_same_results(&folder, &bench.run(&study, "-j 1"));
}

#[test]
fn genomes_longer_than_a_pipe_do_not_deadlock() {
    let bench = Bench::new();
    bench.write("fitness.sh", "while read -r genes; do echo ${#genes}; done");
    let folder = bench.run(&study("kind = 'bits', length = 40000"), "--set stop.evaluations=9");
    assert_eq!(bench.table(&folder, "runs")[0]["best"], "80001");
}

#[test]
fn a_faulty_program_fails_with_the_genome_and_the_cause() {
    for (program, causes) in [
        ("read x; echo broken >&2; exit 3", &["genome: [", "broken", "status: 3"][..]),
        ("while read x; do echo nan; done", &["genome: [", "finite"]),
        ("while read x; do echo oops; done", &["\"oops\"", "no number"]),
        ("while read x; do echo 1 2; done", &["\"1 2\"", "one number"]),
        ("while read x; do printf 1; done", &["timeout", "newline"]),
        ("answers=$(while read x; do echo 1; done); echo \"$answers\"", &["timeout", "flush"]),
        ("sleep 600 & exit 4", &["stopped before it answered", "status: 4"]),
    ] {
        let bench = Bench::new();
        bench.write("fitness.sh", program);
        bench.write("study.toml", study("kind = 'permutation', length = 4"));
        let notes = bench.call("run study.toml -j 1 --set problem.timeout=2", 1).notes;
        assert!(causes.iter().all(|cause| notes.contains(cause)), "{notes}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_is_slow_to_start_is_not_told_to_flush() {
    let bench = Bench::new();
    bench.write("fitness.sh", "sleep 600");
    bench.write("study.toml", study("kind = 'bits', length = 4"));
    let notes = bench.call("run study.toml -j 1 --set problem.timeout=0.5", 1).notes;
    assert!(notes.contains("slow to start") && !notes.contains("flush"), "{notes}");
}

/// Gives each answer only once the next question, or the end of the input, has come. Behind a
/// stray line, it is the slowest program that could go unnoticed.
const ONE_BEHIND: &str = "read x; echo 42; while read x; do echo 1; done; echo 1";

#[test]
fn a_stray_line_at_the_start_is_caught_before_any_run_is_stored() {
    let bench = Bench::new();
    bench.write("fitness.sh", ONE_BEHIND);
    bench.write("study.toml", study("kind = 'bits', length = 4"));
    for threads in [1, 3] {
        let notes = bench.call(&format!("run study.toml -o out -j {threads}"), 1).notes;
        assert!(notes.contains("more lines than it was asked for"), "{notes}");
        assert!(!bench.path("out/runs.csv").exists() || bench.table("out", "runs").is_empty());
    }
}

#[test]
fn a_later_stray_line_fails_the_sweep_and_names_the_runs_in_doubt() {
    let (bench, study) = (Bench::new(), study("kind = 'bits', length = 4"));
    bench.write("fitness.sh", "while read x; do echo 1; done");
    let runs = bench.table(&bench.run(&study, "-j 1"), "runs");
    let sound = "i=0; while read x; do echo 1; [ $((i += 1)) -eq 100 ] && break; done";
    bench.write("fitness.sh", format!("{sound}; [ $i -lt 100 ] && exit; {ONE_BEHIND}"));
    let notes = bench.call("run study.toml -o out -j 1", 1).notes;
    assert!(notes.contains("more lines than it was asked for"), "{notes}");
    assert!(runs.iter().all(|run| notes.contains(&run["run_id"])), "{notes}");
}

#[test]
fn a_program_may_sign_off_with_words() {
    let bench = Bench::new();
    bench.write("fitness.sh", "while read x; do echo 1; done; echo 'all done'");
    let folder = bench.run(&study("kind = 'bits', length = 4"), "");
    assert_eq!(bench.table(&folder, "runs").len(), 2);
}

#[test]
fn finished_runs_stay_when_the_program_fails_or_is_missing() {
    let bench = Bench::new();
    bench.write("fitness.sh", "i=0; while read x && [ $((i += 1)) -lt 400 ]; do echo 1; done");
    bench.write("study.toml", study("kind = 'bits', length = 4"));
    bench.call("run study.toml -o out -j 1", 1);
    assert_eq!(bench.table("out", "runs").len(), 1);
    assert!(
        bench
            .call("run study.toml -o other --set problem.command=['./absent']", 1)
            .notes
            .contains("./absent")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn no_grandchild_outlives_even_a_killed_run() {
    let (bench, pause) =
        (Bench::new(), || std::thread::sleep(std::time::Duration::from_millis(10)));
    bench.write("fitness.sh", "sleep 600 & echo $! > aside; mv aside sleeper; wait");
    bench.write("study.toml", study("kind = 'bits', length = 4"));
    let mut run = bench.command("run study.toml -j 1").spawn().unwrap();
    while !bench.path("sleeper").exists() && run.try_wait().unwrap().is_none() {
        pause();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let command_line = format!("/proc/{}/cmdline", bench.read("sleeper").trim());
    assert!(
        (0..1000)
            .inspect(|_| pause())
            .any(|_| std::fs::read(&command_line).unwrap_or_default().is_empty())
    );
}
