//! Folders that a release wrote open in every later one. They are never written again.

use crate::bench::{Bench, project};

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
fn a_finished_folder_of_another_engine_gives_its_results_and_stays_as_it_is() {
    let bench = finished_folder();
    let before = bench.files("old");
    let printed = bench.call("run study.toml -o old", 0);
    assert!(printed.notes.contains("12 from before"), "{}", printed.notes);
    assert!(printed.output.ends_with(&bench.call("compare old", 0).output));
    assert!(before == bench.files("old"));
}

#[test]
fn nothing_is_added_to_a_folder_of_another_engine() {
    let bench = finished_folder();
    bench.copy(project("tests/format-1-interrupted"), "interrupted");
    bench.write("long.toml", std::fs::read(project("tests/format-1-interrupted.toml")).unwrap());
    let before = bench.files("");
    for command in [
        "run study.toml -o old --set confirm.replicates=5",
        "run study.toml -o old --set stop.evaluations=300 --shard 1/2",
        "run long.toml -o interrupted",
    ] {
        let notes = bench.call(command, 2).notes;
        assert!(notes.contains("engine version 1") && notes.contains("new folder"), "{notes}");
    }
    assert!(bench.call("export interrupted --ioh ioh", 0).notes.contains("1 run"));
    std::fs::remove_dir_all(bench.path("ioh")).unwrap();
    assert!(before == bench.files(""));
}

/// Noise, constraints, failures, fronts and races are stored in entries and files of their own.
#[test]
fn folders_with_the_optional_data_give_their_results_and_verify() {
    let bench = Bench::new();
    bench.copy(project("tests/format-1-extras"), ".");
    for (name, runs) in [("design", "2 solutions"), ("fronts", "10 solutions")] {
        let before = bench.files(name);
        assert!(bench.call(&format!("verify {name} --allow-program"), 0).output.contains(runs));
        let notes = bench.call(&format!("run {name}.toml -o {name}"), 0).notes;
        assert!(notes.contains("from before"), "{notes}");
        assert!(before == bench.files(name));
    }
}

#[test]
fn a_doctored_row_of_another_engines_folder_is_caught() {
    let bench = finished_folder();
    bench.write("old/runs.csv", bench.read("old/runs.csv").replacen(",150,", ",149,", 1));
    assert!(bench.call("verify old", 1).notes.contains("runs.csv"));
}

#[test]
fn a_folder_opens_although_this_release_refuses_its_study() {
    let bench = Bench::new();
    bench.copy(project("tests/format-1-extras"), ".");
    let outdated = |text: String| text.replace("population = 6", "population = 'few'");
    bench.write("design/manifest.toml", outdated(bench.read("design/manifest.toml")));
    bench.write("design.toml", outdated(bench.read("design.toml")));
    bench.call("run design.toml -o new", 2);
    let compared = bench.call("compare design", 0).output;
    assert!(bench.call("run design.toml -o design", 0).output.ends_with(&compared));
    assert!(bench.call("verify design --allow-program", 0).output.contains("2 solutions"));
}

/// It has unlike islands with their summary, and runs that a smaller budget left behind.
#[test]
fn a_folder_of_format_2_gives_its_results_and_verifies() {
    let bench = Bench::new();
    bench.copy(project("tests/format-2"), "old");
    let before = bench.files("old");
    bench.write("study.toml", bench.read("old/manifest.toml").split("\"\"\"").nth(1).unwrap());
    let plan = bench.call("plan study.toml -o old", 0).output;
    assert!(plan.contains("leaves 0 runs") && plan.contains("keeps 4 stored runs"), "{plan}");
    assert!(bench.call("compare old", 0).output.contains("auto"));
    assert!(bench.call("verify old", 0).output.contains("4 solutions"));
    let found_on = &bench.table("old", "runs")[2]["found_on"];
    assert!(bench.call("explain old", 0).output.contains(&format!("Island {found_on} (")));
    assert!(before == bench.files("old"));
}
