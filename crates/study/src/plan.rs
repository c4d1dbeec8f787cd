//! The runs of one phase of a study, in order, with their seeds and ids.

use std::sync::Arc;

use archipel_core::derive_seed;
use archipel_core::kinds::Value;
use archipel_islands::{Log, Stop};
use serde::{Deserialize, Serialize};

use crate::assembly::{Assembled, assemble};
use crate::identity::{self, RunId};
use crate::study::{Algorithm, PhaseSetup, Setting, StudyInstance};
use crate::{Failure, Study};

/// The grid search, or the rerun of its best settings on fresh seeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Phase {
    Search,
    Confirm,
}

impl Phase {
    /// What the `phase` column shows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Confirm => "confirm",
        }
    }
}

/// A phase's runs: by algorithm, then setting, then instance, then replicate.
#[derive(Clone)]
pub struct Plan {
    pub study: Arc<Study>,
    pub phase: Phase,
    /// Indices of an algorithm and of one of its settings.
    settings: Arc<[(usize, usize)]>,
}

/// The replicates of one setting on one instance.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub study: &'a Study,
    pub phase: Phase,
    pub algorithm: &'a Algorithm,
    pub setting: &'a Setting,
    pub instance: &'a StudyInstance,
    hash: u64,
}

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub group: Group<'a>,
    /// From 1.
    pub replicate: u64,
    pub seed: u64,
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

    pub fn phase_setup(&self) -> &PhaseSetup {
        self.study.setup.phase(self.phase).unwrap_or(&self.study.setup.search)
    }

    /// How many runs it has.
    pub fn count(&self) -> usize {
        self.settings.len()
            * self.phase_setup().instances.len()
            * self.phase_setup().replicates as usize
    }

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

    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        (0..self.settings.len() * self.phase_setup().instances.len()).map(|index| self.group(index))
    }

    pub fn run(&self, index: usize) -> Run<'_> {
        let replicates = self.phase_setup().replicates as usize;
        self.group(index / replicates).run(1 + (index % replicates) as u64)
    }

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.groups().flat_map(|group| {
            (1..=self.phase_setup().replicates).map(move |replicate| group.run(replicate))
        })
    }
}

impl<'a> Group<'a> {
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
        let hash =
            [stop, study.setup.problem, instance.content].into_iter().fold(names, derive_seed);
        Self { study, phase, algorithm, setting, instance, hash }
    }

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

    pub fn assemble_with(&self, stop: Stop, log: Log) -> Result<Assembled, Failure> {
        assemble(&self.setting.parameters, self.instance, stop, log, &self.study.registry)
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
