//! What the fairness rules need to know of a setting.

use super::runs::{Runs, Setting};

/// What a setting is and what it costs: estimated for a plan, or measured from its runs.
#[derive(Clone, Debug)]
pub struct SettingFacts {
    /// The algorithm's name.
    pub algorithm: String,
    /// The resolved parameters by dotted name, absent or empty where they cannot matter.
    pub parameters: Vec<(String, String)>,
    /// Over all islands, after the initial population.
    pub evaluations_per_generation: f64,
    /// The generation in which a run that does not reach the target is expected to stop.
    pub generations: f64,
    /// If it was timed.
    pub seconds_per_evaluation: Option<f64>,
}

impl SettingFacts {
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        parameter(&self.parameters, name)
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok()
    }

    pub(super) fn population(&self) -> u64 {
        self.number("population").map_or(0, |population| population as u64)
    }

    pub(super) fn islands(&self) -> u64 {
        self.number("islands").map_or(1, |islands| islands as u64)
    }

    /// What a run has spent after so many generations.
    pub(super) fn evaluations_after(&self, generations: f64) -> f64 {
        self.population() as f64 + self.evaluations_per_generation * generations
    }
}

/// A parameter's value, unless it cannot matter.
pub(super) fn parameter<'a>(parameters: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, value) = parameters.iter().find(|(key, value)| key == name && !value.is_empty())?;
    Some(value)
}

/// The facts of every setting, from its longest run. Seconds are judged apart, on all the runs of
/// the best settings.
pub(super) fn measured(runs: &Runs) -> Vec<SettingFacts> {
    let each = runs.algorithms.iter().flat_map(|algorithm| {
        algorithm.settings.values().map(|setting| measure(&algorithm.name, setting))
    });
    each.collect()
}

fn measure(algorithm: &str, setting: &Setting) -> SettingFacts {
    let (generations, evaluations) = setting.longest_run;
    let mut facts = SettingFacts {
        algorithm: algorithm.to_owned(),
        parameters: setting.parameters.clone(),
        evaluations_per_generation: 0.0,
        generations: generations as f64,
        seconds_per_evaluation: None,
    };
    let bred = evaluations.saturating_sub(facts.population());
    facts.evaluations_per_generation = bred as f64 / generations.max(1) as f64;
    facts
}
