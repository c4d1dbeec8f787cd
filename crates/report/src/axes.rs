//! How much each axis of a grid mattered, and whether the grid was wide enough.

use archipel_analysis::{Trial, mann_whitney, ranks};
use indexmap::IndexMap;

use super::AxisEffect;
use super::choice::Choice;
use super::facts::parameter;
use super::runs::Setting;

/// For each instance, the places of some runs among all the algorithm's runs there: near 0 for the
/// best, 1 for the worst.
type Places = Vec<Vec<f64>>;

/// The effect of each axis that has runs with two values or more, the greatest first.
pub(super) fn effects(choice: &Choice) -> Vec<AxisEffect> {
    let places = places(choice);
    let axes = choice.algorithm.axes.iter();
    let mut effects: Vec<_> = axes.filter_map(|axis| effect(choice, axis, &places)).collect();
    effects.sort_by(|a, b| b.effect.total_cmp(&a.effect));
    effects
}

/// Warns if the best setting and the axis as a whole both point past one end of a numeric axis.
pub(super) fn edge_warning(choice: &Choice, effect: &AxisEffect) -> Option<String> {
    let AxisEffect { algorithm, axis, values, .. } = effect;
    // Of two values, each is at an edge.
    if values.len() < 3 || effect.effect <= 0.5 || value(choice.best, axis)? != values[0] {
        return None;
    }
    let numbers: Vec<f64> = values.iter().map(|value| value.parse().ok()).collect::<Option<_>>()?;
    let (best, others) = (numbers[0], &numbers[1..]);
    let name = axis.rsplit('.').next()?;
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    if name == "elites" && !are_whole && numbers.iter().any(|&number| number >= 1.0) {
        return None; // Counts and shares have no order between them.
    }

    let least = if are_whole && !matches!(name, "elites" | "eta" | "cutoff") { 1.0 } else { 0.0 };
    let most = if matches!(name, "rate" | "share") { 1.0 } else { f64::INFINITY };
    let (end, further) = if others.iter().all(|&other| other > best) && best > least {
        ("lowest", "lower")
    } else if others.iter().all(|&other| other < best) && best < most {
        ("highest", "higher")
    } else {
        return None;
    };
    Some(format!(
        "The best {axis} of {algorithm}, {}, is the {end} tried. A {further} one may do better.",
        values[0]
    ))
}

fn effect(choice: &Choice, axis: &str, places: &[Places]) -> Option<AxisEffect> {
    let mut by_value: IndexMap<&str, Places> = IndexMap::new();
    for (setting, own) in choice.contenders.iter().zip(places) {
        if let Some(value) = value(setting, axis) {
            let pooled = by_value.entry(value).or_insert_with(|| vec![Vec::new(); own.len()]);
            pooled.iter_mut().zip(own).for_each(|(pooled, own)| pooled.extend(own));
        }
    }
    if by_value.len() < 2 || choice.instances.is_empty() {
        return None;
    }
    let mean_place = |places: &Places| mean(places.iter().map(|each| mean(each.iter().copied())));
    by_value.sort_by(|_, a, _, b| mean_place(a).total_cmp(&mean_place(b)));
    let (best, worst) = (by_value.first()?.1, by_value.last()?.1);
    Some(AxisEffect {
        algorithm: choice.algorithm.name.clone(),
        axis: axis.to_owned(),
        values: by_value.keys().map(|&value| value.to_owned()).collect(),
        effect: mean(best.iter().zip(worst).map(|(best, worst)| mann_whitney(best, worst).a12)),
    })
}

/// A setting's value on an axis. An axis that is no parameter, such as `preset`, is in its label.
fn value<'a>(setting: &'a Setting, axis: &str) -> Option<&'a str> {
    let in_label = |pair: &'a str| pair.strip_prefix(axis)?.strip_prefix('=');
    parameter(&setting.parameters, axis).or_else(|| setting.label.split(' ').find_map(in_label))
}

/// The places of each contender's runs.
fn places(choice: &Choice) -> Vec<Places> {
    let mut places = vec![Places::new(); choice.contenders.len()];
    for instance in &choice.instances {
        let samples = || choice.contenders.iter().map(|setting| setting.search_trials(instance));
        let pooled: Vec<&Trial> = samples().flatten().collect();
        let mut ranks = rank_runs(&pooled).into_iter().map(|rank| rank / pooled.len() as f64);
        for (places, trials) in places.iter_mut().zip(samples()) {
            places.push(ranks.by_ref().take(trials.len()).collect());
        }
    }
    places
}

/// Solved runs come first, by evaluations; then the others, by fitness.
fn rank_runs(trials: &[&Trial]) -> Vec<f64> {
    let longest = trials.iter().map(|trial| trial.evaluations).max().unwrap_or(0) as f64;
    let by_fitness = ranks(&trials.iter().map(|trial| trial.cost).collect::<Vec<_>>());
    let keys = trials
        .iter()
        .zip(by_fitness)
        .map(|(trial, rank)| if trial.solved { trial.evaluations as f64 } else { longest + rank });
    ranks(&keys.collect::<Vec<_>>())
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
