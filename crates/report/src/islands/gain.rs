//! What migration gained, where the study has the same islands without it.

use archipel_analysis::{Observation, expected_running_time, median, successes, van_elteren};
use archipel_core::Goal;
use archipel_results::{FolderRuns, Slot};
use archipel_study::{Phase, Setting};

use crate::Comparison;
use crate::comparison::SIGNIFICANCE;
use crate::document::numbers::{self, Digits, against, out_of, percent};

fn migrates(setting: &Setting) -> bool {
    setting.configurations().iter().any(|own| own.migrates())
}

/// Whether two settings have the same parameters, but for those of migration.
fn are_alike(a: &Setting, b: &Setting) -> bool {
    let is_within = |a: &Setting, b: &Setting| {
        let others = a
            .parameters
            .iter()
            .filter(|(name, _)| !name.split('.').any(|part| part == "migration"));
        others.into_iter().all(|(name, value)| b.parameters.get(name) == Some(value))
    };
    is_within(a, b) && is_within(b, a)
}

/// The runs of two settings on each instance of a phase that both have run.
fn pairs(
    results: &FolderRuns,
    phase: Phase,
    places: [(usize, usize); 2],
) -> Vec<[Vec<Observation>; 2]> {
    let instances = results.manifest.instances_of(phase).len();
    let on = |instance| {
        let slot =
            |(algorithm, setting)| Slot { phase, algorithm, setting, instance, replicate: 1 };
        places.map(|place| results.observations(slot(place)))
    };
    (0..instances).map(on).filter(|pair| pair.iter().all(|runs| !runs.is_empty())).collect()
}

/// Sets a best setting against its twin without migration, if it has one that has runs.
pub(super) fn of_migration(
    results: &FolderRuns,
    comparison: &Comparison,
    series: usize,
) -> Option<String> {
    let (best, algorithms) = (&comparison.best_settings[series], &results.manifest.algorithms);
    let own = Some(&algorithms[best.place.0].settings[best.place.1]).filter(|own| migrates(own))?;
    let twins = algorithms.iter().enumerate().flat_map(|(algorithm, all)| {
        let settings = all.settings.iter().enumerate();
        let twins = settings.filter(|(_, other)| !migrates(other) && are_alike(own, other));
        twins.map(move |(setting, _)| (algorithm, setting))
    });
    let twins = Vec::from_iter(twins);
    let candidates =
        [comparison.phase, Phase::Search].map(|phase| twins.iter().map(move |&twin| (phase, twin)));
    let with_runs = |(phase, twin)| Some((phase, twin, pairs(results, phase, [best.place, twin])));
    let (phase, twin, pairs) =
        candidates.into_iter().flatten().filter_map(with_runs).find(|found| !found.2.is_empty())?;

    let test =
        van_elteren(&Vec::from_iter(pairs.iter().map(|[own, other]| (&own[..], &other[..]))));
    let claim = match (test.p < SIGNIFICANCE, test.first_leads) {
        (true, true) => "Migration helped",
        (true, false) => "Migration did harm",
        (false, _) => "There is no evidence that migration mattered",
    };
    let name = algorithms[twin.0].settings[twin.1].title(&algorithms[twin.0].name);
    let flattery = match phase {
        Phase::Search if best.chosen_from > 1 => {
            " These runs also chose the setting, which flatters it."
        }
        _ => "",
    };
    Some(format!(
        "{claim} ({}): a run beat one of the same islands without it ({name}) {} of the time.{}{flattery}",
        numbers::p_clause(test.p),
        percent(test.a12),
        outcome(&pairs, results.manifest.goal(), comparison.measure).unwrap_or_default(),
    ))
}

/// How the two sides ended, in a sentence after a space.
fn outcome(pairs: &[[Vec<Observation>; 2]], goal: Goal, measure: &str) -> Option<String> {
    let sides =
        [0, 1].map(|side| Vec::from_iter(pairs.iter().flat_map(|pair| &pair[side]).copied()));
    if sides.iter().any(|runs| successes(runs) > 0) {
        let [own, other] = sides.each_ref().map(|runs| out_of(successes(runs), runs.len() as u64));
        let times = sides.each_ref().map(|runs| expected_running_time(runs));
        let [time, other_time] = times.map(|time| Digits::for_evaluations(times).evaluations(time));
        let cost = match times.iter().all(|time| time.is_finite()) {
            true => format!(", and a solution cost {time} evaluations against {other_time}"),
            false => String::new(),
        };
        return Some(format!(" With migration, {own} runs solved against {other}{cost}."));
    }
    let medians = against(sides.map(|runs| goal.orient(median(runs.iter().map(|run| run.cost)))));
    (pairs.len() == 1).then(|| format!(" With migration, the median {measure} is {medians}."))
}
