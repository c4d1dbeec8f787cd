//! What a study set out to do, which its runs alone do not tell.

use archipel_results::{InstanceEntry, Manifest};
use archipel_study::{Algorithm, Phase};

/// What a comparison needs to know of a study.
#[derive(Clone, Debug)]
pub struct Design<'a> {
    /// Whether a higher fitness is better.
    pub maximise: bool,
    /// Whether a run's `best` is the hypervolume of a front.
    pub has_fronts: bool,
    /// Whether some instance is noisy.
    pub has_noise: bool,
    /// Whether some instance is scored by an external program.
    pub has_program: bool,
    /// Whether the search drops settings on the way.
    pub is_race: bool,
    /// `stop.evaluations`.
    pub evaluation_limit: Option<u64>,
    /// `stop.generations`.
    pub generation_limit: Option<u64>,
    /// The runs of each setting on each instance, in the search.
    pub replicates: u64,
    /// The same under `[confirm]`, if the study has that table.
    pub confirm_replicates: Option<u64>,
    /// The runs of the finished study, in both phases.
    pub planned_runs: u64,
    /// In study order.
    pub algorithms: &'a [Algorithm],
    /// The instances of the search, and those of `[confirm]`.
    pub phases: [Vec<DesignInstance<'a>>; 2],
}

/// What a comparison needs to know of an instance.
#[derive(Clone, Copy, Debug)]
pub struct DesignInstance<'a> {
    /// Its name.
    pub name: &'a str,
    /// Whether a run can solve it.
    pub has_target: bool,
    /// The length of its genome.
    pub genes: usize,
    /// The BBOB function that it is one of the numbers of.
    pub function: Option<u32>,
    /// The point that hypervolumes are measured from, or an empty one.
    pub reference: &'a [f64],
}

impl<'a> DesignInstance<'a> {
    pub(crate) fn of(entry: &'a InstanceEntry, manifest: &Manifest) -> Self {
        Self {
            name: &entry.name,
            has_target: entry.target.is_some(),
            genes: entry.genes,
            reference: &entry.measured_from,
            function: manifest.coco(entry).map(|own| own.function),
        }
    }
}

impl<'a> Design<'a> {
    /// The design of the study that a manifest describes.
    pub fn of(manifest: &'a Manifest) -> Self {
        let instance = |entry| DesignInstance::of(entry, manifest);
        let instances = |phase| manifest.instances_of(phase).iter().map(instance).collect();
        Self {
            maximise: manifest.maximise,
            has_fronts: manifest.has_fronts,
            has_noise: manifest.has_noise,
            has_program: manifest.command().is_some(),
            is_race: manifest.is_race(),
            evaluation_limit: manifest.count("stop.evaluations"),
            generation_limit: manifest.count("stop.generations"),
            replicates: manifest.count("replicates").unwrap_or_default(),
            confirm_replicates: manifest.count("confirm.replicates"),
            planned_runs: manifest.runs,
            algorithms: &manifest.algorithms,
            phases: [Phase::Search, Phase::Confirm].map(instances),
        }
    }

    pub(crate) fn instances(&self, phase: Phase) -> &[DesignInstance<'a>] {
        &self.phases[phase as usize]
    }

    pub(crate) fn has_grid(&self) -> bool {
        self.algorithms.iter().any(|algorithm| algorithm.settings.len() > 1)
    }
}
