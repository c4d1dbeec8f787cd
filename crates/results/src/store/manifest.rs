//! `manifest.toml`: the versions, the resolved study, and the folder's own copy of the instances.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Not;
use std::path::{Path, PathBuf};

use archipel_core::Goal;
use archipel_core::kinds::{Source, Value};
use archipel_problems::external::EXTERNAL_NAME;
use archipel_study::limits::MOST_FILE_BYTES;
use archipel_study::{Algorithm, InputFile, Purpose, Setting, read_text};
use archipel_study::{Failure, Phase, Study, identity};
use serde::{Deserialize, Serialize};

use super::folder::{self, COPIES, Folder};
use super::index::InstanceKeys;
use crate::Slot;
use crate::format::{ENGINE, FORMAT};
use crate::reading::coco::counted_optimum;
use crate::reading::objectives::ObjectivesEntry;

pub(super) const FILE: &str = "manifest.toml";
const PROGRAM: &str = "archipel";

/// All that a results folder says about the study that filled it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The engine version of its runs.
    pub engine: u32,
    /// The name and version of what wrote it.
    pub program: String,
    /// False under `stop.seconds` or `async`.
    repeatable: bool,
    /// Whether a higher fitness is better.
    pub maximise: bool,
    /// Whether the problem has several objectives, so that each run ends on a front.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_fronts: bool,
    /// Whether some instance is noisy.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_noise: bool,
    /// How many runs the finished study has.
    pub runs: u64,
    /// The study's folder, as a path from this one. Format 1 has an absolute path.
    pub(super) program_folder: Option<String>,
    /// The study as its user wrote it. It is for people, and decides nothing.
    pub text: Option<String>,
    /// Each `--set`, which is for people too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sets: Vec<String>,
    /// The study without its algorithms, with the defaults spelled out.
    pub study: BTreeMap<String, Value>,
    /// The instances of the search, then those of `[confirm]`.
    pub instances: Vec<InstanceEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files: Vec<FileEntry>,
    /// The algorithms with all their settings.
    pub algorithms: Vec<Algorithm>,
}

/// An instance of one phase.
#[derive(Debug, Serialize, Deserialize)]
pub struct InstanceEntry {
    /// The phase that runs it.
    pub phase: Phase,
    /// What the `instance` column shows.
    pub name: String,
    /// A hash of its content.
    pub(crate) hash: String,
    /// In format 1, the same with its other keys and its target.
    pub(crate) suite_hash: Option<String>,
    /// In the default encoding.
    pub genes: usize,
    /// The fitness that counts as solved.
    pub target: Option<f64>,
    /// The cost of its optimum, if COCO's targets are counted above it.
    pub counted_optimum: Option<f64>,
    /// In a suite, the index of the `instance` table that gives it.
    pub table: Option<usize>,
    /// Its objectives, if it has several. [`Manifest::objectives`] serves format 1 too.
    pub(crate) objectives: Option<ObjectivesEntry>,
    /// The point that a reader has measured its hypervolumes from, if it has settled on one.
    #[serde(skip)]
    pub measured_from: Vec<f64>,
    /// What its runs are found by. Format 1 has none.
    pub(crate) keys: Option<InstanceKeys>,
}

