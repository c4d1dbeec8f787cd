//! Whether an evaluation takes about as long in every algorithm.

use archipel_analysis::median;
use archipel_study::Phase;

use super::facts::{SettingFacts, by_algorithm};
use crate::Design;
use crate::judge::Choice;

/// A smaller factor is within what threads and a busy machine do to timings.
const GREAT_FACTOR: f64 = 3.0;

/// A shorter run is mostly setting up, which makes its evaluations look dear.
const SHORTEST_TIMED_RUN: f64 = 0.002;

/// The first runs also pay for the start of a program. Among this many, the median run does not.
const FEWEST_RUNS_OF_PROGRAM: usize = 10;

/// An algorithm's median cost, which a few interrupted runs do not move.
struct Cost<'a> {
    algorithm: &'a str,
    evaluation_seconds: f64,
    run_seconds: f64,
}

impl<'a> Cost<'a> {
    /// From the seconds and evaluations of some runs.
    fn of(algorithm: &'a str, runs: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        let runs: Vec<_> = runs.filter(|&(seconds, spent)| seconds > 0.0 && spent > 0.0).collect();
        (!runs.is_empty()).then(|| Self {
            algorithm,
            evaluation_seconds: median(runs.iter().map(|(seconds, spent)| seconds / spent)),
            run_seconds: median(runs.iter().map(|&(seconds, _)| seconds)),
        })
    }
}

/// Judges by the estimates for all of each algorithm's settings.
pub(super) fn planned_warning(settings: &[SettingFacts]) -> Option<String> {
    let run = |setting: &SettingFacts| {
        let evaluations = setting.evaluations_after(setting.generations);
        Some((setting.seconds_per_evaluation? * evaluations, evaluations))
    };
    let algorithms = by_algorithm(settings).into_iter();
    warning(algorithms.filter_map(|(name, own)| Cost::of(name, own.into_iter().filter_map(run))))
}

/// Judges by the runs of each algorithm's best setting.
pub(crate) fn measured_costs(choices: &[Choice], phase: Phase, design: &Design) -> Option<String> {
    let fewest = if design.has_program { FEWEST_RUNS_OF_PROGRAM } else { 1 };
    warning(choices.iter().filter_map(|choice| {
        let runs = choice.best.samples(phase).iter().flat_map(|sample| &sample.runs);
        if runs.clone().count() < fewest {
            return None;
        }
        let timed = runs.filter_map(|run| Some((run.seconds?, run.observation.evaluations as f64)));
        Cost::of(&choice.algorithm.name, timed)
    }))
}

fn warning<'a>(costs: impl Iterator<Item = Cost<'a>>) -> Option<String> {
    let mut costs: Vec<Cost> = costs.collect();
    costs.sort_by(|a, b| a.evaluation_seconds.total_cmp(&b.evaluation_seconds));
    // Noise only ever adds time, so it is the dear side whose runs must be long enough.
    let cheap = costs.first()?;
    let dear = costs.iter().rfind(|cost| cost.run_seconds >= SHORTEST_TIMED_RUN)?;
    let factor = dear.evaluation_seconds / cheap.evaluation_seconds;
    (factor >= GREAT_FACTOR).then(|| {
        format!(
            "An evaluation takes about {factor:.0} times as long in {} as in {}, so equal \
             evaluations are not equal work. Compare their seconds too.",
            dear.algorithm, cheap.algorithm
        )
    })
}
