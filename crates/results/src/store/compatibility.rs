//! Whether a study may go on in a folder: it must include every run that is stored there.

use std::collections::{BTreeMap, HashMap};

use archipel_core::kinds::Value;
use archipel_study::Group;
use archipel_study::identity::RunId;
use archipel_study::{Algorithm, Setting, StudyInstance, binds_results};
use archipel_study::{Failure, Phase, Study};

use super::{ENGINE, Folder, Header, Manifest, Provenance, Store, listed_runs};

/// The keys of a resolved study that all its runs depend on, by their dotted names.
pub fn terms(resolved: &BTreeMap<String, Value>) -> BTreeMap<String, String> {
    let mut terms = BTreeMap::new();
    for (name, value) in resolved {
        match (name.as_str(), value) {
            ("seed", _) => drop(terms.insert(name.clone(), value.quoted())),
            ("problem" | "stop" | "log", Value::Table(keys)) => {
                let kind = keys.get("kind").and_then(Value::as_text).unwrap_or_default();
                let binding = keys.iter().filter(|(key, _)| binds_results(kind, key));
                terms.extend(binding.map(|(key, value)| (format!("{name}.{key}"), value.quoted())));
            }
            _ => {}
        }
    }
    terms
}

impl Store {
    /// The folder's finished runs, unless the study would drop or contradict one. Writes nothing.
    pub fn admit(folder: &Folder, study: &Study) -> Result<Self, Failure> {
        let manifest = Manifest::find(&folder.path)?.ok();
        if manifest.is_none() {
            folder.expect_no_stranger()?;
        }
        let census = Census::of(study, folder);
        let store = Self::scan(folder, |header, record| {
            census.check(header, record.id, &record.provenance)
        })?;
        if let Some(manifest) = manifest {
            let header = Header { engine: manifest.engine, fingerprint: terms(&manifest.study) };
            // The CSV files are about to be replaced, and may hold runs whose journal is gone.
            for (id, provenance) in listed_runs(&folder.path).map_while(Result::ok) {
                if header.engine != ENGINE || !store.has(id) {
                    census.check(&header, id, &provenance)?;
                }
            }
        }
        Ok(store)
    }
}

/// Looks up the run of a study that a stored one would be.
struct Census<'a> {
    study: &'a Study,
    folder: &'a Folder,
    terms: BTreeMap<String, String>,
    settings: HashMap<(&'a str, &'a str), (&'a Algorithm, &'a Setting)>,
    instances: HashMap<(Phase, u64), &'a StudyInstance>,
}

impl<'a> Census<'a> {
    fn of(study: &'a Study, folder: &'a Folder) -> Self {
        let (mut settings, mut instances) = (HashMap::new(), HashMap::new());
        for algorithm in &study.algorithms {
            settings.extend(
                algorithm
                    .settings
                    .iter()
                    .map(|setting| ((&*algorithm.name, &*setting.id), (algorithm, setting))),
            );
        }
        for (phase, round) in study.setup.phases() {
            instances.extend(
                round.instances.iter().map(|instance| ((phase, instance.content), instance)),
            );
        }
        Self { study, folder, terms: terms(&study.setup.resolved), settings, instances }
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
        let difference = self.changed_term(header, "log.").or_else(|| {
            let absence = self.find(id, stored).err()?;
            Some(self.changed_term(header, "").unwrap_or(absence))
        });
        difference.map_or(Ok(()), |difference| {
            Err(Failure::input(format!(
                "{path} holds results that this study would drop or contradict: {difference}. \
                 Restore the study, or choose another folder with -o"
            )))
        })
    }

    fn changed_term(&self, header: &Header, prefix: &str) -> Option<String> {
        // A key of `[log]` that an earlier release did not have is no difference.
        let newer = self.terms.keys().filter(|name| !name.starts_with("log."));
        let mut names =
            header.fingerprint.keys().chain(newer).filter(|name| name.starts_with(prefix));
        let kind = header
            .fingerprint
            .get_key_value("problem.kind")
            .filter(|_| prefix.is_empty())
            .map(|(name, _)| name);
        let differs = |name: &&String| header.fingerprint.get(*name) != self.terms.get(*name);
        let name = kind.filter(differs).or_else(|| names.find(differs))?;
        let [there, here] = [&header.fingerprint, &self.terms]
            .map(|terms| terms.get(name).map_or("not set", String::as_str));
        Some(format!("`{name}` is {there} there and {here} here"))
    }

    /// Fails, with the reason, unless the study has this very run.
    fn find(&self, id: RunId, stored: &Provenance) -> Result<(), String> {
        let Provenance { phase, algorithm: name, instance, replicate, .. } = stored;
        let round = self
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
        let namesake = || round.instances.iter().find(|own| own.name == *instance);
        let found = stored
            .content
            .map_or_else(namesake, |content| self.instances.get(&(*phase, content)).copied());
        let changed = || {
            format!(
                "the instance {instance} {}",
                if namesake().is_some() { "has changed" } else { "is gone" }
            )
        };
        let group = Group::new(self.study, *phase, algorithm, setting, found.ok_or_else(changed)?);
        if *replicate > round.replicates {
            let key = if *phase == Phase::Confirm { "confirm.replicates" } else { "replicates" };
            return Err(format!(
                "it has replicate {replicate}, and `{key}` is now {}",
                round.replicates
            ));
        }
        if group.run(*replicate).id == id { Ok(()) } else { Err(changed()) }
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
        let title = gone.map_or_else(
            || format!("{} {}", stored.setting, stored.label),
            |(name, value)| format!("with {name}={value}"),
        );
        format!("`{}` no longer has the setting {}", algorithm.name, title.trim_end())
    }
}
