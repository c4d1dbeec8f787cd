//! One step of a study: a list of runs that may be done in any order.

use archipel_study::{Group, Phase, Study};

/// A run's place in its study, by indices into the manifest or the study. They sort in plan order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// Its phase.
    pub phase: Phase,
    /// Its algorithm.
    pub algorithm: usize,
    /// Its setting, among the algorithm's.
    pub setting: usize,
    /// Its instance, among the phase's.
    pub instance: usize,
    /// From 1.
    pub replicate: u64,
}

impl Slot {
    /// The first replicate of its setting on its instance.
    #[must_use]
    pub fn first(self) -> Self {
        Self { replicate: 1, ..self }
    }

    /// The replicates that it is one of.
    pub fn group(self, study: &Study) -> Group<'_> {
        let algorithm = &study.algorithms[self.algorithm];
        let phase = study.setup.phase(self.phase).unwrap_or(&study.setup.search);
        let (setting, instance) =
            (&algorithm.settings[self.setting], &phase.instances[self.instance]);
        Group::new(study, self.phase, algorithm, setting, instance)
    }
}

/// A setting's part in a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StageSetting {
    /// The algorithm's index.
    pub algorithm: usize,
    /// The setting's index among the algorithm's.
    pub setting: usize,
    /// The runs that it has on each instance once the stage is over.
    pub replicates: u64,
}

/// The runs of a phase up to the end of one step: by setting, then instance, then replicate.
///
/// A round of a race includes the rounds before it, so the last stage of a phase lists all its runs.
#[derive(Debug, Clone)]
pub struct Stage {
    /// Its place among the study's stages, from 1.
    pub number: usize,
    /// Its name, such as `search`, `round-2` or `confirm`.
    pub name: String,
    /// Its phase.
    pub phase: Phase,
    /// Whether it is the last of its phase.
    pub ends_phase: bool,
    /// How many instances the phase has.
    pub instances: usize,
    /// The replicates of the settings that take part. A setting that a race has dropped has fewer.
    pub replicates: u64,
    /// Every setting of the phase.
    pub settings: Vec<StageSetting>,
}

impl Stage {
    /// How many pairs of a setting and an instance it has.
    pub fn group_count(&self) -> usize {
        self.settings.len() * self.instances
    }

    /// How many replicates a group has.
    pub fn replicates_of(&self, group: usize) -> u64 {
        self.settings[group / self.instances].replicates
    }

    /// One replicate of a group.
    pub fn slot(&self, group: usize, replicate: u64) -> Slot {
        let StageSetting { algorithm, setting, .. } = self.settings[group / self.instances];
        Slot { phase: self.phase, algorithm, setting, instance: group % self.instances, replicate }
    }

    /// Its runs in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.group_count()).flat_map(move |group| {
            (1..=self.replicates_of(group)).map(move |replicate| self.slot(group, replicate))
        })
    }

    /// Its runs in order, with their seeds and ids, each after the index of its group.
    pub fn runs<'a>(
        &'a self,
        study: &'a Study,
    ) -> impl Iterator<Item = (usize, archipel_study::Run<'a>)> {
        (0..self.group_count()).flat_map(move |index| {
            let group = self.slot(index, 1).group(study);
            (1..=self.replicates_of(index)).map(move |replicate| (index, group.run(replicate)))
        })
    }
}
