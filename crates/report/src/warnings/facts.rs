//! What the fairness rules need to know of a setting.

use archipel_study::Configuration;
use indexmap::IndexMap;

use crate::Design;
use crate::judge::{Choice, SettingRuns};

/// What a setting is and what it costs: estimated for a plan, or measured from its runs.
#[derive(Clone, Debug)]
pub struct SettingFacts<'a> {
    /// The algorithm's name.
    pub algorithm: &'a str,
    /// What the setting asks for.
    pub configuration: &'a Configuration,
    /// The length of the genome, which some optimizers size their population by.
    pub genes: usize,
    /// Over all islands, after the initial population.
    pub evaluations_per_generation: f64,
    /// The generation in which a run that does not reach the target is expected to stop.
    pub generations: f64,
    /// If it was timed.
    pub seconds_per_evaluation: Option<f64>,
}

impl SettingFacts<'_> {
    pub(super) fn population(&self) -> usize {
        self.configuration.population(self.genes)
    }

    /// What a run has spent after so many generations.
    pub(super) fn evaluations_after(&self, generations: f64) -> f64 {
        self.population() as f64 + self.evaluations_per_generation * generations
    }
}

/// The settings of each algorithm, in study order.
pub(super) type ByAlgorithm<'a> = IndexMap<&'a str, Vec<&'a SettingFacts<'a>>>;

pub(super) fn by_algorithm<'a>(settings: &'a [SettingFacts<'a>]) -> ByAlgorithm<'a> {
    let mut algorithms = ByAlgorithm::new();
    for setting in settings {
        algorithms.entry(setting.algorithm).or_default().push(setting);
    }
    algorithms
}

/// The facts of every setting, from its longest run. Seconds are judged apart, on all the runs of
/// the best settings.
pub(super) fn measured<'a>(choices: &[Choice<'a>], design: &Design) -> Vec<SettingFacts<'a>> {
    let each = choices.iter().flat_map(|choice| {
        choice.begun.iter().filter_map(|runs| measure(&choice.algorithm.name, runs, design))
    });
    each.collect()
}

fn measure<'a>(
    algorithm: &'a str,
    runs: &SettingRuns<'a>,
    design: &Design,
) -> Option<SettingFacts<'a>> {
    let longest =
        runs.all_runs().max_by_key(|run| (run.generations, run.observation.evaluations))?;
    let configuration = runs.setting.configurations().first()?;
    let genes = design.instances(longest.slot.phase)[longest.slot.instance].genes;
    let bred =
        longest.observation.evaluations.saturating_sub(configuration.population(genes) as u64);
    Some(SettingFacts {
        algorithm,
        configuration,
        genes,
        evaluations_per_generation: bred as f64 / longest.generations.max(1) as f64,
        generations: longest.generations as f64,
        seconds_per_evaluation: None,
    })
}
