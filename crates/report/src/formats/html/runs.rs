//! The data of the pictures of one best setting's runs.

use archipel_analysis::median;
use archipel_results::{FolderRuns, Quartiles, RunSummary};
use archipel_study::Failure;
use serde_json::{Value, json};

use crate::Comparison;

/// A line of steps is thinned to about so many.
const MOST_STEPS: usize = 200;

/// How much of one setting on one instance is drawn, so that a large suite's page stays small.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub points: usize,
    pub runs: usize,
    pub histories: usize,
    pub front_points: usize,
}

impl Room {
    pub fn for_each_of(groups: usize) -> Self {
        let share = |all: usize, least, most| (all / groups.max(1)).clamp(least, most);
        Self {
            points: share(60_000, 10, 60),
            runs: share(30_000, 5, 500),
            histories: share(1000, 1, 30),
            front_points: share(6000, 10, 600),
        }
    }
}

/// At most so many of the items, evenly spaced, with the first and the last.
pub(super) fn thinned<Item>(items: &[Item], most: usize) -> impl Iterator<Item = &Item> {
    let count = items.len().min(most);
    (0..count).map(move |place| &items[place * (items.len() - 1) / (count - 1).max(1)])
}

/// A share or a distance, of which more digits would only swell the page.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

pub(super) fn of_setting(
    results: &mut FolderRuns,
    comparison: &Comparison,
    (series, instance): (usize, usize),
    mut curve: Vec<(u64, Quartiles)>,
    room: Room,
) -> Result<Value, Failure> {
    let Some(result) = comparison.best_settings[series].result(instance) else {
        return Ok(Value::Null);
    };
    let mut runs = results.group(comparison.slot(series, instance)).to_vec();
    let diversity =
        median_diversity(results, &runs[..runs.len().min(room.histories)], room.points)?;
    runs.sort_by(|a, b| a.observation.order(&b.observation));
    let goal = results.manifest.goal();
    let run = |RunSummary { id, observation, .. }: &RunSummary| {
        (id.to_string(), observation.evaluations, goal.orient(observation.cost), observation.solved)
    };
    curve.retain(|(_, best)| best.median.is_finite());
    let point = |&(count, best): &(u64, Quartiles)| (count, best.lower, best.median, best.upper);
    Ok(json!({
        "curve": Vec::from_iter(thinned(&curve, room.points).map(point)),
        "diversity": diversity,
        "count": runs.len(),
        "runs": Vec::from_iter(thinned(&runs, room.runs).map(run)),
        "medianBest": result.median_best,
        "medianTime": result.success.map(|_| result.median_evaluations),
    }))
}

/// The cost of each instance's optimum, if the pictures of success count COCO's targets.
pub(super) fn counted_optima(results: &FolderRuns, comparison: &Comparison) -> Option<Vec<f64>> {
    let entries = results.manifest.instances_of(comparison.phase).iter();
    let all: Vec<f64> = entries.map(|entry| entry.counted_optimum).collect::<Option<_>>()?;
    results.has_journals().then(|| comparison.instance_places.iter().map(|&own| all[own]).collect())
}

/// The share of a best setting's runs that had solved, on those of the instances that have a
/// target: the evaluations of each step with its share, and then the end of the longest run.
/// With `optima`, it is the share of COCO's targets above those.
pub(super) fn reached(
    results: &mut FolderRuns,
    comparison: &Comparison,
    series: usize,
    instances: &[usize],
    optima: Option<&[f64]>,
) -> Result<Vec<(u64, f64)>, Failure> {
    if let Some(optima) = optima {
        let groups = instances.iter().map(|&own| (comparison.slot(series, own), optima[own]));
        let shares = results.targets_reached(&Vec::from_iter(groups))?;
        return Ok(shares.into_iter().map(|(count, share)| (count, rounded(share))).collect());
    }
    let best = &comparison.best_settings[series];
    let has_target =
        |&&instance: &&usize| best.result(instance).is_some_and(|own| own.success.is_some());
    let groups = instances.iter().filter(has_target);
    let runs = groups.flat_map(|&instance| results.group(comparison.slot(series, instance)));
    let runs: Vec<_> = runs.map(|run| run.observation).collect();
    let mut times: Vec<u64> =
        runs.iter().filter(|run| run.solved).map(|run| run.evaluations).collect();
    times.sort_unstable();
    let step = |time| {
        (time, rounded(times.partition_point(|&own| own <= time) as f64 / runs.len() as f64))
    };
    let end = runs.iter().map(|run| run.evaluations).max();
    Ok(thinned(&times, MOST_STEPS).copied().chain(end).map(step).collect())
}

/// The median diversity at counts of evaluations that are evenly spaced on a log scale. It ends
/// where fewer than a quarter of the runs are still going, as a median of few would jump about.
fn median_diversity(
    results: &mut FolderRuns,
    runs: &[RunSummary],
    points: usize,
) -> Result<Vec<(u64, f64)>, Failure> {
    let mut histories = Vec::new();
    for run in runs {
        histories.push(results.diversity(run)?);
    }
    histories.retain(|history| !history.is_empty());
    histories.sort_by_key(|history| history[history.len() - 1].0);
    let Some(first) = histories.iter().map(|history| history[0].0).max() else {
        return Ok(Vec::new());
    };
    let last = histories[histories.len() * 3 / 4].last().map_or(first, |row| row.0);
    let point = |step: usize| {
        let share = step as f64 / points as f64;
        let count = (first as f64 * libm::pow(last as f64 / first as f64, share)).round() as u64;
        let going = histories.iter().filter(|history| history[history.len() - 1].0 >= count);
        let latest =
            going.map(|history| history[history.partition_point(|row| row.0 <= count) - 1].1);
        (count, rounded(median(latest)))
    };
    Ok((0..=points).filter(|_| last > first).map(point).collect())
}
