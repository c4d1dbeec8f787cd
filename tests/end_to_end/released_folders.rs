//! Folders that a release wrote go on as if they were new. They are never written again.

use crate::bench::{Bench, number, project};

/// The study of `tests/format-1`.
const FINISHED: &str = r#"
replicates = 2
[problem]
kind = "futoshiki"
instances = ["puzzle.txt"]
[stop]
evaluations = 150
[log]
islands = true
migrations = true
[defaults]
population = 20
elites = 0.1
[algorithm.standard]
[algorithm.ring]
islands = 2
migration.interval = [2, 4]
[confirm]
replicates = 3
"#;

/// A copy of `tests/format-1` named `old`, beside its study and its puzzle.
fn finished_folder() -> Bench {
    let bench = Bench::new();
    bench.copy(project("tests/format-1"), "old");
    bench.write("puzzle.txt", bench.read("old/instances/puzzle-cc52ba12f48ddc78.txt"));
    bench.write("study.toml", FINISHED);
    bench
}

#[test]
fn a_finished_folder_resumes_with_no_run_and_no_changed_byte() {
    let bench = finished_folder();
    let before = bench.files("old");
    let notes = bench.call("run study.toml -o old", 0).notes;
    assert!(notes.contains("12 from before"), "{notes}");
    let (after, fresh) = (bench.files("old"), bench.files(bench.run(FINISHED, "")));
    for (name, content) in before.iter().filter(|(name, _)| name.ends_with(".csv")) {
        assert!(after[name] == *content, "{name} has changed");
        assert!(name == "timing.csv" || fresh[name] == *content, "a new {name} differs");
    }
}

#[test]
fn a_finished_folder_extends_to_the_bytes_of_one_run() {
    let bench = finished_folder();
    let more = "--set confirm.replicates=5";
    let larger = format!("{FINISHED}[algorithm.rank]\nselection = 'rank'\n");
    let whole = bench.run(&larger, more);
    let notes = bench.call(&format!("run study.toml -o old {more}"), 0).notes;
    assert!(notes.contains("11 runs") && notes.contains("12 from before"), "{notes}");
    bench.assert_same_results(&whole, "old");
    bench.call("verify old", 0);

    let whole = bench.run(&larger, &format!("{more} --set replicates=4"));
    bench.call(&format!("run study.toml -o old {more} --set replicates=4"), 0);
    bench.assert_same_results(&whole, "old");
}

#[test]
fn an_interrupted_folder_goes_on_from_its_checkpoint_to_the_bytes_of_one_run() {
    let bench = Bench::new();
    bench.copy(project("tests/format-1-interrupted"), "old");
    let study = std::fs::read_to_string(project("tests/format-1-interrupted.toml")).unwrap();
    let whole = bench.run(&study, "");
    let notes = bench.call("run study.toml -o old", 0).notes;
    assert!(notes.contains("1 from before") && !notes.contains("warning"), "{notes}");
    bench.assert_same_results(&whole, "old");
    // The run was paused for three seconds before it was saved, which only its checkpoint knows.
    assert!(number(&bench.table("old", "timing")[1], "seconds") > 3.0, "it started afresh");
    assert!(!bench.files("old").keys().any(|name| name.ends_with(".checkpoint")));
}

/// Noise, constraints, failures, fronts and races are stored in entries and files of their own.
#[test]
fn folders_with_the_optional_data_resume_with_no_run_and_verify() {
    let bench = Bench::new();
    bench.copy(project("tests/format-1-extras"), ".");
    for name in ["design", "fronts"] {
        let before = bench.files(name);
        bench.call(&format!("verify {name} --allow-program"), 0);
        let notes = bench.call(&format!("run {name}.toml -o {name}"), 0).notes;
        assert!(notes.contains("from before"), "{notes}");
        let after = bench.files(name);
        for (file, content) in before.iter().filter(|(file, _)| file.ends_with(".csv")) {
            assert!(after[file] == *content, "{name}/{file} has changed");
        }
    }
}

#[test]
fn a_checkpoint_of_unlike_optimizers_goes_on_to_the_bytes_of_one_run() {
    let bench = Bench::new();
    bench.copy(project("tests/format-1-extras"), ".");
    assert!(bench.files("mixed").keys().any(|name| name.ends_with(".checkpoint")));
    let notes = bench.call("run mixed.toml -o mixed", 0).notes;
    assert!(!notes.contains("warning"), "{notes}");
    bench.assert_same_results(&bench.run(&bench.read("mixed.toml"), ""), "mixed");
}
