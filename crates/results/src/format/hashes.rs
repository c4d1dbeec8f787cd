//! What journals record of a study, so that a changed study is noticed.

use std::collections::BTreeMap;

use archipel_core::kinds::Value;
use archipel_study::{StudyInstance, binds_results, identity};

/// A hash that tells an instance from the others of a suite, which may have the same content.
pub(crate) fn suite_hash(instance: &StudyInstance) -> u64 {
    let StudyInstance { content, fitness, stop, .. } = instance;
    let target = stop.target.map(|target| target.to_bits().to_string()).unwrap_or_default();
    identity::hash([content.to_string(), fitness.to_string(), target])
}

/// The keys of a resolved study that all its runs depend on, by their dotted names.
pub(crate) fn fingerprint(resolved: &BTreeMap<String, Value>) -> BTreeMap<String, String> {
    let mut fingerprint = BTreeMap::new();
    for (name, value) in resolved {
        match (name.as_str(), value) {
            ("seed", _) => drop(fingerprint.insert(name.clone(), value.quoted())),
            ("problem" | "stop" | "log", Value::Table(keys)) => {
                let kind = keys.get("kind").and_then(Value::as_text).unwrap_or_default();
                let binding = keys.iter().filter(|(key, _)| binds_results(kind, key));
                fingerprint
                    .extend(binding.map(|(key, value)| (format!("{name}.{key}"), value.quoted())));
            }
            _ => {}
        }
    }
    fingerprint
}
