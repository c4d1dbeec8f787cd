//! A group's rows of summary.csv, curves.csv and ecdf.csv, and the choice of best settings.

use archipel_analysis::BOOTSTRAP_SEED;
use archipel_analysis::{
    Standing, Trial, best_setting, expected_running_time, quantile, running_time_interval, wilson,
};
use archipel_core::kinds::Number;
use archipel_islands::milestones;
use archipel_study::Group;
use archipel_study::{Failure, Plan};

use super::Heading;
use super::sheet::Sheet;
use crate::StoredResult;
use crate::store::Store;

const MOST_POINTS: usize = 50;
/// The most values held at once. A huge group's runs are read again for further points.
const MOST_VALUES: usize = 1 << 21;

fn each_outcome(
    group: &Group<'_>,
    replicates: u64,
    store: &mut Store,
    mut visit: impl FnMut(&StoredResult),
) -> Result<(), Failure> {
    for replicate in 1..=replicates {
        store.record(group.run(replicate).id)?.iter().for_each(|record| visit(&record.result));
    }
    Ok(())
}

fn trials(group: &Group<'_>, replicates: u64, store: &mut Store) -> Result<Vec<Trial>, Failure> {
    let mut trials = Vec::new();
    each_outcome(group, replicates, store, |outcome| {
        let (evaluations, solved) = (outcome.evaluations, outcome.is_solved());
        trials.push(Trial { evaluations, solved, cost: outcome.cost() });
    })?;
    Ok(trials)
}

/// Each algorithm's best setting, once every run of the search has finished.
pub fn best_settings(search: &Plan, store: &mut Store) -> Result<Option<Vec<usize>>, Failure> {
    if !search.runs().all(|run| store.has(run.id)) {
        return Ok(None);
    }
    let (round, mut groups, mut best) = (search.phase_setup(), search.groups(), Vec::new());
    for algorithm in &search.study.algorithms {
        let mut standing = |group| Ok(Standing::of(&trials(&group, round.replicates, store)?));
        let setting = |_| groups.by_ref().take(round.instances.len()).map(&mut standing).collect();
        best.push(best_setting(
            &algorithm.settings.iter().map(setting).collect::<Result<Vec<_>, Failure>>()?,
        ));
    }
    Ok(Some(best))
}

pub(super) fn write(
    group: &Group<'_>,
    replicates: u64,
    heading: Option<Heading>,
    store: &mut Store,
    [summary, curves, ecdf]: &mut [Sheet; 3],
) -> Result<(), Failure> {
    let trials = trials(group, replicates, store)?;
    let Some(longest) = trials.iter().map(|trial| trial.evaluations).max() else { return Ok(()) };
    let Heading { setting, parameters, .. } = heading.map_or_else(|| Heading::of(group), Ok)?;
    let (goal, has_target) = (group.study.setup.goal, group.instance.stop.target.is_some());
    let quartiles = |costs: &mut [f64]| {
        costs.iter_mut().for_each(|cost| *cost = goal.orient(*cost));
        costs.sort_unstable_by(f64::total_cmp);
        [0.25, 0.5, 0.75].map(|share| Number(quantile(costs, share)))
    };

    let [_, median, _] = quartiles(&mut trials.iter().map(|trial| trial.cost).collect::<Vec<_>>());
    let success = if has_target { success_cells(&trials) } else { ",".repeat(6) };
    let parameters = parameters.strip_suffix(',').unwrap_or_default();
    summary.line(format_args!("{setting}{},{success},{median},{parameters}", trials.len()))?;

    let points = milestones(group.instance.stop.evaluations.unwrap_or(longest), MOST_POINTS);
    for points in points.chunks(MOST_VALUES.div_ceil(trials.len())) {
        let mut costs: Vec<Vec<f64>> =
            points.iter().map(|_| Vec::with_capacity(trials.len())).collect();
        each_outcome(group, replicates, store, |outcome| {
            costs
                .iter_mut()
                .zip(points)
                .for_each(|(costs, &point)| costs.push(outcome.cost_at(point)));
        })?;
        for (costs, &point) in costs.iter_mut().zip(points) {
            let [low, median, high] = quartiles(costs);
            curves.line(format_args!("{setting}{point},{low},{median},{high}"))?;
            let solved =
                trials.iter().filter(|trial| trial.solved && trial.evaluations <= point).count();
            let share = has_target.then(|| Number(solved as f64 / trials.len() as f64).to_string());
            ecdf.line(format_args!("{setting}{point},{}", share.unwrap_or_default()))?;
        }
    }
    Ok(())
}

/// The cells from `solved` to `ert_high`.
fn success_cells(trials: &[Trial]) -> String {
    let (solved, runs) =
        (trials.iter().filter(|trial| trial.solved).count() as u64, trials.len() as u64);
    let (success, time) = (wilson(solved, runs), running_time_interval(trials, BOOTSTRAP_SEED));
    let rate = solved as f64 / runs as f64;
    let figures = [
        solved as f64,
        rate,
        success.low,
        success.high,
        expected_running_time(trials),
        time.low,
        time.high,
    ];
    figures.map(|figure| Number(figure).to_string()).join(",")
}
