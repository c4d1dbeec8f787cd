//! A study's runs, grouped by algorithm, setting, phase and instance.

use archipel_analysis::{Observation, successes};
use archipel_results::{RunSummary, Slot};
use archipel_study::{Phase, Setting};

use crate::Design;

/// The runs of one setting.
pub(crate) struct SettingRuns<'a> {
    pub setting: &'a Setting,
    /// The places of its algorithm in the study, and of the setting in the algorithm.
    pub place: (usize, usize),
    /// For each phase, a sample for each instance; or none, if it has no run in that phase.
    samples: [Vec<Sample<'a>>; 2],
}

/// The runs on one instance in one phase: those of one setting, or of several together.
#[derive(Clone, Default)]
pub(crate) struct Sample<'a> {
    pub runs: Vec<&'a RunSummary>,
    pub observations: Vec<Observation>,
    pub has_target: bool,
}

/// For each algorithm, its settings that have a run. The runs must be in plan order.
pub(crate) fn group<'a>(design: &Design<'a>, runs: &'a [RunSummary]) -> Vec<Vec<SettingRuns<'a>>> {
    let mut algorithms: Vec<Vec<SettingRuns>> = Vec::new();
    for (algorithm, own) in design.algorithms.iter().enumerate() {
        let settings = own.settings.iter().enumerate().map(|(place, setting)| SettingRuns {
            setting,
            place: (algorithm, place),
            samples: Default::default(),
        });
        algorithms.push(settings.collect());
    }
    for runs in runs.chunk_by(|a, b| a.slot.first() == b.slot.first()) {
        let Slot { phase, algorithm, setting, instance, .. } = runs[0].slot;
        let instances = design.instances(phase);
        let [search, confirm] = &mut algorithms[algorithm][setting].samples;
        // Another program may have runs on the instances of `[confirm]` alone.
        search.resize_with(design.instances(Phase::Search).len(), Sample::default);
        let samples = if phase == Phase::Search { search } else { confirm };
        samples.resize_with(instances.len(), Sample::default);
        samples[instance] = Sample::of(runs.iter().collect(), instances[instance].has_target);
    }
    for settings in &mut algorithms {
        settings.retain(|setting| setting.all_runs().next().is_some());
    }
    algorithms
}

impl<'a> SettingRuns<'a> {
    /// Its runs in this phase, by instance.
    pub fn samples(&self, phase: Phase) -> &[Sample<'a>] {
        &self.samples[phase as usize]
    }

    /// Its search runs on an instance.
    pub fn search_runs(&self, instance: usize) -> &[Observation] {
        &self.samples(Phase::Search)[instance].observations
    }

    /// Its runs in both phases.
    pub fn all_runs(&self) -> impl Iterator<Item = &RunSummary> {
        self.samples.iter().flatten().flat_map(|sample| &sample.runs).copied()
    }
}

impl<'a> Sample<'a> {
    pub fn of(runs: Vec<&'a RunSummary>, has_target: bool) -> Self {
        Self { observations: runs.iter().map(|run| run.observation).collect(), runs, has_target }
    }

    pub fn is_empty(&self) -> bool {
        self.observations.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.observations.len() as u64
    }

    pub fn successes(&self) -> u64 {
        successes(&self.observations)
    }

    /// The seconds of all its runs, if all were timed.
    pub fn seconds(&self) -> Option<f64> {
        self.runs.iter().map(|run| run.seconds).sum()
    }

    /// One number for each run.
    pub fn measure(&self, measure: fn(&Observation) -> f64) -> Vec<f64> {
        self.observations.iter().map(measure).collect()
    }
}
