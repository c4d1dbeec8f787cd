//! A study, read and checked in full before any work.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use archipel_core::kinds::{Source, Specification, Value};
use indexmap::IndexSet;

use crate::assembly::{Assembled, assemble};
use crate::failure::{ConfigurationError, Document, Failure};
use crate::files::{Files, InputFile, Purpose, read_text};
use crate::grid::{Expander, Expansion, Layered, Layers, Resolver};
use crate::initial::{InitialFile, InitialFiles};
use crate::limits::{MOST_FILE_BYTES, MOST_RUNS, MOST_SETTINGS, MOST_STUDY_BYTES};
use crate::merge::merge;
use crate::node::{Data, Node};
use crate::phase::Phase;
use crate::registry::Registry;
use crate::setting::Algorithm;
use crate::setup::{PhaseSetup, Setup, StudyInstance};
use crate::{schema, warnings};

/// A study in which every setting is known to work on every instance.
pub struct Study {
    /// What its algorithms share.
    pub setup: Setup,
    /// At least one, each with at least one setting.
    pub algorithms: Vec<Algorithm>,
    /// The kinds that it was read with.
    pub registry: Registry,
    /// The dotted name of every parameter that some run has.
    pub columns: Vec<String>,
    /// The name of everything that some optimizer reports to the logs.
    pub metrics: Vec<&'static str>,
    /// Its TOML as the user wrote it, if it was read from a file or a table.
    pub text: Option<String>,
    /// Each `--set` that was applied to that.
    pub sets: Vec<String>,
    pub(crate) initial_files: InitialFiles,
    warnings: Vec<String>,
    preset_parts: Vec<String>,
}

