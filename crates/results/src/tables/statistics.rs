//! The figures of summary.csv, curves.csv and ecdf.csv for one setting on one instance.

use archipel_analysis::{
    BOOTSTRAP_SEED, Observation, expected_running_time, quantile, running_time_interval, successes,
    wilson,
};
use archipel_core::Goal;
use archipel_islands::milestones;
use archipel_study::identity::RunId;
use archipel_study::{Failure, Group};

use super::columns::{CurvePoint, Quartiles, Success, SummaryRow};
use crate::store::Store;

const MOST_POINTS: usize = 50;
/// The most values held at once. A huge group's runs are read again for further points.
const MOST_VALUES: usize = 1 << 21;

/// The finished runs among a group's first replicates.
pub(super) struct Sample<'a> {
    pub group: Group<'a>,
    pub replicates: u64,
    /// One for each of them. There is at least one.
    pub observations: &'a [Observation],
}

impl Sample<'_> {
    fn has_target(&self) -> bool {
        self.group.instance.stop.target.is_some()
    }

    pub fn summary(&self) -> SummaryRow {
        let (all, runs) = (self.observations, self.observations.len() as u64);
        let mut costs: Vec<f64> = all.iter().map(|run| run.cost).collect();
        let solved = successes(all);
        let success = self.has_target().then(|| Success {
            solved,
            rate: solved as f64 / runs as f64,
            rate_interval: wilson(solved, runs),
            ert: expected_running_time(all),
            ert_interval: running_time_interval(all, BOOTSTRAP_SEED),
        });
        let median_best = quartiles(self.group.study.setup.goal, &mut costs).median;
        SummaryRow { runs, success, median_best }
    }

    pub fn curve(&self, store: &mut Store) -> Result<Vec<CurvePoint>, Failure> {
        let runs = self.observations;
        let longest = runs.iter().map(|run| run.evaluations).max().unwrap_or(1);
        let end = self.group.instance.stop.evaluations.unwrap_or(longest);
        let ids = (1..=self.replicates).map(|replicate| self.group.run(replicate).id);
        let curve = quartile_curve(&Vec::from_iter(ids), end, self.group.study.setup.goal, store)?;
        let point = |(evaluations, quartiles)| {
            let solved = runs.iter().filter(|run| run.solved && run.evaluations <= evaluations);
            let share = solved.count() as f64 / runs.len() as f64;
            CurvePoint { evaluations, quartiles, share_solved: self.has_target().then_some(share) }
        };
        Ok(curve.into_iter().map(point).collect())
    }
}

/// Counts of evaluations up to `end`, each with the quartiles of the finished runs' best so far.
pub(crate) fn quartile_curve(
    runs: &[RunId],
    end: u64,
    goal: Goal,
    store: &mut Store,
) -> Result<Vec<(u64, Quartiles)>, Failure> {
    let mut curve = Vec::new();
    for points in milestones(end, MOST_POINTS).chunks(MOST_VALUES.div_ceil(runs.len().max(1))) {
        let mut costs: Vec<Vec<f64>> =
            points.iter().map(|_| Vec::with_capacity(runs.len())).collect();
        for &id in runs {
            let Some(stored) = store.record(id)? else { continue };
            for (costs, &point) in costs.iter_mut().zip(points) {
                costs.push(stored.result.cost_at(point));
            }
        }
        curve.extend(
            points.iter().zip(&mut costs).map(|(&point, costs)| (point, quartiles(goal, costs))),
        );
    }
    Ok(curve)
}

/// Turns costs into fitnesses, and gives their quartiles.
fn quartiles(goal: Goal, costs: &mut [f64]) -> Quartiles {
    costs.iter_mut().for_each(|cost| *cost = goal.orient(*cost));
    costs.sort_unstable_by(f64::total_cmp);
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| quantile(costs, share));
    Quartiles { lower, median, upper }
}
