//! The runs of one phase of a study, in order, with their seeds and ids.

use std::sync::Arc;

use archipel_core::derive_seed;
use archipel_core::kinds::Value;
use archipel_islands::{Log, Stop};

use crate::assembly::{Assembled, assemble};
use crate::failure::Failure;
use crate::identity::{self, RunId};
use crate::phase::Phase;
use crate::setting::{Algorithm, Setting};
use crate::setup::{PhaseSetup, StudyInstance};
use crate::study::Study;

/// A phase's runs: by algorithm, then setting, then instance, then replicate.
#[derive(Clone)]
pub struct Plan {
    /// The study.
    pub study: Arc<Study>,
    /// The phase.
    pub phase: Phase,
    /// Indices of an algorithm and of one of its settings.
    settings: Arc<[(usize, usize)]>,
}

/// The replicates of one setting on one instance.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    /// The study.
    pub study: &'a Study,
    /// The phase.
    pub phase: Phase,
    /// The setting's algorithm.
    pub algorithm: &'a Algorithm,
    /// The setting.
    pub setting: &'a Setting,
    /// The instance.
    pub instance: &'a StudyInstance,
    hash: u64,
}

/// One replicate of a setting on an instance.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Its setting and instance.
    pub group: Group<'a>,
    /// From 1.
    pub replicate: u64,
    /// The same for this replicate under every setting.
    pub seed: u64,
    /// What it is stored under.
    pub id: RunId,
}

impl Plan {
    /// Every setting of every algorithm.
    pub fn search(study: &Arc<Study>) -> Self {
        let algorithms = study.algorithms.iter().enumerate();
        let settings = algorithms.flat_map(|(index, algorithm)| {
            (0..algorithm.settings.len()).map(move |setting| (index, setting))
        });
        Self { study: study.clone(), phase: Phase::Search, settings: settings.collect() }
    }

    /// One setting of each algorithm, in a study with `[confirm]`.
    pub fn confirm(study: &Arc<Study>, chosen: Vec<usize>) -> Self {
        Self {
            study: study.clone(),
            phase: Phase::Confirm,
            settings: chosen.into_iter().enumerate().collect(),
        }
    }

    /// Its instances and replicates.
    pub fn phase_setup(&self) -> &PhaseSetup {
        self.study.setup.phase(self.phase).unwrap_or(&self.study.setup.search)
    }

    /// How many runs it has.
    pub fn count(&self) -> usize {
        self.settings.len()
            * self.phase_setup().instances.len()
            * self.phase_setup().replicates as usize
    }

    /// One of its groups.
    pub fn group(&self, index: usize) -> Group<'_> {
        let instances = &self.phase_setup().instances;
        let (algorithm, setting) = self.settings[index / instances.len()];
        let algorithm = &self.study.algorithms[algorithm];
        Group::new(
            &self.study,
            self.phase,
            algorithm,
            &algorithm.settings[setting],
            &instances[index % instances.len()],
        )
    }

    /// Each group.
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        (0..self.settings.len() * self.phase_setup().instances.len()).map(|index| self.group(index))
    }

    /// One of its runs.
    pub fn run(&self, index: usize) -> Run<'_> {
        let replicates = self.phase_setup().replicates as usize;
        self.group(index / replicates).run(1 + (index % replicates) as u64)
    }

    /// Each run.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.groups().flat_map(|group| {
            (1..=self.phase_setup().replicates).map(move |replicate| group.run(replicate))
        })
    }
}

impl<'a> Group<'a> {
    /// The group of a setting and an instance of the study.
    pub fn new(
        study: &'a Study,
        phase: Phase,
        algorithm: &'a Algorithm,
        setting: &'a Setting,
        instance: &'a StudyInstance,
    ) -> Self {
        let Stop { evaluations, generations, stagnation, seconds, target } = instance.stop;
        let counts = [
            ("evaluations", evaluations),
            ("generations", generations),
            ("stagnation", stagnation),
        ];
        let counts =
            counts.map(|(name, count)| (name, count.map(|count| Value::Integer(count as i64))));
        let reals = [("seconds", seconds), ("target", target)]
            .map(|(name, real)| (name, real.map(Value::Real)));
        let stop = identity::hash_values(
            counts.iter().chain(&reals).filter_map(|(name, value)| Some((*name, value.as_ref()?))),
        );
        let names = identity::hash([&algorithm.name, &setting.id]);
        let hash = [stop, instance.fitness, instance.content].into_iter().fold(names, derive_seed);
        Self { study, phase, algorithm, setting, instance, hash }
    }

    /// The run of a replicate, which counts from 1.
    pub fn run(self, replicate: u64) -> Run<'a> {
        let streams = [self.phase as u64, self.instance.content, replicate];
        // 53 bits, which a reader that takes every number for a double still reads exactly.
        let seed = streams.into_iter().fold(self.study.setup.seed, derive_seed) >> 11;
        Run { group: self, replicate, seed, id: RunId(derive_seed(self.hash, seed)) }
    }

    /// The model as the study has it.
    pub fn assemble(&self) -> Result<Assembled, Failure> {
        self.assemble_with(self.instance.stop, self.study.setup.log)
    }

    /// The model with other stop rules and logs.
    pub fn assemble_with(&self, stop: Stop, log: Log) -> Result<Assembled, Failure> {
        let Study { registry, initial_files, .. } = self.study;
        assemble(self.setting, self.instance, stop, log, registry, initial_files)
            .map_err(|error| Failure::work(error.message))
    }
}

impl Run<'_> {
    /// The run in words, for messages.
    pub fn title(&self) -> String {
        let Group { algorithm, setting, instance, .. } = self.group;
        let setting = format!("{} {}", algorithm.name, setting.label);
        format!(
            "run {} ({} on {}, replicate {})",
            self.id,
            setting.trim_end(),
            instance.name,
            self.replicate
        )
    }
}
