//! Each algorithm's best setting and the field that it beat, even in a folder that is not finished.

use std::cmp::Reverse;

use archipel_analysis::choose_setting;
use archipel_study::{Algorithm, Phase};

use super::runs::{Sample, SettingRuns};

/// An algorithm's best setting, and the field that it beat.
pub(crate) struct Choice<'a> {
    pub algorithm: &'a Algorithm,
    pub best: &'a SettingRuns<'a>,
    /// The settings that have a run.
    pub begun: &'a [SettingRuns<'a>],
    /// Those that have had their chance: in a finished folder all, also those that a race dropped.
    pub contenders: Vec<&'a SettingRuns<'a>>,
    /// Those with enough runs to be the best.
    finalists: Vec<&'a SettingRuns<'a>>,
    /// The instances that the search has reached.
    pub instances: Vec<usize>,
}

impl<'a> Choice<'a> {
    /// Nothing, if the algorithm has no runs. `chosen` is the schedule's choice, if it has made one.
    pub fn of(
        algorithm: &'a Algorithm,
        begun: &'a [SettingRuns<'a>],
        chosen: Option<usize>,
        is_race: bool,
    ) -> Option<Self> {
        let fullest = begun.iter().min_by_key(|setting| Reverse(coverage(setting)))?;
        let mut instances = Vec::from_iter(0..fullest.samples(Phase::Search).len());
        instances.retain(|&instance| !fullest.search_runs(instance).is_empty());
        let having = |suffice: fn(usize, usize) -> bool| -> Vec<&SettingRuns> {
            let on = |setting: &SettingRuns, instance| setting.search_runs(instance).len();
            let keeps_up = |setting: &&SettingRuns| {
                instances
                    .iter()
                    .all(|&instance| suffice(on(setting, instance), on(fullest, instance)))
            };
            begun.iter().filter(keeps_up).collect()
        };
        // A setting must not win by missing the hard instance, or on a few lucky runs.
        let finalists = having(|own, most| 2 * own >= most);
        let contenders = if is_race { having(|own, _| own > 0) } else { finalists.clone() };
        let best = match begun.iter().find(|setting| Some(setting.place.1) == chosen) {
            Some(chosen) => chosen,
            None => best_among(&finalists, &instances)?,
        };
        Some(Self { algorithm, best, begun, contenders, finalists, instances })
    }

    /// The setting that would be the best without the best.
    pub fn runner_up(&self) -> Option<&'a SettingRuns<'a>> {
        let mut others = self.finalists.clone();
        others.retain(|setting| setting.place != self.best.place);
        best_among(&others, &self.instances)
    }
}

/// The confirming runs judge once every algorithm has some: the phases are never mixed.
pub(super) fn judged_phase(choices: &[Choice]) -> Phase {
    let is_confirmed = |choice: &Choice| !choice.best.samples(Phase::Confirm).is_empty();
    if !choices.is_empty() && choices.iter().all(is_confirmed) {
        Phase::Confirm
    } else {
        Phase::Search
    }
}

/// On how many instances a setting was tried, and how often in all.
fn coverage(setting: &SettingRuns) -> (usize, u64) {
    let samples = setting.samples(Phase::Search);
    (
        samples.iter().filter(|sample| !sample.is_empty()).count(),
        samples.iter().map(Sample::count).sum(),
    )
}

fn best_among<'a>(
    settings: &[&'a SettingRuns<'a>],
    instances: &[usize],
) -> Option<&'a SettingRuns<'a>> {
    let runs = |setting: &&'a SettingRuns| -> Vec<_> {
        instances.iter().map(|&instance| setting.search_runs(instance)).collect()
    };
    let runs: Vec<_> = settings.iter().map(runs).collect();
    (!settings.is_empty()).then(|| settings[choose_setting(&runs)])
}
