//! Studies run from a program, one after another.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use archipel::{
    Batch, Description, Error, Goal, Instance, Kind, Problem, Registry, RunError, Runner, Shape,
    Study,
};

use crate::bench::{Bench, SMALL, number};

#[test]
fn a_runner_writes_the_commands_files_and_returns_their_runs() {
    let bench = Bench::new();
    let by_command = bench.run(SMALL, "");
    let runner = Runner::new(Registry::default()).threads(2);
    let first = runner.run(&Study::text(SMALL).set("replicates", 2), bench.path("out")).unwrap();
    let results = runner.run(&Study::file(bench.path("study.toml")), bench.path("out")).unwrap();
    bench.assert_same_results(&by_command, "out");
    assert!(bench.path("out/report.html").exists());

    let rows = bench.table("out", "runs");
    assert_eq!((first.runs.len(), results.runs.len()), (36, 52));
    for (run, row) in results.runs.iter().zip(&rows) {
        assert_eq!((&run.id, &run.solution_json), (&row["run_id"], &row["solution"]));
        assert_eq!(run.best, Some(number(row, "best")));
        assert!(run.is_chosen || !run.is_confirming);
    }
}

#[test]
fn bad_input_comes_back_with_its_line() {
    let bench = Bench::new();
    let study = Study::text("[problem]\nkind = 'queens'\nsiez = 8");
    let error = Runner::default().run(&study, bench.path("out")).unwrap_err();
    assert!(
        matches!(&error, RunError::BadInput(text) if text.starts_with("the study:3: ")),
        "{error}"
    );
}

#[test]
fn a_cancelled_study_returns_and_the_runner_goes_on_to_the_next() {
    let (bench, flag) = (Bench::new(), Arc::new(AtomicBool::new(false)));
    let runner = Runner::default().threads(1).cancel_on(flag.clone());
    let endless = Study::text(SMALL).set("stop.evaluations", "1e15").set("stop.target", "none");
    let ended = runner.run_with_progress(&endless, bench.path("endless"), |status| {
        assert_eq!((status.stage, status.pending), ("search", 32));
        flag.store(true, Relaxed);
    });
    assert_eq!(ended.unwrap_err(), RunError::Cancelled);
    flag.store(false, Relaxed);
    assert_eq!(runner.run(&Study::text(SMALL), bench.path("next")).unwrap().runs.len(), 52);
}

/// Counts ones, and understates how many there can be.
struct Understated;

impl Problem for Understated {
    fn describe(&self) -> Description {
        Description::new(Shape::bits(64), Goal::Maximize).with_optimum(3.0)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        for (genome, score) in batch.iter().zip(scores) {
            *score = genome.bits().filter(|&bit| bit).count() as f64;
        }
        Ok(())
    }
}

#[test]
fn a_run_that_beats_the_stated_optimum_gets_a_warning() {
    let kind =
        Kind::problem("ones", "ones", &[], |_| Ok(vec![Instance::new("ones", "", Understated)]));
    let (bench, study) = (Bench::new(), Study::text("replicates = 2\nproblem.kind = 'ones'"));
    let results =
        Runner::new(Registry::default().with(kind)).run(&study, bench.path("out")).unwrap();
    assert!(
        results.warnings[0].starts_with("2 runs beat the stated optimum"),
        "{:?}",
        results.warnings
    );
}
