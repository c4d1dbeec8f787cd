//! A study file, read and checked in full before any work.

mod algorithm;
mod axes;
mod files;
mod layers;
mod node;
pub mod schema;
mod setting;
mod setup;

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use algorithm::Expansion;
pub use algorithm::{Algorithm, Parameters, Setting};
pub use files::{instance_names, read_all, read_text};
use layers::Layers;
pub use node::{Node, names};
pub use setting::OVERRIDES;
use setting::Resolver;
pub use setup::{FindSources, PhaseSetup, Setup, StudyInstance, binds_results};

use crate::assembly::{ConfigurationError, assemble};
use crate::limits::{MOST_RUNS, MOST_SETTINGS, MOST_STUDY_BYTES};
use crate::{Document, Failure, Registry};

/// A study in which every setting is known to work on every instance.
pub struct Study {
    pub setup: Setup,
    pub algorithms: Vec<Algorithm>,
    pub registry: Registry,
    /// The dotted name of every parameter that some run has.
    pub columns: Vec<String>,
    warnings: Vec<String>,
}

impl Study {
    /// Reads a study's file, with each `--set` applied in turn.
    pub fn open(path: &Path, sets: &[String], registry: &Registry) -> Result<Self, Failure> {
        let document =
            Document { name: path.display().to_string(), text: read_text(path, MOST_STUDY_BYTES)? };
        Self::from_text(document, path.parent().unwrap_or(Path::new("")), sets, registry)
    }

    /// Reads a study whose paths start from `folder`.
    pub fn from_text(
        document: Document,
        folder: &Path,
        sets: &[String],
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let mut study = Self::read(document, folder, sets, registry, &|patterns, _| {
            files::find_sources(patterns, folder)
        })?;
        study.warnings.extend(study.setup.drop_repeats());
        Ok(study)
    }

    pub fn read(
        document: Document,
        folder: &Path,
        sets: &[String],
        registry: &Registry,
        find: FindSources<'_>,
    ) -> Result<Self, Failure> {
        let layers = Layers::new(Node::parse(document)?, sets)?;
        let setup = Setup::read(&layers.root, folder, registry, find)?;
        let resolver = resolver(&setup, registry)?;
        let tables = layers.algorithms(registry.presets(), setup.kind)?;
        let (mut expansions, mut settings) = (Vec::new(), 0);
        for (name, tables) in &tables {
            let expansion = Expansion::new(name, tables, &resolver)?;
            settings += expansion.algorithm.settings.len();
            check_size(&setup, settings)
                .map_err(|message| layers.root.nearest("replicates").refuse(message))?;
            expansions.push(expansion);
        }
        let algorithms = expansions.iter().map(|expansion| expansion.algorithm.clone()).collect();
        let study =
            Self::checked(setup, algorithms, registry.clone(), |algorithm, setting, error| {
                expansions[algorithm].refuse(setting, &error.key, &error.message)
            })?;
        Ok(Self { warnings: idle_keys(&layers.root, &expansions), ..study })
    }

    /// Tries every setting on every instance. `refuse` is told which algorithm and setting failed.
    pub fn checked(
        setup: Setup,
        algorithms: Vec<Algorithm>,
        registry: Registry,
        refuse: impl Fn(usize, usize, ConfigurationError) -> Failure,
    ) -> Result<Self, Failure> {
        let mut columns = IndexSet::new();
        let mut seen = std::collections::HashSet::new();
        let instances: Vec<&StudyInstance> = setup
            .phases()
            .flat_map(|(_, round)| &round.instances)
            .filter(|instance| seen.insert(instance.content))
            .collect();
        for (algorithm_index, algorithm) in algorithms.iter().enumerate() {
            for (setting_index, setting) in algorithm.settings.iter().enumerate() {
                for instance in &instances {
                    let assembled = assemble(
                        &setting.parameters,
                        instance,
                        instance.stop,
                        setup.log,
                        &registry,
                    )
                    .map_err(|error| {
                        let on = if instances.len() > 1 {
                            format!(" on {}", instance.name)
                        } else {
                            String::new()
                        };
                        let title = format!("{} {}", algorithm.name, setting.label);
                        let message = format!("{} (in `{}`{on})", error.message, title.trim_end());
                        refuse(
                            algorithm_index,
                            setting_index,
                            ConfigurationError { message, ..error },
                        )
                    })?;
                    columns
                        .extend(setting.parameters.keys().chain(assembled.derived.keys()).cloned());
                }
            }
        }
        let mut columns: Vec<String> = columns.into_iter().collect();
        columns.sort_by_key(|name| schema::rank(name));
        Ok(Self { setup, algorithms, registry, columns, warnings: Vec::new() })
    }

