//! A comparison, from a design and its runs.

use archipel_results::RunSummary;
use archipel_study::Failure;

use crate::judge::{self, Choice};
use crate::{Comparison, Design, warnings};

/// Sets each algorithm's best setting against the baseline's, which is the first by default.
///
/// The runs are in plan order, and some may be missing. `chosen` holds the schedule's best settings.
pub(crate) fn compare(
    design: &Design,
    runs: &[RunSummary],
    chosen: &[Option<usize>],
    baseline: Option<&str>,
) -> Result<Comparison, Failure> {
    let baseline = baseline_name(design, baseline)?;
    let settings = judge::group(design, runs);
    let choice = |place: usize| {
        let chosen = chosen.get(place).copied().flatten();
        Choice::of(&design.algorithms[place], &settings[place], chosen, design.is_race)
    };
    let choices: Vec<Choice> = (0..settings.len()).filter_map(choice).collect();

    let mut comparison = judge::judge(design, &choices, baseline);
    let cost_warning = warnings::measured_costs(&choices, comparison.phase, design);
    comparison.unfinished = (runs.len() as u64) < design.planned_runs;
    comparison.unequal_costs = cost_warning.is_some();
    comparison.warnings = warnings::of_results(&comparison, runs.len(), &choices, design);
    comparison.warnings.extend(cost_warning);
    Ok(comparison)
}

fn baseline_name<'a>(design: &Design<'a>, wanted: Option<&str>) -> Result<&'a str, Failure> {
    let names = || design.algorithms.iter().map(|algorithm| algorithm.name.as_str());
    let Some(wanted) = wanted else { return Ok(names().next().unwrap_or_default()) };
    names().find(|&name| name == wanted).ok_or_else(|| {
        let names = Vec::from_iter(names()).join("`, `");
        Failure::input(format!("no algorithm is named `{wanted}`; there are `{names}`"))
    })
}
