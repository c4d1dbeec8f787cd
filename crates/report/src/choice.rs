//! Each algorithm's best setting, even in a folder that is not finished.

use std::cmp::Reverse;

use archipel_analysis::{Standing, best_setting};

use super::Phase;
use super::runs::{Algorithm, Sample, Setting};

/// An algorithm's best setting, and the field that it beat.
pub(super) struct Choice<'a> {
    pub algorithm: &'a Algorithm,
    pub best: &'a Setting,
    /// The settings with enough search runs on each of `instances`: in a finished folder, all.
    pub contenders: Vec<&'a Setting>,
    pub instances: Vec<&'a str>,
}

impl<'a> Choice<'a> {
    /// Nothing, if the algorithm has no runs.
    pub fn of(algorithm: &'a Algorithm) -> Option<Self> {
        let settings = || algorithm.settings.values();
        let fullest = settings().min_by_key(|setting| Reverse(coverage(setting)))?;
        let instances: Vec<&str> =
            fullest.samples(Phase::Search).keys().map(String::as_str).collect();

        // A setting must not win by missing the hard instance, or on a few lucky runs.
        let keeps_up = |setting: &&Setting| {
            instances.iter().all(|instance| {
                2 * setting.search_trials(instance).len() >= fullest.search_trials(instance).len()
            })
        };
        let contenders: Vec<&Setting> = settings().filter(keeps_up).collect();

        let best = settings().find(|setting| is_confirmed(setting)).unwrap_or_else(|| {
            let standings = contenders.iter().map(|setting| standings(setting, &instances));
            contenders[best_setting(&standings.collect::<Vec<_>>())]
        });
        Some(Self { algorithm, best, contenders, instances })
    }
}

/// The confirming runs judge once every algorithm has some: the phases are never mixed.
pub(super) fn judged_phase(choices: &[Choice]) -> Phase {
    let confirmed = !choices.is_empty() && choices.iter().all(|choice| is_confirmed(choice.best));
    if confirmed { Phase::Confirm } else { Phase::Search }
}

fn is_confirmed(setting: &Setting) -> bool {
    !setting.samples(Phase::Confirm).is_empty()
}

/// On how many instances a setting was tried, and how often in all.
fn coverage(setting: &Setting) -> (usize, u64) {
    let samples = setting.samples(Phase::Search);
    (samples.len(), samples.values().map(Sample::runs).sum())
}

fn standings(setting: &Setting, instances: &[&str]) -> Vec<Standing> {
    instances.iter().map(|instance| Standing::of(setting.search_trials(instance))).collect()
}