    /// What is odd about the study, though it can run.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why its results do not repeat from their seeds, if they don't.
    pub fn unrepeatable(&self) -> Option<&'static str> {
        if self
            .algorithms
            .iter()
            .flat_map(|algorithm| &algorithm.settings)
            .any(Setting::is_asynchronous)
        {
            return Some("`async` migration");
        }
        self.setup.search.instances[0].stop.seconds.map(|_| "`stop.seconds`")
    }

    /// How many runs it has, in both phases.
    pub fn runs(&self) -> u64 {
        let settings: usize =
            self.algorithms.iter().map(|algorithm| algorithm.settings.len()).sum();
        let of = |round: &PhaseSetup, settings: usize| {
            round.replicates * (round.instances.len() * settings) as u64
        };
        of(&self.setup.search, settings)
            + self.setup.confirm.as_ref().map_or(0, |round| of(round, self.algorithms.len()))
    }
}

impl Setting {
    pub fn islands(&self) -> u64 {
        self.parameters.get("islands").and_then(|count| count.as_integer()).unwrap_or(1) as u64
    }

    pub fn is_asynchronous(&self) -> bool {
        self.parameters.get("migration.mode").and_then(|mode| mode.as_text()) == Some("async")
    }
}

/// Warns of what was written in vain, which is usually a slip.
fn idle_keys(root: &Node, expansions: &[Expansion<'_>]) -> Vec<String> {
    let mut effects = IndexMap::new();
    for Expansion { algorithm: Algorithm { name, settings, .. }, effects: own, .. } in expansions {
        own.iter()
            .for_each(|(warning, matters)| *effects.entry(warning.clone()).or_default() |= matters);
        if root.get("algorithm").and_then(|all| all.get(name)?.get("migration")).is_some() {
            effects.insert(
                format!("`{name}` has `migration`, but one island; set `islands`"),
                settings.iter().any(|setting| setting.islands() > 1),
            );
        }
    }
    effects.into_iter().filter(|(_, matters)| !matters).map(|(warning, _)| warning).collect()
}

fn resolver<'a>(setup: &Setup, registry: &'a Registry) -> Result<Resolver<'a>, Failure> {
    let problem = &setup.search.instances[0].problem;
    let mut shapes = vec![problem.describe().shape];
    for encoding in problem.encodings().iter().skip(1) {
        shapes.push(problem.encoded(encoding, false).map_err(Failure::input)?.describe().shape);
    }
    Ok(Resolver { registry, encodings: problem.encodings(), shapes })
}

fn check_size(setup: &Setup, settings: usize) -> Result<(), String> {
    if settings > MOST_SETTINGS {
        return Err(format!("the study is past the limit of {MOST_SETTINGS} settings"));
    }
    let runs = |round: &PhaseSetup, settings: usize| {
        u128::from(round.replicates) * round.instances.len() as u128 * settings as u128
    };
    let runs =
        runs(&setup.search, settings).max(setup.confirm.as_ref().map_or(0, |round| runs(round, 1)));
    if runs > MOST_RUNS as u128 {
        return Err(format!("{runs} runs are past the limit of {MOST_RUNS} runs"));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
