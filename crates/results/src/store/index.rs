//! From a stored run, or the names in a CSV file, to places in a manifest.

use std::collections::{BTreeMap, HashMap};

use archipel_study::identity::RunId;
use archipel_study::{Phase, Study, StudyInstance};
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use crate::format::run::{Provenance, RunKeys, StoredRun};
use crate::schedule::Slot;

/// What a manifest holds of an instance so that its runs can be found. Hashes are in hexadecimal.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct InstanceKeys {
    #[serde(default)]
    problem: String,
    conditions: String,
    class: usize,
    /// The hash of its starting members in each file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    initial: BTreeMap<String, String>,
}

impl InstanceKeys {
    pub fn of(study: &Study, phase: Phase, instance: &StudyInstance) -> Self {
        let initial = study.initial_digests(instance);
        Self {
            problem: format!("{:016x}", study.problem_key(instance)),
            conditions: format!("{:016x}", study.conditions(phase, instance)),
            class: instance.class,
            initial: initial.map(|(path, hash)| (path.into(), format!("{hash:016x}"))).collect(),
        }
    }

    pub fn problem(&self) -> Option<u64> {
        parse_hash(&self.problem)
    }
}

fn parse_hash(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok()
}

/// A manifest's settings and instances, by all that runs know them by.
pub(crate) struct Index<'a> {
    manifest: &'a Manifest,
    by_name: HashMap<(Phase, &'a str), usize>,
    /// By their conditions, or in format 1 by their contents.
    by_hash: HashMap<(Phase, u64), Vec<usize>>,
    /// The places of an algorithm and a setting, by the name and the id.
    settings: HashMap<(&'a str, &'a str), (usize, usize)>,
    /// The same by a class of instance and the setting's id on it.
    by_basis: HashMap<(usize, &'a str), Vec<(usize, usize)>>,
}

impl<'a> Index<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let (by_name, by_hash, settings, by_basis) = Default::default();
        let mut index = Self { manifest, by_name, by_hash, settings, by_basis };
        let mut classes = 0;
        let phases = [Phase::Search, Phase::Confirm].map(|phase| manifest.instances_of(phase));
        for (place, entry) in phases.into_iter().flat_map(|all| all.iter().enumerate()) {
            index.by_name.insert((entry.phase, &entry.name), place);
            let hashes = match &entry.keys {
                Some(keys) => [Some(&keys.conditions), None],
                None => [Some(&entry.hash), entry.suite_hash.as_ref()],
            };
            for hash in hashes.into_iter().flatten().filter_map(|text| parse_hash(text)) {
                index.by_hash.entry((entry.phase, hash)).or_default().push(place);
            }
            classes = classes.max(entry.keys.as_ref().map_or(0, |keys| keys.class + 1));
        }
        for (algorithm, own) in manifest.algorithms.iter().enumerate() {
            for (place, setting) in own.settings.iter().enumerate() {
                index.settings.insert((&own.name, &setting.id), (algorithm, place));
                for class in 0..classes.min(manifest.instances.len()) {
                    let alike = index.by_basis.entry((class, setting.basis(class))).or_default();
                    alike.push((algorithm, place));
                }
            }
        }
        index
    }

    /// The places of an algorithm and of its setting with this id.
    pub fn setting(&self, algorithm: &str, id: &str) -> Option<(usize, usize)> {
        self.settings.get(&(algorithm, id)).copied()
    }

    /// The place of the instance of this name, within its phase.
    pub fn instance(&self, phase: Phase, name: &str) -> Option<usize> {
        self.by_name.get(&(phase, name)).copied()
    }

    /// Each run of the study that a stored one stands for, with its id. The replicate may be one
    /// that the study does not reach.
    pub fn places(&self, run: &StoredRun) -> Vec<(Slot, RunId)> {
        match &run.keys {
            Some(keys) => self.places_by_keys(run, keys),
            None => self.place_by_names(&run.provenance).map(|slot| vec![(slot, run.id)]),
        }
        .unwrap_or_default()
    }

    fn places_by_keys(&self, run: &StoredRun, keys: &RunKeys) -> Option<Vec<(Slot, RunId)>> {
        let Provenance { phase, replicate, .. } = run.provenance;
        let instance = self.by_hash.get(&(phase, keys.conditions))?[0];
        let own = self.manifest.instances_of(phase)[instance].keys.as_ref()?;
        let place = |&(algorithm, setting): &(usize, usize)| {
            let named = &self.manifest.algorithms[algorithm];
            let initial = named.settings[setting].initial().and_then(|path| own.initial.get(path));
            (initial.map_or(Some(0), |hash| parse_hash(hash)) == Some(keys.initial)).then(|| {
                let id = run.id.renamed(
                    &run.provenance.algorithm,
                    &named.owner(&named.settings[setting], own.class),
                );
                (Slot { phase, algorithm, setting, instance, replicate }, id)
            })
        };
        let alike = self.by_basis.get(&(own.class, &run.provenance.setting))?;
        Some(alike.iter().filter_map(place).collect())
    }

    /// In format 1, an instance may have been renamed, and several of a suite may share a content.
    fn place_by_names(&self, run: &Provenance) -> Option<Slot> {
        let (algorithm, setting) = self.setting(&run.algorithm, &run.setting)?;
        let alike = self.by_hash.get(&(run.phase, run.content?))?;
        let namesake = self.instance(run.phase, &run.instance).filter(|own| alike.contains(own));
        let instance = namesake.unwrap_or(alike[0]);
        Some(Slot { phase: run.phase, algorithm, setting, instance, replicate: run.replicate })
    }
}
