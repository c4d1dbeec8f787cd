//! Small synthetic results folders, and what must be found in them.

mod calibration;
mod figures;
mod folders;
mod warnings;

use std::fs;

use tempfile::TempDir;

use super::{Comparison, Design, compare};

const HEADER: &str = "run_id,phase,algorithm,setting,label,instance,solved,best,evaluations,\
                      generations,population,islands,migration.interval,mutation.rate,solution\n";

/// A run's `solved`, `best` and `evaluations`.
type Run = (&'static str, f64, u64);

/// Runs that solved at these evaluations, then `failures` that gave up at 1,000.
fn runs(successes: &[u64], failures: usize) -> Vec<Run> {
    let solved = successes.iter().map(|&evaluations| ("true", 0.0, evaluations));
    solved.chain(std::iter::repeat_n(("false", 2.0, 1000), failures)).collect()
}

/// A folder being written. The fields below `design` describe the runs added next.
struct Folder {
    directory: TempDir,
    runs: String,
    timing: String,
    design: Design,
    phase: &'static str,
    instance: &'static str,
    generations: u64,
    /// The cells `population,islands,migration.interval`.
    shape: &'static str,
    seconds_per_evaluation: f64,
}

impl Folder {
    fn new(algorithms: &[&str]) -> Self {
        Self {
            directory: TempDir::new().unwrap(),
            runs: HEADER.to_owned(),
            timing: "run_id,seconds\n".to_owned(),
            design: Design { planned_runs: 0, ..design(algorithms) },
            phase: "search",
            instance: "easy",
            generations: 50,
            shape: "10,1,",
            seconds_per_evaluation: 1e-4,
        }
    }

    /// Adds runs of one setting. A `rate` that is not empty makes `mutation.rate` an axis.
    fn add(&mut self, algorithm: &str, rate: &str, runs: &[Run]) -> &mut Self {
        let Self { phase, instance, generations, shape, .. } = *self;
        let label = if rate.is_empty() { String::new() } else { format!("mutation.rate={rate}") };
        for (name, axes) in &mut self.design.axes {
            if name == algorithm && !rate.is_empty() {
                *axes = vec!["mutation.rate".to_owned()];
            }
        }
        for (solved, best, evaluations) in runs {
            self.design.planned_runs += 1;
            let id = self.design.planned_runs;
            self.runs += &format!(
                "r{id},{phase},{algorithm},s{rate},{label},{instance},{solved},{best},\
                 {evaluations},{generations},{shape},{rate},\"[1,2]\"\n"
            );
            let seconds = self.seconds_per_evaluation * *evaluations as f64;
            self.timing += &format!("r{id},{seconds}\n");
        }
        self
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.directory.path().join(file), text).unwrap();
    }

    fn against(&self, baseline: Option<&str>) -> Result<Comparison, String> {
        self.write("runs.csv", &self.runs);
        self.write("timing.csv", &self.timing);
        compare(self.directory.path(), &self.design, baseline).map_err(|error| error.to_string())
    }

    fn compare(&self) -> Comparison {
        self.against(None).unwrap()
    }
}

fn design(algorithms: &[&str]) -> Design {
    Design {
        maximise: false,
        evaluation_limit: None,
        generation_limit: None,
        replicates: 30,
        confirm_replicates: None,
        judged_instances: 1,
        planned_runs: 30 * algorithms.len() as u64,
        axes: algorithms.iter().map(|&name| (name.to_owned(), Vec::new())).collect(),
    }
}

/// There are exactly these warnings, each known by a part of its text.
#[track_caller]
fn assert_warns(warnings: &[String], parts: &[&str]) {
    let all_found = parts.iter().all(|part| warnings.iter().any(|warning| warning.contains(part)));
    assert!(all_found && warnings.len() == parts.len(), "{warnings:#?}");
}
