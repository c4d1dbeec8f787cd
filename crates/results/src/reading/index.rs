//! From the names in a journal or a CSV file to places in the manifest.

use std::collections::HashMap;

use archipel_study::Phase;

use crate::schedule::Slot;
use crate::store::{InstanceIndex, Manifest};

pub(super) struct Index<'a> {
    pub instances: InstanceIndex,
    settings: HashMap<(&'a str, &'a str), (usize, usize)>,
    /// For each phase, whether each of its instances has a target.
    targets: [Vec<bool>; 2],
}

impl<'a> Index<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let mut settings = HashMap::new();
        for (algorithm_place, algorithm) in manifest.algorithms.iter().enumerate() {
            for (place, setting) in algorithm.settings.iter().enumerate() {
                settings.insert((&*algorithm.name, &*setting.id), (algorithm_place, place));
            }
        }
        let targets = [Phase::Search, Phase::Confirm].map(|phase| {
            let instances = manifest.instances.iter().filter(|entry| entry.phase == phase);
            instances.map(|entry| entry.target.is_some()).collect()
        });
        Self { instances: InstanceIndex::of(manifest), settings, targets }
    }

    /// The places of an algorithm and of its setting with this id.
    pub fn setting(&self, algorithm: &str, id: &str) -> Option<(usize, usize)> {
        self.settings.get(&(algorithm, id)).copied()
    }

    pub fn has_target(&self, slot: Slot) -> bool {
        self.targets[slot.phase as usize][slot.instance]
    }
}
