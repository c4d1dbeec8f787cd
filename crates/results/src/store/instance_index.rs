//! Finds the instance of a manifest that a stored run was made on.

use std::collections::HashMap;

use archipel_study::Phase;

use super::manifest::Manifest;
use crate::format::journal::Provenance;

/// A manifest's instances by their hashes and names, each with its index within its phase.
pub struct InstanceIndex {
    by_hash: HashMap<(Phase, u64), Vec<usize>>,
    by_name: HashMap<(Phase, String), usize>,
}

impl InstanceIndex {
    /// The index of a manifest.
    pub fn of(manifest: &Manifest) -> Self {
        let mut index = Self { by_hash: HashMap::new(), by_name: HashMap::new() };
        for phase in [Phase::Search, Phase::Confirm] {
            let instances = manifest.instances.iter().filter(|instance| instance.phase == phase);
            for (place, instance) in instances.enumerate() {
                index.by_name.insert((phase, instance.name.clone()), place);
                for text in [&instance.hash].into_iter().chain(&instance.suite_hash) {
                    if let Ok(hash) = u64::from_str_radix(text, 16) {
                        index.by_hash.entry((phase, hash)).or_default().push(place);
                    }
                }
            }
        }
        index
    }

    /// The instance of this name, within its phase.
    pub(super) fn namesake(&self, run: &Provenance) -> Option<usize> {
        self.named(run.phase, &run.instance)
    }

    pub(crate) fn named(&self, phase: Phase, name: &str) -> Option<usize> {
        self.by_name.get(&(phase, name.to_owned())).copied()
    }

    /// Every instance that a run may be of. There are several only if it is older than the suite.
    pub(super) fn candidates(&self, run: &Provenance) -> Vec<usize> {
        match run.content {
            Some(hash) => self.by_hash.get(&(run.phase, hash)).cloned().unwrap_or_default(),
            None => Vec::from_iter(self.namesake(run)),
        }
    }

    /// A run's instance, within its phase. It may have had another name when the run was made.
    pub fn find(&self, run: &Provenance) -> Option<usize> {
        match self.candidates(run)[..] {
            [only] => Some(only),
            ref several => self
                .namesake(run)
                .filter(|place| several.contains(place))
                .or(several.first().copied()),
        }
    }
}
