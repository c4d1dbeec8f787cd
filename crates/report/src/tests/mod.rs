//! Small made-up studies, and what must be found in them.

mod axes;
mod calibration;
mod figures;
mod formats;
mod sentences;
mod unfinished;
mod warnings;

use archipel_analysis::Observation;
use archipel_results::{RunSummary, Slot};
use archipel_study::identity::RunId;
use archipel_study::{Algorithm, Phase, Setting};

use crate::compare::compare;
use crate::{Comparison, Design, DesignInstance};

/// Runs that solved at these evaluations, then `failures` that gave up at 1,000 with a cost of 2.
fn runs(successes: &[u64], failures: usize) -> Vec<Observation> {
    let solved = |&evaluations| Observation::new(evaluations, true, 0.0);
    successes.iter().map(solved).chain(unsolved(&vec![2.0; failures])).collect()
}

/// Runs that gave up at 1,000 evaluations with these costs.
fn unsolved(costs: &[f64]) -> Vec<Observation> {
    costs.iter().map(|&cost| Observation::new(1000, false, cost)).collect()
}

/// A setting whose label is its parameters, each written as `name=value` with the value in TOML.
fn setting(label: &str) -> Setting {
    let pairs = label.split(' ').filter_map(|pair| pair.split_once('='));
    let parameters: String = pairs.map(|(name, value)| format!("'{name}' = {value}\n")).collect();
    toml::from_str(&format!("id = {label:?}\nlabel = {label:?}\n[parameters]\n{parameters}"))
        .unwrap()
}

/// A study being made up. The fields from `phase` on describe the runs added next.
struct Study {
    algorithms: Vec<Algorithm>,
    /// Each instance's name, and whether it has a target.
    instances: Vec<(String, bool)>,
    runs: Vec<RunSummary>,
    /// All but its algorithms and instances. Each added run counts as planned.
    design: Design<'static>,
    chosen: Option<Vec<usize>>,
    phase: Phase,
    instance: usize,
    has_target: bool,
    generations: u64,
    seconds_per_evaluation: f64,
}

impl Study {
    fn new(algorithms: &[&str]) -> Self {
        let algorithm =
            |&name: &&str| Algorithm { name: name.into(), axes: vec![], settings: vec![] };
        Self {
            algorithms: algorithms.iter().map(algorithm).collect(),
            instances: Vec::new(),
            runs: Vec::new(),
            design: Design {
                maximise: false,
                has_fronts: false,
                has_noise: false,
                has_program: false,
                is_race: false,
                evaluation_limit: None,
                generation_limit: None,
                replicates: 30,
                confirm_replicates: None,
                planned_runs: 0,
                algorithms: &[],
                phases: Default::default(),
            },
            chosen: None,
            phase: Phase::Search,
            instance: 0,
            has_target: true,
            generations: 50,
            seconds_per_evaluation: 1e-4,
        }
    }

    /// Two algorithms, `a` and `b`, with these runs on each instance.
    fn of_pairs(instances: &[[&[Observation]; 2]]) -> Self {
        let mut study = Self::new(&["a", "b"]);
        for (instance, [a, b]) in instances.iter().enumerate() {
            study.on(instance).add(0, "", a).add(1, "", b);
        }
        study
    }

    fn on(&mut self, instance: usize) -> &mut Self {
        self.instance = instance;
        self
    }

    /// Adds runs of the setting with this label, whose parameters become axes.
    fn add(&mut self, algorithm: usize, label: &str, runs: &[Observation]) -> &mut Self {
        let own = &mut self.algorithms[algorithm];
        let place =
            own.settings.iter().position(|known| known.label == label).unwrap_or_else(|| {
                own.settings.push(setting(label));
                own.axes = own.settings[0].parameters.keys().cloned().collect();
                own.settings.len() - 1
            });
        while self.instances.len() <= self.instance {
            self.instances.push((format!("p{}", self.instances.len()), self.has_target));
        }
        let Self { phase, instance, generations, .. } = *self;
        for (&observation, replicate) in runs.iter().zip(1..) {
            self.design.planned_runs += 1;
            self.runs.push(RunSummary {
                id: RunId(self.design.planned_runs),
                slot: Slot { phase, algorithm, setting: place, instance, replicate },
                observation,
                failures: 0,
                generations,
                seconds: Some(self.seconds_per_evaluation * observation.evaluations as f64),
            });
        }
        self
    }

    fn design(&self) -> Design<'_> {
        let instances = self.instances.iter();
        let instances: Vec<_> = instances
            .map(|(name, has_target)| DesignInstance {
                name,
                has_target: *has_target,
                genes: 9,
                function: None,
                reference: &[],
            })
            .collect();
        Design {
            algorithms: &self.algorithms,
            phases: [instances.clone(), instances],
            ..self.design.clone()
        }
    }

    fn against(&self, baseline: Option<&str>) -> Result<Comparison, String> {
        let mut runs = self.runs.clone();
        runs.sort_by_key(|&RunSummary { slot, .. }| {
            (slot.phase as u8, slot.algorithm, slot.setting, slot.instance)
        });
        let chosen = Vec::from_iter(self.chosen.iter().flatten().copied().map(Some));
        compare(&self.design(), &runs, &chosen, baseline).map_err(|failure| failure.message)
    }

    fn compare(&self) -> Comparison {
        self.against(None).unwrap()
    }
}

/// There are exactly these warnings, each known by a part of its text.
#[track_caller]
fn assert_warns(warnings: &[String], parts: &[&str]) {
    let all_found = parts.iter().all(|part| warnings.iter().any(|warning| warning.contains(part)));
    assert!(all_found && warnings.len() == parts.len(), "{warnings:#?}");
}
