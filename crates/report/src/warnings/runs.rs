//! What was amiss in the runs themselves.

use archipel_results::{FolderRuns, RunSummary};

use crate::document::numbers::counted;

pub(crate) fn of_runs(results: &FolderRuns) -> Vec<String> {
    let runs_where = |test: fn(&RunSummary) -> bool| {
        let count = results.runs.iter().filter(|run| test(run)).count();
        (count > 0).then(|| counted(count as u64, "run"))
    };
    let failures: u64 = results.runs.iter().map(|run| run.failures).sum();
    let failures = counted(failures, "evaluation");
    let warnings = [
        runs_where(|run| run.failures > 0)
            .map(|runs| format!("{failures} failed in {runs}, and counted as the worst possible.")),
        runs_where(|run| run.observation.cost == f64::INFINITY)
            .map(|runs| format!("{runs} found nothing feasible. Such a run ranks last.")),
        runs_where(|run| run.observation.cost == 0.0).filter(|_| results.manifest.has_fronts).map(
            |runs| {
                format!(
                    "In {runs}, no member dominates the reference point, so the hypervolume is 0."
                )
            },
        ),
    ];
    warnings.into_iter().flatten().collect()
}
