//! The reasons for doubt that only the results can show.

use super::choice::Choice;
use super::runs::Runs;
use super::{Comparison, Design, Phase, Verdict, axes, fairness};

/// Whether some of the study's runs are missing.
pub(super) fn is_unfinished(runs: &Runs, design: &Design, phase: Phase) -> bool {
    runs.count < design.planned_runs || awaits_confirmation(design, phase)
}

/// Warns of missing runs, of verdicts that cannot be had or trusted, and of narrow grids.
pub(super) fn warnings(
    comparison: &Comparison,
    runs: &Runs,
    choices: &[Choice],
    design: &Design,
) -> Vec<String> {
    if runs.count == 0 {
        return vec!["The folder has no runs yet. Run the study to fill it.".to_owned()];
    }
    let mut warnings = missing_runs(comparison, runs, design);
    warnings.extend(choices.iter().filter_map(passed_over));
    warnings.extend(fairness::confirm_warning(design));
    warnings.extend(too_few_replicates(comparison));
    for choice in choices {
        let own = comparison.axes.iter().filter(|axis| axis.algorithm == choice.algorithm.name);
        warnings.extend(own.filter_map(|effect| axes::edge_warning(choice, effect)));
    }
    warnings
}

fn awaits_confirmation(design: &Design, phase: Phase) -> bool {
    design.confirm_replicates.is_some() && phase == Phase::Search
}

fn missing_runs(comparison: &Comparison, runs: &Runs, design: &Design) -> Vec<String> {
    let mut warnings = Vec::new();
    if runs.count < design.planned_runs {
        warnings.push(format!(
            "The folder has {} of the study's {} runs, so the best settings and the verdicts may \
             change. Run the study again to finish it.",
            runs.count, design.planned_runs
        ));
    }
    for name in
        runs.algorithms.iter().filter(|each| each.settings.is_empty()).map(|each| &each.name)
    {
        warnings.push(if *name == comparison.baseline {
            format!("The baseline, {name}, has no runs yet, so there are no verdicts.")
        } else {
            format!("There are no runs of {name} yet, so it is left out.")
        });
    }
    if awaits_confirmation(design, comparison.phase) {
        let warning = "[confirm] has not yet run for every algorithm, so the figures rest on the \
                       search runs.";
        warnings.push(warning.to_owned());
    }
    warnings
}

fn passed_over(choice: &Choice) -> Option<String> {
    let (begun, contenders) = (choice.algorithm.settings.len(), choice.contenders.len());
    (contenders < begun).then(|| {
        format!(
            "Too few runs leave {} of the {begun} settings begun for {} out of the choice of its \
             best.",
            begun - contenders,
            choice.algorithm.name
        )
    })
}

fn too_few_replicates(comparison: &Comparison) -> Option<String> {
    let baseline = comparison.baseline_setting()?;
    let mut sizes = Vec::new();
    for outcome in comparison.best_settings.iter().flat_map(|best| &best.outcomes) {
        match outcome.contrast.map(|contrast| contrast.verdict()) {
            Some(Verdict::NoEvidence) => {
                sizes.push((outcome.runs, baseline.outcome(&outcome.instance)?.runs));
            }
            // Ties on both sides can give a verdict from one run fewer than the rule asks for.
            Some(Verdict::Better | Verdict::Worse) => return None,
            None => {}
        }
    }
    fairness::replicates_warning(&sizes)
}
