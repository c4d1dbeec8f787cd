//! What a study holds in vain, which is usually a slip.

use indexmap::{IndexMap, IndexSet};

use crate::grid::{Layered, Layers};
use crate::registry::Registry;
use crate::schema::{OPTIMIZER_KEYS, algorithm_keys};
use crate::setting::{Algorithm, Setting};
use crate::study::Study;

/// Warns of what has an effect on no algorithm. Each of `effects` is a warning about an axis,
/// `zip` or `exclude`, and whether that has an effect on one algorithm.
pub(crate) fn idle_keys(
    study: &Study,
    layers: &Layers,
    layered: &[Layered],
    mut effects: Vec<(String, bool)>,
) -> Vec<String> {
    for (algorithm, Layered { name, takes_defaults, .. }) in study.algorithms.iter().zip(layered) {
        let islands = algorithm.settings.iter().map(Setting::islands).max().unwrap_or(0);
        let defaults = layers.root.get("defaults");
        let first = defaults.map(|table| ("[defaults]".to_owned(), table));
        let taken = first.clone().filter(|_| *takes_defaults).into_iter().chain(layers.later(name));
        for (owner, _) in taken.filter(|(_, own)| own.get("migration").is_some()) {
            let warning = format!("{owner} has `migration`, but one island; set `islands`");
            effects.push((warning, islands > 1));
        }
        let own = layers.root.get("algorithm").and_then(|all| all.get(name)?.get("island"));
        let tables = own.map_or(0, |all| all.items().len());
        let warning = format!(
            "`{name}` has {tables} `island` tables, but `islands` is at most {islands}, so the last goes unused"
        );
        effects.push((warning, tables as u64 <= islands));

        let unused = unused_keys(algorithm, &study.registry);
        for (owner, table) in first.into_iter().chain(layers.later(name)) {
            for key in OPTIMIZER_KEYS.iter().filter(|key| table.get(key).is_some()) {
                let warning = format!("{owner} has `{key}`, for which the optimizer has no use");
                effects.push((warning, !unused.contains(key)));
            }
        }
        let written =
            algorithm_keys().filter(|key| defaults.is_some_and(|all| all.get(key).is_some()));
        for key in
            written.filter(|key| !unused.contains(key) && !["preset", "initial"].contains(key))
        {
            let cause = "which a preset with `island` tables takes only from the algorithm's table";
            effects.push((format!("[defaults] has `{key}`, {cause}"), *takes_defaults));
        }
    }
    let mut anywhere: IndexMap<String, bool> = IndexMap::new();
    for (warning, matters) in effects {
        *anywhere.entry(warning).or_default() |= matters;
    }
    anywhere.into_iter().filter(|(_, matters)| !matters).map(|(warning, _)| warning).collect()
}

/// The keys that none of an algorithm's optimizers takes.
fn unused_keys(algorithm: &Algorithm, registry: &Registry) -> Vec<&'static str> {
    let configurations = algorithm.settings.iter().flat_map(|setting| setting.configurations());
    let islands = configurations.flat_map(|own| &own.island_kinds);
    let mut unused = OPTIMIZER_KEYS.to_vec();
    islands.for_each(|island| unused.retain(|key| !island.takes(key, registry)));
    unused
}

/// Warns of a file of starting members that has none for an instance, or some that are not used.
pub(crate) fn unused_members(study: &Study) -> IndexSet<String> {
    let Study { setup, algorithms, registry, .. } = study;
    let mut warnings = IndexSet::new();
    for (path, file) in &study.initial_files {
        warnings.extend(file.warnings.iter().cloned());
        let settings = algorithms.iter().flat_map(|algorithm| &algorithm.settings);
        let mut pairs =
            settings.flat_map(|setting| setup.instances().map(move |own| (setting, own)));
        warnings.extend(pairs.find_map(|(setting, instance)| {
            let (_, configuration) = setting.for_class(instance.class)?;
            configuration.initial.as_ref().filter(|own| *own == path)?;
            let genes = instance.problem.describe().shape.length();
            let room: usize = configuration.sized_islands(genes, registry).map(|own| own.1).sum();
            let count = file.count(instance);
            (count > room).then(|| {
                format!("{path} has {count} members, and a population of {room} takes only the first {room}")
            })
        }));
    }
    warnings
}