impl InstanceEntry {
    /// The hash of its content.
    pub fn content(&self) -> Option<u64> {
        u64::from_str_radix(&self.hash, 16).ok()
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct FileEntry {
    /// The phase whose instances it holds. A file of starting members has none.
    phase: Option<Phase>,
    /// The index of the `instance` table that names it, unless that is the first.
    table: Option<usize>,
    name: String,
    /// Its name among the copies.
    copy: String,
}

fn copy_name(source: &Source) -> String {
    let plain = source
        .name
        .chars()
        .take(40)
        .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    format!("{}-{:016x}.txt", plain.collect::<String>(), identity::hash([&source.text]))
}

fn instance_entries(study: &Study) -> Vec<InstanceEntry> {
    let mut entries = Vec::new();
    for (phase, round) in study.setup.phases() {
        entries.extend(round.instances.iter().map(|instance| {
            InstanceEntry {
                phase,
                name: instance.name.clone(),
                hash: format!("{:016x}", instance.content),
                suite_hash: None,
                genes: instance.problem.describe().shape.length(),
                target: instance.stop.target,
                counted_optimum: counted_optimum(instance),
                table: instance.table,
                objectives: (instance.problem.describe().objectives)
                    .map(|all| ObjectivesEntry::of(&all, &instance.objective_names)),
                measured_from: Vec::new(),
                keys: Some(InstanceKeys::of(study, phase, instance)),
            }
        }));
    }
    entries
}

impl Manifest {
    /// The manifest that a study's folder gets.
    pub fn of(study: &Study) -> Self {
        let setup = &study.setup;
        let files = setup.files.iter().map(|InputFile { purpose, source }| {
            let (phase, table) = match *purpose {
                Purpose::Instances { phase, table } => (Some(phase), (table > 0).then_some(table)),
                Purpose::Initial => (None, None),
            };
            FileEntry { phase, table, name: source.name.clone(), copy: copy_name(source) }
        });
        let descriptions = || setup.instances().map(|instance| instance.problem.describe());
        let manifest = Self {
            format: FORMAT,
            engine: ENGINE,
            program: format!("{PROGRAM} {}", env!("CARGO_PKG_VERSION")),
            repeatable: study.unrepeatable().is_none(),
            maximise: setup.goal == Goal::Maximize,
            has_fronts: descriptions().any(|own| own.objectives.is_some()),
            has_noise: descriptions().any(|own| own.reevaluate.is_some()),
            runs: 0,
            program_folder: None,
            text: study.text.clone(),
            sets: study.sets.clone(),
            study: setup.resolved.clone(),
            instances: instance_entries(study),
            files: files.collect(),
            algorithms: study.algorithms.clone(),
        };
        Self { runs: crate::Schedule::of(&manifest).runs(), ..manifest }
    }

    /// Writes it and the copies of its study's files, where they are not there already.
    pub(super) fn write(&self, study: &Study, folder: &Folder) -> Result<(), Failure> {
        let update = |path: PathBuf, text: &str| match fs::read(&path) {
            Ok(present) if present == text.as_bytes() => Ok(()),
            _ => {
                folder.discard_report();
                folder.replace(&path, text.as_bytes())
            }
        };
        let copies = folder.path.join(COPIES);
        for InputFile { source, .. } in &study.setup.files {
            fs::create_dir_all(&copies).map_err(Failure::file("create", &copies))?;
            update(copies.join(copy_name(source)), &source.text)?;
        }
        let path = folder.path.join(FILE);
        let text = toml::to_string(self).map_err(Failure::file("write", &path))?;
        update(path, &text)
    }

    /// Reads a results folder's manifest.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        Self::find(folder)?.map_err(|cause| {
            let advice = if Folder::new(folder).store().is_dir() {
                "; a plain `archipel run` gathers its runs"
            } else {
                ""
            };
            Failure::input(format!(
                "{} is not a whole results folder: {cause}{advice}",
                folder.display()
            ))
        })
    }

    /// The manifest, or why there is none of ours. A later format is refused outright.
    pub(super) fn find(folder: &Path) -> Result<Result<Self, String>, Failure> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = folder.join(FILE);
        let text = match read_text(&path, MOST_FILE_BYTES) {
            Ok(text) => text,
            Err(failure) => return Ok(Err(failure.message)),
        };
        let manifest = toml::from_str::<Self>(&text);
        let format = manifest
            .as_ref()
            .map(|manifest| manifest.format)
            .or_else(|_| toml::from_str(&text).map(|Version { format }| format));
        folder::check_format(format.unwrap_or(FORMAT), &path)?;
        Ok(manifest.map_err(|error| {
            format!("{} is damaged or not ours: {}", path.display(), error.message())
        }))
    }

    /// Which way its fitness gets better.
    pub fn goal(&self) -> Goal {
        if self.maximise { Goal::Maximize } else { Goal::Minimize }
    }

    /// The instances of a phase.
    pub fn instances_of(&self, phase: Phase) -> &[InstanceEntry] {
        let searched = self.instances.partition_point(|own| own.phase == Phase::Search);
        let (search, confirm) = self.instances.split_at(searched);
        if phase == Phase::Search { search } else { confirm }
    }

    /// A run's instance.
    pub fn instance(&self, slot: Slot) -> &InstanceEntry {
        &self.instances_of(slot.phase)[slot.instance]
    }

    /// A run's algorithm and setting.
    pub fn setting(&self, slot: Slot) -> (&Algorithm, &Setting) {
        let algorithm = &self.algorithms[slot.algorithm];
        (algorithm, &algorithm.settings[slot.setting])
    }

    /// The whole number at a key of the study, such as `replicates` or `stop.evaluations`.
    pub fn count(&self, name: &str) -> Option<u64> {
        let value =
            name.split_once('.').map_or(self.study.get(name), |(table, key)| self.key(table, key));
        Some(value?.as_integer()? as u64)
    }

    /// Whether its search drops settings on the way.
    pub fn is_race(&self) -> bool {
        self.key("search", "method").and_then(Value::as_text) == Some("race")
    }

    /// A key's value in one of the study's tables.
    pub fn key(&self, table: &str, key: &str) -> Option<&Value> {
        let Value::Table(keys) = self.study.get(table)? else { return None };
        keys.get(key)
    }

    /// The kind in `[problem]`. In a suite, [`problem_keys`](Self::problem_keys) has each instance's.
    pub fn kind(&self) -> &str {
        self.key("problem", "kind").and_then(Value::as_text).unwrap_or_default()
    }

    /// The keys that give an instance: those of `[problem]`, under its own table's or `[confirm]`'s.
    pub fn problem_keys(&self, instance: &InstanceEntry) -> BTreeMap<String, Value> {
        let mut keys = keys_of(self.study.get("problem"));
        let mut suite = instance.table.and_then(|_| keys.remove("instance"));
        let mut confirm = keys_of(self.study.get("confirm"));
        confirm.remove("replicates");
        if instance.phase == Phase::Confirm && !confirm.is_empty() {
            let chooses = |key: &String| archipel_study::INSTANCE_KEYS.contains(&key.as_str());
            let replaces = confirm.keys().any(|key| chooses(key) || key == "instance");
            keys.retain(|key, _| !(replaces && chooses(key)));
            suite = confirm.remove("instance");
            keys.extend(confirm);
        }
        let own = suite.as_ref().zip(instance.table).and_then(|(all, own)| all.items().get(own));
        keys.extend(keys_of(own));
        keys
    }

    /// The commands that scoring would start, if any problem is `external`.
    pub fn command(&self) -> Option<String> {
        let mut tables = vec![keys_of(self.study.get("problem"))];
        for suite in ["problem", "confirm"].into_iter().filter_map(|key| self.key(key, "instance"))
        {
            for own in suite.items() {
                tables.push(tables[0].clone().into_iter().chain(keys_of(Some(own))).collect());
            }
        }
        tables.retain(|keys| keys.get("kind").and_then(Value::as_text) == Some(EXTERNAL_NAME));
        let commands = tables.iter().filter_map(|keys| keys.get("command"));
        let commands: BTreeSet<String> = commands.map(Value::to_string).collect();
        commands.into_iter().reduce(|all, next| format!("{all} and {next}"))
    }

    /// The folder's copies of the files that the study names.
    pub fn copies(&self, folder: &Path) -> Result<Vec<InputFile>, Failure> {
        let read = |file: &FileEntry| {
            let path =
                folder.join(COPIES).join(Path::new(&file.copy).file_name().unwrap_or_default());
            let text = read_text(&path, MOST_FILE_BYTES)?;
            let purpose = match file.phase {
                Some(phase) => Purpose::Instances { phase, table: file.table.unwrap_or(0) },
                None => Purpose::Initial,
            };
            Ok(InputFile {
                purpose,
                source: Source::new(&file.name, path.display().to_string(), text),
            })
        };
        self.files.iter().map(read).collect()
    }

    /// The names of the copies, which end in a hash of their content.
    pub(super) fn copy_names(&self) -> impl Iterator<Item = &String> {
        self.files.iter().map(|file| &file.copy)
    }
}

/// The keys of a table, or none.
fn keys_of(table: Option<&Value>) -> BTreeMap<String, Value> {
    match table {
        Some(Value::Table(keys)) => keys.clone(),
        _ => BTreeMap::new(),
    }
}
