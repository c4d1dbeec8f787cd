//! Whether a study may go on in a folder: it must include every run that is stored there.

use std::collections::{BTreeMap, HashMap};

use archipel_core::kinds::Value;
use archipel_study::identity::RunId;
use archipel_study::{Algorithm, Failure, Group, Phase, Setting, Study};

use super::listing::listed_runs;
use super::{Folder, InstanceIndex, Manifest, Store};
use crate::format::ENGINE;
use crate::format::hashes::fingerprint;
use crate::format::journal::{Header, Provenance};

impl Store {
    /// The folder's finished runs, unless the study would drop or contradict one. Writes nothing.
    pub fn admit(folder: &Folder, study: &Study) -> Result<Self, Failure> {
        let manifest = Manifest::find(&folder.path)?.ok();
        if manifest.is_none() {
            folder.expect_no_stranger()?;
        }
        let compatibility = CompatibilityCheck::of(study, folder);
        let store = Self::scan(folder, |header, record| {
            compatibility.check(header, record.id, &record.provenance)
        })?;
        if let Some(manifest) = manifest {
            let header =
                Header { engine: manifest.engine, fingerprint: fingerprint(&manifest.study) };
            // The CSV files are about to be replaced, and may hold runs whose journal is gone.
            for (id, provenance) in listed_runs(&folder.path) {
                if header.engine != ENGINE || !store.has(id) {
                    compatibility.check(&header, id, &provenance)?;
                }
            }
        }
        Ok(store)
    }
}

/// Looks up the run of a study that a stored one would be.
struct CompatibilityCheck<'a> {
    study: &'a Study,
    folder: &'a Folder,
    fingerprint: BTreeMap<String, String>,
    settings: HashMap<(&'a str, &'a str), (&'a Algorithm, &'a Setting)>,
    instances: InstanceIndex,
}

impl<'a> CompatibilityCheck<'a> {
    fn of(study: &'a Study, folder: &'a Folder) -> Self {
        let mut settings = HashMap::new();
        for algorithm in &study.algorithms {
            settings.extend(
                algorithm
                    .settings
                    .iter()
                    .map(|setting| ((&*algorithm.name, &*setting.id), (algorithm, setting))),
            );
        }
        let instances = InstanceIndex::of(&Manifest::of(study));
        Self { study, folder, fingerprint: fingerprint(&study.setup.resolved), settings, instances }
    }

    fn check(&self, header: &Header, id: RunId, stored: &Provenance) -> Result<(), Failure> {
        let path = self.folder.path.display();
        if header.engine != ENGINE {
            return Err(Failure::input(format!(
                "cannot add to {path}: engine version {} made its results, and this is version {ENGINE}. \
                 `compare` and `export` still read it",
                header.engine
            )));
        }
        let difference = self.changed_key(header, "log.").or_else(|| {
            let absence = self.find(id, stored).err()?;
            Some(self.changed_key(header, "").unwrap_or(absence))
        });
        difference.map_or(Ok(()), |difference| {
            Err(Failure::input(format!(
                "{path} holds results that this study would drop or contradict: {difference}. \
                 Restore the study, or choose another folder with -o"
            )))
        })
    }

    fn changed_key(&self, header: &Header, prefix: &str) -> Option<String> {
        let names = header.fingerprint.keys().chain(self.fingerprint.keys());
        let mut names = names.filter(|name| name.starts_with(prefix));
        let kind = header
            .fingerprint
            .get_key_value("problem.kind")
            .filter(|_| prefix.is_empty())
            .map(|(name, _)| name);
        let differs = |name: &&String| header.fingerprint.get(*name) != self.fingerprint.get(*name);
        let name = kind.filter(differs).or_else(|| names.find(differs))?;
        let [there, here] = [&header.fingerprint, &self.fingerprint]
            .map(|fingerprint| fingerprint.get(name).map_or("not set", String::as_str));
        Some(format!("`{name}` is {there} there and {here} here"))
    }

    /// Fails, with the reason, unless the study has this very run.
    fn find(&self, id: RunId, stored: &Provenance) -> Result<(), String> {
        let Provenance { phase, algorithm: name, instance, replicate, .. } = stored;
        let setup = self
            .study
            .setup
            .phase(*phase)
            .ok_or("it has runs of [confirm], which the study lacks")?;
        let Some(&(algorithm, setting)) =
            self.settings.get(&(name.as_str(), stored.setting.as_str()))
        else {
            return Err(
                match self.study.algorithms.iter().find(|algorithm| algorithm.name == *name) {
                    Some(algorithm) => self.missing_setting(algorithm, stored),
                    None => format!("the study lacks the algorithm `{name}`"),
                },
            );
        };
        let is_stored_run = |&place: &usize| {
            let group = Group::new(self.study, *phase, algorithm, setting, &setup.instances[place]);
            group.run(*replicate).id == id
        };
        if !self.instances.candidates(stored).iter().any(is_stored_run) {
            let fate =
                if self.instances.namesake(stored).is_some() { "has changed" } else { "is gone" };
            return Err(format!("the instance {instance} {fate}"));
        }
        if *replicate > setup.replicates {
            let key = if *phase == Phase::Confirm { "confirm.replicates" } else { "replicates" };
            return Err(format!(
                "it has replicate {replicate}, and `{key}` is now {}",
                setup.replicates
            ));
        }
        Ok(())
    }

    /// Names a parameter's value that the stored setting has and no setting of the study does.
    fn missing_setting(&self, algorithm: &Algorithm, stored: &Provenance) -> String {
        let earlier = Manifest::read(&self.folder.path)
            .ok()
            .and_then(|manifest| manifest.setting(&stored.setting));
        let is_gone = |(name, value): &(String, Value)| {
            algorithm.settings.iter().all(|own| own.parameters.get(name) != Some(value))
        };
        let gone = earlier.and_then(|setting| setting.parameters.into_iter().find(is_gone));
        if self.study.setup.samples.is_some() {
            let (name, label) = (&algorithm.name, &stored.label);
            return format!(
                "the sample of `{name}` lacks the setting {label}, as other axes or fewer `samples` draw other settings"
            );
        }
        let title = gone.map_or_else(
            || format!("{} {}", stored.setting, stored.label),
            |(name, value)| format!("with {name}={value}"),
        );
        format!("`{}` no longer has the setting {}", algorithm.name, title.trim_end())
    }
}
