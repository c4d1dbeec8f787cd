//! The runs of a setting on an instance, with their seeds and ids.

use archipel_core::derive_seed;
use archipel_core::kinds::Value;
use archipel_islands::{Log, Stop};

use crate::assembly::{Assembled, assemble};
use crate::failure::Failure;
use crate::identity::{self, RunId};
use crate::phase::Phase;
use crate::setting::{Algorithm, Setting};
use crate::setup::StudyInstance;
use crate::study::Study;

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
        let streams = [self.phase as u64, self.instance.seed_stream, replicate];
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
