//! Which settings `--where` keeps.

use archipel_core::kinds::{Value, suggestion};
use archipel_study::{Algorithm, Failure, Setting};
use indexmap::{IndexMap, IndexSet};

use super::{Sources, rival};
use crate::judge::value_of;

/// For each key, the values that will do.
pub(crate) struct Filter<'a>(IndexMap<&'a str, Vec<&'a str>>);

impl<'a> Filter<'a> {
    /// Fails if some key or value is in none of the algorithms, as a typing error would be.
    pub fn new(pairs: &'a [(String, String)], sources: &Sources) -> Result<Self, Failure> {
        let rivals = sources.rivals.iter().flat_map(|own| own.runs.algorithms.keys());
        let rivals = Vec::from_iter(rivals.map(|name| rival::algorithm(name)));
        let algorithms = sources.folders.iter().flat_map(|own| &own.runs.manifest.algorithms);
        let algorithms = Vec::from_iter(algorithms.chain(&rivals));
        let mut keys = IndexMap::<_, Vec<_>>::new();
        for (key, wanted) in pairs {
            let values = || {
                algorithms.iter().flat_map(|own| {
                    own.settings.iter().filter_map(|setting| value(own, setting, key))
                })
            };
            if !values().any(|own| matches(&own, wanted)) {
                let known = IndexSet::<String>::from_iter(values().map(|own| own.to_string()));
                let cause = if known.is_empty() {
                    let axes = algorithms.iter().flat_map(|own| &own.axes).map(String::as_str);
                    let axes = IndexSet::<&str>::from_iter(axes.chain(["algorithm"]));
                    format!("the key `{key}`; {}", suggestion(key, &Vec::from_iter(axes)))
                } else {
                    format!("{key}={wanted}; {}", suggestion(wanted, &Vec::from_iter(known)))
                };
                return Err(Failure::input(format!("no setting has {cause}")));
            }
            keys.entry(key.as_str()).or_default().push(wanted.as_str());
        }
        Ok(Self(keys))
    }

    /// Drops the runs of all other settings.
    pub fn apply(&self, sources: &mut Sources) {
        for folder in sources.folders.iter_mut().map(|own| &mut own.runs) {
            let kept = Vec::from_iter(folder.manifest.algorithms.iter().map(|own| self.kept(own)));
            folder.runs.retain(|run| kept[run.slot.algorithm].contains(&run.slot.setting));
        }
        for own in &mut sources.rivals {
            own.runs.algorithms.retain(|name, _| !self.kept(&rival::algorithm(name)).is_empty());
        }
    }

    /// A sentence for the verdict, if there is a filter.
    pub fn in_words(&self) -> Option<String> {
        let each = self.0.iter().map(|(key, values)| format!("{key} = {}", values.join(" or ")));
        let all = Vec::from_iter(each).join(" and ");
        (!all.is_empty()).then(|| format!("Only settings with {all} take part."))
    }

    /// The places of the settings that stay. An algorithm to which a key does not apply keeps all,
    /// so that a baseline without islands outlasts a question about the topology.
    pub fn kept(&self, algorithm: &Algorithm) -> IndexSet<usize> {
        let mut kept = IndexSet::from_iter(0..algorithm.settings.len());
        for (key, wanted) in &self.0 {
            let values =
                Vec::from_iter(algorithm.settings.iter().map(|own| value(algorithm, own, key)));
            if values.iter().any(Option::is_some) {
                let fits = |own: &Value| wanted.iter().any(|wanted| matches(own, wanted));
                kept.retain(|&place| values[place].as_ref().is_some_and(fits));
            }
        }
        kept
    }
}

fn value(algorithm: &Algorithm, setting: &Setting, key: &str) -> Option<Value> {
    if key == "algorithm" { Some(algorithm.name.as_str().into()) } else { value_of(setting, key) }
}

/// A number may be written in any way, and a text with or without quotes.
fn matches(value: &Value, wanted: &str) -> bool {
    let is_same_number = value.as_real().is_some_and(|own| wanted.parse() == Ok(own));
    is_same_number || value.to_string() == wanted || value.quoted() == wanted
}
