//! How much each axis of a grid mattered.

use archipel_analysis::{Observation, run_a12, run_ranks};
use archipel_study::Setting;
use indexmap::IndexSet;

use super::choice::Choice;
use crate::{AxisEffect, GridEffects};

/// Each contender's runs on one instance.
type Samples<'a> = Vec<&'a [Observation]>;

/// A race gives its better settings more runs, so only the runs that all settings had count.
fn samples<'a>(choice: &Choice<'a>, instance: usize) -> Samples<'a> {
    let all = || choice.contenders.iter().map(|setting| setting.search_runs(instance));
    let each = all().map(<[Observation]>::len).min().unwrap_or(0);
    all().map(|runs| &runs[..each]).collect()
}

/// The mean score of each contender's runs.
fn mean_scores(samples: &Samples) -> Vec<f64> {
    let ranks = run_ranks(&samples.concat());
    let score = |rank: &f64| 1.0 - (rank - 0.5) / ranks.len() as f64;
    ranks.chunks(samples[0].len()).map(|own| mean(own.iter().map(score))).collect()
}

/// Nothing, unless some axis has runs with two values.
pub(super) fn grid(choice: &Choice) -> Option<GridEffects> {
    if choice.contenders.len() < 2 || choice.instances.is_empty() {
        return None;
    }
    let instances = Vec::from_iter(choice.instances.iter().map(|&own| samples(choice, own)));
    let by_instance = Vec::from_iter(instances.iter().map(mean_scores));
    let score = |contender: usize| mean(by_instance.iter().map(|own| own[contender]));
    let scores: Vec<f64> = (0..choice.contenders.len()).map(score).collect();

    let names = choice.algorithm.axes.iter();
    let mut axes: Vec<_> =
        names.filter_map(|name| effect(name, choice, &scores, &instances)).collect();
    axes.sort_by(|a, b| b.effect.total_cmp(&a.effect));
    (!axes.is_empty()).then(|| GridEffects {
        algorithm: choice.algorithm.name.clone(),
        axes,
        scores,
    })
}

fn effect(
    axis: &str,
    choice: &Choice,
    scores: &[f64],
    instances: &[Samples],
) -> Option<AxisEffect> {
    let own: Vec<_> = choice.contenders.iter().map(|each| value(each.setting, axis)).collect();
    let mut values: IndexSet<&String> = own.iter().flatten().collect();
    if values.len() < 2 {
        return None;
    }
    sort_if_numbers(&mut values);
    let places: Vec<_> = own.iter().map(|value| values.get_index_of(value.as_ref()?)).collect();

    let mut contenders_with = vec![Vec::new(); values.len()];
    for (contender, place) in places.iter().enumerate() {
        if let &Some(place) = place {
            contenders_with[place].push(contender);
        }
    }
    let value_score = |contenders: &Vec<usize>| mean(contenders.iter().map(|&each| scores[each]));
    let value_scores: Vec<f64> = contenders_with.iter().map(value_score).collect();
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| value_scores[b].total_cmp(&value_scores[a]));
    let (best, worst) = (order[0], order[order.len() - 1]);

    let wins = instances.iter().map(|instance| {
        let runs_with = |place: usize| -> Vec<Observation> {
            contenders_with[place].iter().flat_map(|&each| instance[each]).copied().collect()
        };
        run_a12(&runs_with(best), &runs_with(worst))
    });
    Some(AxisEffect {
        name: axis.to_owned(),
        effect: mean(wins),
        chosen: value(choice.best.setting, axis).and_then(|value| values.get_index_of(&value)),
        values: values.into_iter().cloned().zip(value_scores).collect(),
        places,
        best,
        worst,
    })
}

fn value(setting: &Setting, axis: &str) -> Option<String> {
    setting.parameters.get(axis).map(ToString::to_string)
}

/// Puts the values in rising order if all are numbers.
fn sort_if_numbers(values: &mut IndexSet<&String>) {
    let number = |value: &str| value.parse::<f64>().unwrap_or(f64::NAN);
    if values.iter().all(|value| !number(value).is_nan()) {
        values.sort_by(|a, b| number(a).total_cmp(&number(b)));
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
