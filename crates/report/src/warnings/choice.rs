//! Reasons to doubt that an algorithm was tuned well. A badly tuned baseline flatters its rival.

use archipel_analysis::run_a12;
use archipel_study::Phase;

use crate::AxisEffect;
use crate::document::numbers::{counted, percent};
use crate::judge::{Choice, SettingRuns};

/// A success rate that rests on fewer successes is mostly luck.
const FEWEST_SUCCESSES: u64 = 5;

/// Vargha and Delaney call a lower A12 no difference to speak of.
const SMALL_EFFECT: f64 = 0.56;

/// Warns if the best setting won on a few successes, or only just.
pub(super) fn weak_choice(choice: &Choice) -> Option<String> {
    let (name, runner_up) = (&choice.algorithm.name, choice.runner_up()?);
    let samples = choice.best.samples(Phase::Search).iter();
    let solved: u64 = samples.map(|sample| sample.successes()).sum();
    let wins = wins(choice, runner_up);
    let reason = if (1..FEWEST_SUCCESSES).contains(&solved) {
        format!("was chosen on only {}", counted(solved, "solved run"))
    } else if wins < 1.0 - SMALL_EFFECT {
        let (rival, wins) = (&runner_up.setting.label, percent(wins));
        format!("leads on its totals, but its runs beat those of {rival} only {wins} of the time")
    } else if wins < SMALL_EFFECT {
        let (rival, wins) = (&runner_up.setting.label, percent(wins));
        format!("nearly ties with {rival}, whose runs it beats {wins} of the time")
    } else {
        return None;
    };
    Some(format!(
        "The best setting of {name} {reason}. More replicates may find a better one, and change the \
         comparison."
    ))
}

/// How often a search run of the best setting beats one of the other, averaged over instances.
fn wins(choice: &Choice, other: &SettingRuns) -> f64 {
    let on =
        |&instance: &usize| run_a12(choice.best.search_runs(instance), other.search_runs(instance));
    choice.instances.iter().map(on).sum::<f64>() / choice.instances.len() as f64
}

/// Warns if the best setting and the axis as a whole both point past one end of a numeric axis.
pub(super) fn best_at_edge(algorithm: &str, axis: &AxisEffect) -> Option<String> {
    // Of two values, each is at an edge.
    if axis.values.len() < 3 || axis.effect <= 0.5 || axis.chosen != Some(axis.best) {
        return None;
    }
    let numbers = axis.values.iter().map(|(value, _)| value.parse().ok());
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    let key = axis.name.rsplit('.').next()?;
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    if key == "elites" && !are_whole && numbers.iter().any(|&number| number >= 1.0) {
        return None; // Counts and shares have no order between them.
    }

    let least = match key {
        // One island is no island model.
        "islands" => 2.0,
        "elites" | "eta" | "cutoff" => 0.0,
        _ => f64::from(are_whole),
    };
    let most =
        if matches!(key, "rate" | "final_rate" | "share" | "cr") { 1.0 } else { f64::INFINITY };
    let (end, further) = if axis.best == 0 && numbers[0] > least {
        ("lowest", "lower")
    } else if axis.best == numbers.len() - 1 && numbers[axis.best] < most {
        ("highest", "higher")
    } else {
        return None;
    };
    Some(format!(
        "The best {} of {algorithm}, {}, is the {end} tried. A {further} one may do better.",
        axis.name, axis.values[axis.best].0
    ))
}
