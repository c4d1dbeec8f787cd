//! The ways in which a study can be unfair before any run is made.

use archipel_analysis::smallest_mann_whitney_p;
use indexmap::IndexMap;

use super::{Design, SIGNIFICANCE, SettingFacts, costs, elites};

/// Budgets within this factor count as equal: they are estimates, and elites shift them a little.
const BUDGET_SLACK: f64 = 1.05;

/// So many runs a side reach a p far below any that Holm's correction could ask for.
const PLENTY_OF_RUNS: u64 = 1000;

/// What would make this study's comparison unfair or fruitless, each in whole sentences.
pub fn fairness_warnings(design: &Design, settings: &[SettingFacts]) -> Vec<String> {
    let replicates = design.confirm_replicates.unwrap_or(design.replicates);
    let contrasts = design.axes.len().saturating_sub(1) * design.judged_instances;
    let mut warnings = setting_warnings(design, settings);
    warnings.extend(elites::count_warning(settings));
    warnings.extend(costs::planned_warning(settings));
    warnings.extend(confirm_warning(design));
    warnings.extend(replicates_warning(&vec![(replicates, replicates); contrasts]));
    warnings
}

/// The warnings that estimated and measured facts give alike.
pub(super) fn setting_warnings(design: &Design, settings: &[SettingFacts]) -> Vec<String> {
    let algorithms = by_algorithm(settings);
    let mut warnings = Vec::from_iter(budget_warning(design, settings));
    warnings.extend(elites::total_warning(&algorithms));
    warnings.extend(algorithms.iter().filter_map(|(name, own)| migration_warning(name, own)));
    warnings
}

/// The settings of each algorithm, in study order.
pub(super) fn by_algorithm(settings: &[SettingFacts]) -> IndexMap<&str, Vec<&SettingFacts>> {
    let mut algorithms: IndexMap<&str, Vec<_>> = IndexMap::new();
    for setting in settings {
        algorithms.entry(&setting.algorithm).or_default().push(setting);
    }
    algorithms
}

/// Warns if best settings will be compared on the runs that chose them.
pub(super) fn confirm_warning(design: &Design) -> Option<String> {
    let warning = "The best settings are compared on the runs that chose them, so a larger grid \
                   can win by luck. Add [confirm] to run them again on fresh seeds.";
    let applies = design.axes.len() > 1 && design.has_grid() && design.confirm_replicates.is_none();
    applies.then(|| warning.to_owned())
}

/// Warns if not even the clearest win gives a verdict, given each contrast's two numbers of runs.
pub(super) fn replicates_warning(contrasts: &[(u64, u64)]) -> Option<String> {
    let suffice = |(runs, other_runs): (u64, u64)| {
        let size = |runs: u64| runs.min(PLENTY_OF_RUNS) as usize;
        let p = smallest_mann_whitney_p(size(runs), size(other_runs));
        p * (contrasts.len() as f64) < SIGNIFICANCE
    };
    if contrasts.is_empty() || contrasts.iter().copied().any(suffice) {
        return None;
    }
    let needed = (1..=PLENTY_OF_RUNS).find(|&runs| suffice((runs, runs)))?;
    Some(format!(
        "There are too few replicates for any verdict. Even if one side always solves and the \
         other never does, it takes {needed}; a smaller difference takes many more."
    ))
}

/// Warns if the generation limit stops one setting well short of what another may spend.
fn budget_warning(design: &Design, settings: &[SettingFacts]) -> Option<String> {
    let limit = design.generation_limit? as f64;
    let most = design.evaluation_limit.map_or(f64::INFINITY, |most| most as f64);
    let budget = |setting: &SettingFacts| setting.evaluations_after(limit).min(most);
    let by_budget = |a: &&SettingFacts, b: &&SettingFacts| budget(a).total_cmp(&budget(b));
    let stopped = settings.iter().filter(|setting| setting.generations.ceil() >= limit);
    let (poorest, richest) = (stopped.min_by(by_budget)?, settings.iter().max_by(by_budget)?);
    let (less, more) = (budget(poorest), budget(richest));
    let other = if poorest.algorithm == richest.algorithm {
        "another".to_owned()
    } else {
        format!("one of {}", richest.algorithm)
    };
    (more > less * BUDGET_SLACK).then(|| {
        format!(
            "The budgets are unequal: in {limit} generations a setting of {} gets about {less:.0} \
             evaluations, and {other} about {more:.0}. Limit stop.evaluations instead.",
            poorest.algorithm
        )
    })
}

/// Warns if an algorithm's islands stop before a migrant could have a child.
fn migration_warning(algorithm: &str, settings: &[&SettingFacts]) -> Option<String> {
    let too_late = |setting: &&SettingFacts| {
        let interval = setting.number("migration.interval")?;
        let migrates = setting.islands() > 1 && setting.text("migration.topology") != Some("none");
        (migrates && setting.generations <= interval).then_some((interval, setting.generations))
    };
    let late: Vec<(f64, f64)> = settings.iter().filter_map(too_late).collect();
    let (interval, generations) = late.first()?;
    let place = match settings.len() {
        1 => algorithm.to_owned(),
        all => format!("{} of the {all} settings of {algorithm}", late.len()),
    };
    let which = if late.len() == 1 { "" } else { "in the first, " };
    Some(format!(
        "Migration never happens before the stop in {place}: {which}migration.interval is \
         {interval}, but runs end by generation {:.0}.",
        generations.ceil()
    ))
}
