//! The figures of each best setting, and its tests against the baseline's.

use archipel_analysis::{
    Trial, expected_running_time, fisher, holm, mann_whitney, mean_ratio, mean_ratio_interval,
    median, running_time_interval, running_time_ratio_interval,
};

use super::choice::Choice;
use super::runs::Sample;
use super::{BOOTSTRAP_SEED, BestSetting, Contrast, Design, Estimate, Outcome, Phase, Success};

/// Every chosen setting's figures in one phase, still without curves.
pub(super) fn judge(
    choices: &[Choice],
    baseline: &str,
    phase: Phase,
    design: &Design,
) -> Vec<BestSetting> {
    let baseline = choices.iter().find(|choice| choice.algorithm.name == baseline);
    let judged = choices.iter().map(|choice| {
        let rival = baseline.filter(|baseline| baseline.algorithm.name != choice.algorithm.name);
        judge_one(choice, rival, phase, design)
    });
    let mut best_settings: Vec<BestSetting> = judged.collect();

    let outcomes = best_settings.iter_mut().flat_map(|best| &mut best.outcomes);
    let contrasts: Vec<&mut Contrast> =
        outcomes.filter_map(|each| each.contrast.as_mut()).collect();
    let uncorrected: Vec<f64> = contrasts.iter().map(|contrast| contrast.p_holm).collect();
    for (contrast, corrected) in contrasts.into_iter().zip(holm(&uncorrected)) {
        contrast.p_holm = corrected;
    }
    best_settings
}

fn judge_one(
    choice: &Choice,
    rival: Option<&Choice>,
    phase: Phase,
    design: &Design,
) -> BestSetting {
    let (mut outcomes, mut both_solved) = (Vec::new(), Vec::new());
    for (instance, own) in choice.best.samples(phase) {
        let other = rival.and_then(|rival| rival.best.samples(phase).get(instance));
        if let Some(other) = other.filter(|other| own.successes() > 0 && other.successes() > 0) {
            both_solved.push((&own.trials[..], &other.trials[..]));
        }
        let median_cost = median(own.measure(|trial| trial.cost));
        let seconds: Option<f64> = own.seconds.iter().copied().sum();
        outcomes.push(Outcome {
            instance: instance.clone(),
            runs: own.runs(),
            success: own.has_target.then(|| success(own)),
            median_evaluations: median_evaluations(own),
            median_best: if design.maximise { -median_cost } else { median_cost },
            seconds: seconds.map(|seconds| seconds / own.runs() as f64),
            curve: Vec::new(),
            contrast: other.map(|other| contrast(own, other)),
        });
    }
    BestSetting {
        algorithm: choice.algorithm.name.clone(),
        setting: choice.best.id.clone(),
        label: choice.best.label.clone(),
        chosen_from: choice.contenders.len(),
        outcomes,
        mean_ert_ratio: mean_ert_ratio(&both_solved),
    }
}

fn success(sample: &Sample) -> Success {
    let solved = sample.successes();
    let can_vary = solved > 0 && sample.runs() > 1;
    let interval = can_vary.then(|| running_time_interval(&sample.trials, BOOTSTRAP_SEED));
    Success { solved, ert: Estimate { value: expected_running_time(&sample.trials), interval } }
}

fn median_evaluations(sample: &Sample) -> f64 {
    let spent = |trial: &Trial| trial.evaluations as f64;
    median(sample.measure(if sample.has_target { Trial::running_time } else { spent }))
}

/// With `p_holm` not yet corrected.
fn contrast(own: &Sample, other: &Sample) -> Contrast {
    let rank_by = |measure| mann_whitney(&own.measure(measure), &other.measure(measure));
    let (by_time, by_fitness) = (rank_by(Trial::running_time), rank_by(|trial| trial.cost));
    let any_solved = own.successes() + other.successes() > 0;
    let deciding = if any_solved { by_time } else { by_fitness };
    let p_success = fisher((own.successes(), own.runs()), (other.successes(), other.runs()));
    Contrast {
        p_success: own.has_target.then_some(p_success),
        p_evaluations: own.has_target.then_some(by_time.p),
        p_fitness: by_fitness.p,
        a12: deciding.a12,
        ert_ratio: any_solved.then(|| ert_ratio(&own.trials, &other.trials)),
        p_holm: deciding.p,
    }
}

fn ert_ratio(own: &[Trial], other: &[Trial]) -> Estimate {
    Estimate {
        value: expected_running_time(own) / expected_running_time(other),
        interval: running_time_ratio_interval(own, other, BOOTSTRAP_SEED),
    }
}

fn mean_ert_ratio(pairs: &[(&[Trial], &[Trial])]) -> Option<Estimate> {
    match pairs {
        [] => None,
        [(own, other)] => Some(ert_ratio(own, other)),
        _ => Some(Estimate { value: mean_ratio(pairs), interval: mean_ratio_interval(pairs) }),
    }
}
