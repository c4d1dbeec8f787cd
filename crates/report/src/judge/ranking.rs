//! All the best settings ranked together: which lead, and their mean ranks over instances.

use archipel_analysis::{
    Observation, critical_difference, friedman, mean_ranks, run_a12, wilcoxon,
};
use archipel_study::Phase;

use super::choice::Choice;
use crate::{BestSetting, Ranking};

/// With fewer instances, Wilcoxon's test cannot reach 5%.
const FEWEST_INSTANCES: usize = 6;

/// Marks the settings that lead, and ranks them if there are enough instances. Only the instances
/// on which every algorithm has runs count.
pub(super) fn rank(
    choices: &[Choice],
    phase: Phase,
    best_settings: &mut [BestSetting],
) -> Option<Ranking> {
    let instances = best_settings.first()?.results.len();
    let (mut scores, mut totals) = (Vec::new(), vec![0.0; choices.len()]);
    for instance in 0..instances {
        let samples = choices.iter().map(|choice| vec![&choice.best.samples(phase)[instance]]);
        let samples: Vec<_> = samples.collect();
        if samples.iter().any(|sample| sample[0].is_empty()) {
            continue;
        }
        let ranks = mean_ranks(&samples);
        for (best, leads) in best_settings.iter_mut().zip(leaders(&ranks)) {
            best.results[instance].as_mut()?.leads = leads;
        }
        totals.iter_mut().zip(&ranks).for_each(|(total, rank)| *total += rank);
        scores.push(ranks);
    }
    for (best, leads) in best_settings.iter_mut().zip(leaders(&totals)) {
        best.leads = leads;
    }
    if scores.len() < FEWEST_INSTANCES || choices.len() < 2 {
        return None;
    }

    let test = friedman(&scores);
    let (p, critical_difference) = match choices {
        [first, second] => (wilcoxon(&leads_of(first, second, phase)), None),
        _ => (test.p, Some(critical_difference(choices.len(), scores.len()))),
    };
    Some(Ranking { instances: scores.len(), mean_ranks: test.mean_ranks, p, critical_difference })
}

/// For each rank, whether it is the lowest. Where all are alike, none leads.
fn leaders(ranks: &[f64]) -> Vec<bool> {
    let lowest = ranks.iter().copied().fold(f64::INFINITY, f64::min);
    let is_lowest = |rank: &f64| rank - lowest < 1e-9;
    let all_tie = ranks.iter().all(is_lowest);
    ranks.iter().map(|rank| is_lowest(rank) && !all_tie).collect()
}

/// How far A12 is above a half on each instance, which has one scale on all of them.
fn leads_of(first: &Choice, second: &Choice, phase: Phase) -> Vec<f64> {
    let lead = |first: &[Observation], second: &[Observation]| {
        // Rounded, so that equal leads to either side tie.
        ((run_a12(first, second) - 0.5) * 1e9).round()
    };
    let pairs = first.best.samples(phase).iter().zip(second.best.samples(phase));
    pairs.map(|(first, second)| lead(&first.observations, &second.observations)).collect()
}