/// The texts of files of starting members that are on no disk, by the names that `initial` gives.
type Held = BTreeMap<String, String>;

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
        let text = Some(document.text.clone());
        let study = Self::from_tree(Node::parse(document)?, folder, &Held::new(), sets, registry)?;
        Ok(Self { text, ..study })
    }

    /// Reads a study from a table with the keys of a study's file. A failure's place is named by
    /// the dotted path to the key to blame, such as `study.stop.evaluations`.
    pub fn from_values(
        values: toml::Table,
        folder: &Path,
        held: &Held,
        sets: &[String],
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let values = toml::Value::Table(values);
        let root = Node::from_value(&values, "study")?;
        let study = Self::from_tree(root, folder, held, sets, registry)?;
        Ok(Self { text: toml::to_string(&values).ok(), ..study })
    }

    fn from_tree(
        root: Node,
        folder: &Path,
        held: &Held,
        sets: &[String],
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let (layers, files) = (Layers::new(root, sets)?, Files { folder, given: None });
        let mut setup = Setup::read(&layers.root, files, registry)?;
        setup.drop_repeats();
        Ok(Self { sets: sets.to_vec(), ..Self::new(setup, registry).expand(&layers, held)? })
    }

    /// A study of these dotted keys, in which `sources` stand for the files of
    /// `problem.instances`. An instance that repeats another is kept.
    pub fn from_keys<'k>(
        keys: impl IntoIterator<Item = (&'k str, Value)>,
        sources: Vec<Source>,
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let mut root = tree(&BTreeMap::<String, Value>::new())?;
        for (name, value) in keys {
            root = merge(root, name.rsplit('.').fold(tree(&value)?, |node, key| node.under(key)));
        }
        let purpose = Purpose::Instances { phase: Phase::Search, table: 0 };
        let given: Vec<_> =
            sources.into_iter().map(|source| InputFile { purpose, source }).collect();
        let files = Files { folder: Path::new(""), given: Some(&given) };
        let layers = Layers::new(root, &[])?;
        let setup = Setup::read(&layers.root, files, registry)?;
        Self::new(setup, registry).expand(&layers, &Held::new())
    }

    /// A study again, from what its results folder keeps: [`Setup::resolved`], the algorithms and
    /// the copies of [`Setup::files`]. An external program would start in `folder`.
    pub fn restore(
        resolved: &BTreeMap<String, Value>,
        algorithms: Vec<Algorithm>,
        copies: &[InputFile],
        folder: &Path,
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let mut study = Self::restore_instances(resolved, algorithms, copies, folder, registry)?;
        for file in copies.iter().filter(|file| file.purpose == Purpose::Initial) {
            study.add_initial_file(file.source.clone()).map_err(Failure::input)?;
        }
        (study.columns, study.metrics) = study.check(|_, _, _, error| Failure::input(error))?;
        Ok(study)
    }

    /// Like [`restore`](Self::restore), for a study that only scores: its settings may not run.
    pub fn restore_instances(
        resolved: &BTreeMap<String, Value>,
        algorithms: Vec<Algorithm>,
        copies: &[InputFile],
        folder: &Path,
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let files = Files { folder, given: Some(copies) };
        let mut setup = Setup::read(&tree(resolved)?, files, registry)?;
        setup.drop_repeats();
        if algorithms.is_empty() || algorithms.iter().any(|own| own.settings.is_empty()) {
            return Err(Failure::input("an algorithm has no settings"));
        }
        Ok(Self { algorithms, ..Self::new(setup, registry) })
    }

    /// A study that has no algorithms yet.
    fn new(setup: Setup, registry: &Registry) -> Self {
        Self {
            setup,
            algorithms: Vec::new(),
            registry: registry.clone(),
            columns: Vec::new(),
            metrics: Vec::new(),
            text: None,
            sets: Vec::new(),
            initial_files: InitialFiles::new(),
            warnings: Vec::new(),
            preset_parts: Vec::new(),
        }
    }

    /// Adds the algorithms of the layers, and checks them.
    fn expand(mut self, layers: &Layers, held: &Held) -> Result<Self, Failure> {
        let classes = self.setup.classes().into_iter();
        let by_class = classes.map(|first| layers.algorithms(self.registry.presets, first));
        let by_class: Vec<_> = by_class.collect::<Result<_, _>>()?;
        self.preset_parts = self.parts_of_presets(&by_class);
        let tables = by_class.iter().flatten().flat_map(|algorithm| &algorithm.tables);
        for paths in tables.filter_map(|table| table.get("initial")) {
            self.read_initial_files(paths, held)?;
        }

        let expander = Expander {
            resolvers: Resolver::for_classes(&self.setup.classes(), &self.registry)?,
            initial_files: &self.initial_files,
            setup: &self.setup,
        };
        let (mut expansions, mut settings) = (Vec::new(), 0);
        for (index, Layered { name, .. }) in by_class[0].iter().enumerate() {
            let tables: Vec<&[Node]> = by_class.iter().map(|own| &own[index].tables[..]).collect();
            let expansion = Expansion::new(name, &tables, &expander)?;
            settings += expansion.count();
            check_size(&self.setup, settings)
                .map_err(|message| layers.root.nearest("replicates").refuse(message))?;
            expansions.push(expansion);
        }
        let effects = expansions.iter().flat_map(Expansion::effects).collect();
        self.algorithms =
            expansions.iter_mut().map(Expansion::take_algorithm).collect::<Result<_, _>>()?;

        (self.columns, self.metrics) = self.check(|algorithm, setting, class, error| {
            expansions[algorithm].refuse(setting, class, &error)
        })?;
        self.warnings = warnings::idle_keys(&self, layers, &by_class[0], effects);
        self.warnings.extend(self.setup.warnings.iter().cloned());
        self.warnings.extend(warnings::unused_members(&self));
        Ok(self)
    }

    fn parts_of_presets(&self, by_class: &[Vec<Layered>]) -> Vec<String> {
        let mut parts = IndexSet::new();
        for (StudyInstance { genome, .. }, all) in self.setup.classes().into_iter().zip(by_class) {
            let tables = all.iter().flat_map(|algorithm| &algorithm.tables);
            for name in tables.filter_map(|table| table.get("preset")?.text()) {
                let preset = self.registry.presets.iter().find(|preset| preset.name == name);
                parts.extend(preset.and_then(|preset| preset.part(genome)).map(|keys| {
                    format!("# The preset `{name}`, on a genome of the sort `{genome}`\n{keys}")
                }));
            }
        }
        parts.into_iter().collect()
    }

    /// Reads each file that an algorithm's `initial` names, which may be an axis.
    fn read_initial_files(&mut self, paths: &Node, held: &Held) -> Result<(), Failure> {
        if let Data::List(options) = &paths.data {
            return options.iter().try_for_each(|option| self.read_initial_files(option, held));
        }
        let name = paths.checked("", Specification::of(&schema::INITIAL))?.to_string();
        if name == "none" || self.initial_files.contains_key(&name) {
            return Ok(());
        }
        let source = match held.get(&name) {
            Some(text) => Source::new(&name, &name, text),
            None => {
                let path = self.setup.folder.join(&name);
                let text =
                    read_text(&path, MOST_FILE_BYTES).map_err(|cause| paths.refuse(cause))?;
                Source::new(name, path.display().to_string(), text)
            }
        };
        self.add_initial_file(source).map_err(|cause| paths.refuse(cause))
    }

    fn add_initial_file(&mut self, source: Source) -> Result<(), String> {
        let file = InitialFile::read(&source, &Vec::from_iter(self.setup.instances()))?;
        self.initial_files.insert(source.name.clone(), file);
        self.setup.files.push(InputFile { purpose: Purpose::Initial, source });
        Ok(())
    }

    /// Tries every setting on every instance, and returns the names of their parameters and metrics.
    /// `refuse` is told the indices of the algorithm, the setting and the class that failed.
    fn check(
        &self,
        refuse: impl Fn(usize, usize, usize, ConfigurationError) -> Failure,
    ) -> Result<(Vec<String>, Vec<&'static str>), Failure> {
        let (mut columns, mut metrics) = (IndexSet::new(), IndexSet::new());
        let (setup, mut seen) = (&self.setup, HashSet::new());
        let instances = Vec::from_iter(setup.instances().filter(|own| seen.insert(own.identity())));
        for (algorithm_index, algorithm) in self.algorithms.iter().enumerate() {
            for (setting_index, setting) in algorithm.settings.iter().enumerate() {
                columns.extend(setting.parameters.keys().cloned());
                for instance in &instances {
                    let refuse = |mut error: ConfigurationError| {
                        let title = setting.title(&algorithm.name);
                        let on = (instances.len() > 1).then(|| format!(" on {}", instance.name));
                        error.message += &format!(" (in `{title}`{})", on.unwrap_or_default());
                        refuse(algorithm_index, setting_index, instance.class, error)
                    };
                    let assembled = assemble(self, setting, instance, instance.stop, setup.log);
                    let Assembled { model, derived } = assembled.map_err(refuse)?;
                    metrics.extend(model.metrics());
                    columns.extend(derived.into_keys());
                }
            }
        }
        let mut columns = Vec::from_iter(columns);
        columns.sort_by_key(|name| schema::rank(name));
        Ok((columns, metrics.into_iter().collect()))
    }

    /// What each preset that goes by the genome stands for on its instances, as TOML.
    pub fn preset_parts(&self) -> &[String] {
        &self.preset_parts
    }

    /// What is odd about the study, though it can run.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why its results do not repeat from their seeds, if they don't.
    pub fn unrepeatable(&self) -> Option<&'static str> {
        let mut settings = self.algorithms.iter().flat_map(|algorithm| &algorithm.settings);
        if settings.any(|setting| setting.is_asynchronous()) {
            return Some("`async` migration");
        }
        self.setup.search.instances[0].stop.seconds.map(|_| "`stop.seconds`")
    }

    /// How many runs it has in both phases, if no race drops a setting.
    pub fn runs(&self) -> u64 {
        let settings = self.algorithms.iter().map(|algorithm| algorithm.settings.len()).sum();
        let confirming = self.setup.confirm.as_ref().map(|own| runs(own, self.algorithms.len()));
        (runs(&self.setup.search, settings) + confirming.unwrap_or(0)) as u64
    }
}

fn tree(values: &impl serde::Serialize) -> Result<Node, Failure> {
    Node::from_value(&toml::Value::try_from(values).map_err(Failure::input)?, "study")
}

fn runs(phase: &PhaseSetup, settings: usize) -> u128 {
    u128::from(phase.replicates) * phase.instances.len() as u128 * settings as u128
}

fn check_size(setup: &Setup, settings: usize) -> Result<(), String> {
    if settings > MOST_SETTINGS {
        return Err(format!("the study is past the limit of {MOST_SETTINGS} settings"));
    }
    let confirming = setup.confirm.as_ref().map_or(0, |own| runs(own, 1));
    let runs = runs(&setup.search, settings).max(confirming);
    if runs > MOST_RUNS as u128 {
        return Err(format!("{runs} runs are past the limit of {MOST_RUNS} runs"));
    }
    Ok(())
}
