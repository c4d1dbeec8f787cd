//! The same seed gives the same bytes.

use std::fmt::Write;

use crate::bench::{Bench, SMALL, finish, project};

#[test]
fn threads_change_no_byte() {
    let bench = Bench::new();
    let flags = "--set population=400 --set algorithm.ring.islands=9 --set stop.evaluations=20011 --set problem.size=30";
    let [one, two, seven] =
        [1, 2, 7].map(|threads| bench.run(SMALL, &format!("{flags} -j {threads}")));
    bench.assert_same_results(&one, &two);
    bench.assert_same_results(&one, &seven);
}

#[test]
fn a_run_depends_on_neither_its_neighbours_nor_the_logs() {
    let bench = Bench::new();
    let sweep = bench.table(&bench.run(SMALL, "--set replicates=20"), "runs");
    let flags =
        "--set replicates=17 --set problem.size=12 --set mutation.rate=1.0 --set log.history=none";
    for alone in
        bench.table(&bench.run(SMALL, flags), "runs").iter().filter(|run| run["phase"] == "search")
    {
        let among_others = sweep.iter().find(|run| run["run_id"] == alone["run_id"]).unwrap();
        assert!(
            alone.iter().all(|(column, cell)| column == "label" || among_others[column] == *cell)
        );
    }
}

/// A change to a snapshot changes users' results, so `ENGINE` must go up with it.
#[test]
fn seeded_results_are_golden_at_every_level_of_vector_instructions() {
    let files = std::fs::read_dir(project("tests/golden")).unwrap();
    let mut studies: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    studies.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    assert!(studies.len() >= 13);
    for study in &studies {
        let name = study.file_stem().unwrap().to_str().unwrap();
        let bench = Bench::new();
        for level in ["plain", "avx2", "avx512"] {
            let mut command = bench.command(&format!("run -o {level}"));
            finish(command.arg(study).env("ARCHIPEL_SIMD", level), 0);
            bench.assert_same_results("plain", level);
        }
        let (history, mut digest) = (bench.table("plain", "history"), String::new());
        for run in bench.table("plain", "runs") {
            let mut rows = history.iter().rev().filter(|row| row["run_id"] == run["run_id"]);
            let mean = rows
                .find(|row| !row["population_mean"].is_empty())
                .map_or("-", |row| &row["population_mean"]);
            let cells =
                ["run_id", "algorithm", "label", "best", "evaluations"].map(|column| &*run[column]);
            writeln!(digest, "{} {mean}", cells.join(" ")).unwrap();
        }
        insta::with_settings!({ snapshot_path => "../golden", prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, digest);
        });
    }
}
