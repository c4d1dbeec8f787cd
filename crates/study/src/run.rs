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
    /// A hash of the members that its runs start from, or 0.
    pub initial: u64,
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
    /// What the CSV files know it by.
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
        let initial = setting.initial().map_or(0, |path| study.initial_digest(path, instance));
        let basis = identity::hash([setting.basis(instance.class)]);
        let hash =
            [initial, instance.fitness, instance.content].into_iter().fold(basis, derive_seed);
        Self { study, phase, algorithm, setting, instance, initial, hash }
    }

    /// The run of a replicate, which counts from 1.
    pub fn run(self, replicate: u64) -> Run<'a> {
        let streams = [self.phase as u64, self.instance.seed_stream, replicate];
        // 49 bits are at most 15 digits, which a spreadsheet keeps.
        let seed = streams.into_iter().fold(self.study.setup.seed, derive_seed) >> 15;
        let stop = &self.instance.stop;
        let hash = hash_rules(hash_limits(derive_seed(self.hash, seed), stop), stop);
        Run {
            group: self,
            replicate,
            seed,
            id: RunId::named(hash, &self.algorithm.owner(self.setting, self.instance.class)),
        }
    }

    /// The model as the study has it.
    pub fn assemble(&self) -> Result<Assembled, Failure> {
        self.assemble_with(self.instance.stop, self.study.setup.log)
    }

    /// The model with other stop rules and logs.
    pub fn assemble_with(&self, stop: Stop, log: Log) -> Result<Assembled, Failure> {
        assemble(self.study, self.setting, self.instance, stop, log)
            .map_err(|error| Failure::work(error.message))
    }
}

impl Run<'_> {
    /// What a function's answers to it are stored under.
    pub fn answers_key(&self) -> u64 {
        // Another run's answers would give one with a time limit more than its time.
        if self.group.instance.stop.seconds.is_some() {
            self.family() ^ self.id.0
        } else {
            self.sequence()
        }
    }

    /// The same under any name, stop rules and logs: runs that share it ask for the same genomes.
    fn sequence(&self) -> u64 {
        derive_seed(self.group.hash, self.seed)
    }

    /// The same for runs that differ only in their names and budgets.
    pub fn family(&self) -> u64 {
        self.group.study.hash_reporting(self.sequence(), self.group.instance)
    }

    /// The run in words, for messages.
    pub fn title(&self) -> String {
        let Group { algorithm, setting, instance, .. } = self.group;
        let (id, setting) = (self.id, setting.title(&algorithm.name));
        format!("run {id} ({setting} on {}, replicate {})", instance.name, self.replicate)
    }
}

impl Study {
    /// A hash of the seed and an instance's problem. Without it in common, studies share no run.
    pub fn problem_key(&self, instance: &StudyInstance) -> u64 {
        [instance.content, instance.fitness].into_iter().fold(self.setup.seed, derive_seed)
    }

    /// A hash of all that a run on an instance depends on, but for its setting and replicate.
    pub fn conditions(&self, phase: Phase, instance: &StudyInstance) -> u64 {
        let streams = [phase as u64, instance.seed_stream];
        let hash = streams.into_iter().fold(self.problem_key(instance), derive_seed);
        self.hash_reporting(hash_limits(hash, &instance.stop), instance)
    }

    /// The paths of its files of starting members, each with a hash of those for an instance.
    pub fn initial_digests(&self, instance: &StudyInstance) -> impl Iterator<Item = (&str, u64)> {
        self.initial_files.keys().map(move |path| (&**path, self.initial_digest(path, instance)))
    }

    fn initial_digest(&self, path: &str, instance: &StudyInstance) -> u64 {
        self.initial_files.get(path).map_or(0, |file| file.digest_for(instance))
    }

    /// Adds what a run reports and the rules that end it, apart from its budget.
    fn hash_reporting(&self, hash: u64, instance: &StudyInstance) -> u64 {
        let Some(Value::Table(log)) = self.setup.resolved.get("log") else { return hash };
        // A log that is off counts for nothing, so that a release may add one.
        let log = log.iter().filter(|(_, value)| **value != Value::Flag(false));
        let log = identity::hash_values(log.map(|(key, value)| (key.as_str(), value)));
        let reference = instance.problem.describe().objectives.map(|all| all.reference);
        let reference = reference.into_iter().flatten().map(f64::to_bits);
        reference.fold(derive_seed(hash_rules(hash, &instance.stop), log), derive_seed)
    }
}

/// Adds the budget in evaluations and in generations.
fn hash_limits(hash: u64, stop: &Stop) -> u64 {
    [stop.evaluations, stop.generations].into_iter().fold(hash, hash_option)
}

/// Adds the other stop rules.
fn hash_rules(hash: u64, stop: &Stop) -> u64 {
    let [seconds, target] = [stop.seconds, stop.target].map(|real| real.map(f64::to_bits));
    [stop.stagnation, seconds, target].into_iter().fold(hash, hash_option)
}

fn hash_option(hash: u64, value: Option<u64>) -> u64 {
    derive_seed(hash, value.unwrap_or(u64::MAX))
}
