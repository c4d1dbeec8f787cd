//! `manifest.toml`: the versions, the resolved study, and the folder's own copy of the instances.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use archipel_core::Goal;
use archipel_core::kinds::{Source, Value};
use archipel_problems::external::EXTERNAL_NAME;
use archipel_study::limits::MOST_FILE_BYTES;
use archipel_study::{Algorithm, Node, Setting, Setup, read_text};
use archipel_study::{Document, Failure, Phase, Registry, Study, identity};
use serde::{Deserialize, Serialize};

use super::{ENGINE, FORMAT, Folder, folder};

const FILE: &str = "manifest.toml";
pub(super) const COPIES: &str = "instances";
const PROGRAM: &str = "archipel";

/// All that a results folder says about the study that filled it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub engine: u32,
    program: String,
    /// False under `stop.seconds` or `async`.
    repeatable: bool,
    pub maximise: bool,
    pub runs: u64,
    /// Where an external problem's program starts.
    program_folder: Option<String>,
    pub study: BTreeMap<String, Value>,
    pub instances: Vec<InstanceEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files: Vec<FileEntry>,
    pub algorithms: Vec<Algorithm>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct InstanceEntry {
    pub phase: Phase,
    pub name: String,
    hash: String,
    /// In the default encoding.
    pub genes: usize,
    pub target: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
struct FileEntry {
    phase: Phase,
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

fn instance_entries(setup: &Setup) -> Vec<InstanceEntry> {
    let mut entries = Vec::new();
    for (phase, round) in setup.phases() {
        entries.extend(round.instances.iter().map(|instance| InstanceEntry {
            phase,
            name: instance.name.clone(),
            hash: format!("{:016x}", instance.content),
            genes: instance.problem.describe().shape.length(),
            target: instance.stop.target,
        }));
    }
    entries
}

impl Manifest {
    /// The manifest that a study's folder gets.
    pub fn of(study: &Study) -> Self {
        let setup = &study.setup;
        let files = setup.phases().flat_map(|(phase, round)| {
            round.sources.iter().map(move |source| FileEntry {
                phase,
                name: source.name.clone(),
                copy: copy_name(source),
            })
        });
        let absolute = || {
            std::path::absolute(setup.folder.join(".")).unwrap_or_default().display().to_string()
        };
        Self {
            format: FORMAT,
            engine: ENGINE,
            program: format!("{PROGRAM} {}", env!("CARGO_PKG_VERSION")),
            repeatable: study.unrepeatable().is_none(),
            maximise: setup.goal == Goal::Maximize,
            runs: study.runs(),
            program_folder: (setup.kind == EXTERNAL_NAME).then(absolute),
            study: setup.resolved.clone(),
            instances: instance_entries(setup),
            files: files.collect(),
            algorithms: study.algorithms.clone(),
        }
    }

    /// Writes a study's manifest and the copies of its files, where they are not there already.
    pub fn write(study: &Study, folder: &Folder, writer: u64) -> Result<(), Failure> {
        let update = |path: PathBuf, text: &str| match fs::read(&path) {
            Ok(present) if present == text.as_bytes() => Ok(()),
            _ => folder.replace(&path, text.as_bytes(), writer),
        };
        let copies = folder.path.join(COPIES);
        for source in study.setup.phases().flat_map(|(_, round)| &round.sources) {
            fs::create_dir_all(&copies).map_err(Failure::file("create", &copies))?;
            update(copies.join(copy_name(source)), &source.text)?;
        }
        let path = folder.path.join(FILE);
        let text = toml::to_string(&Self::of(study)).map_err(Failure::file("write", &path))?;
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

    pub fn key(&self, table: &str, key: &str) -> Option<&Value> {
        let Value::Table(keys) = self.study.get(table)? else { return None };
        keys.get(key)
    }

    /// The setting with this id.
    pub(super) fn setting(self, id: &str) -> Option<Setting> {
        self.algorithms
            .into_iter()
            .flat_map(|algorithm| algorithm.settings)
            .find(|setting| setting.id == id)
    }

    /// The problem's kind.
    pub fn kind(&self) -> &str {
        self.key("problem", "kind").and_then(Value::as_text).unwrap_or_default()
    }

    /// The command that scoring would start, if the problem is `external`.
    pub fn command(&self) -> Option<String> {
        self.key("problem", "command")
            .filter(|_| self.kind() == EXTERNAL_NAME)
            .map(Value::to_string)
    }

    /// The study again, from the folder alone. This starts no program.
    pub fn study(&self, folder: &Path, registry: &Registry) -> Result<Study, Failure> {
        let path = folder.join(FILE);
        let damaged = |cause: &dyn std::fmt::Display| {
            Failure::input(format!("{} does not fit: {cause}", path.display()))
        };
        let text = toml::to_string(&self.study).map_err(|error| damaged(&error))?;
        let root =
            Node::parse(Document { name: format!("the study in {}", path.display()), text })?;
        let copies = |_: &Node, phase| {
            let source = |file: &FileEntry| {
                let path =
                    folder.join(COPIES).join(Path::new(&file.copy).file_name().unwrap_or_default());
                Ok(Source::new(
                    &file.name,
                    path.display().to_string(),
                    read_text(&path, MOST_FILE_BYTES)?,
                ))
            };
            self.files.iter().filter(|file| file.phase == phase).map(source).collect()
        };
        let program_folder =
            self.program_folder.as_ref().map(Path::new).filter(|folder| folder.is_dir());
        let mut setup =
            Setup::read(&root, program_folder.unwrap_or(Path::new("")), registry, &copies)?;
        setup.drop_repeats();
        if !instance_entries(&setup)
            .iter()
            .map(|entry| &entry.hash)
            .eq(self.instances.iter().map(|entry| &entry.hash))
        {
            return Err(Failure::work(format!(
                "the instances in {} differ from those of its runs",
                folder.display()
            )));
        }
        if self.algorithms.is_empty()
            || self.algorithms.iter().any(|algorithm| algorithm.settings.is_empty())
        {
            return Err(damaged(&"an algorithm has no settings"));
        }
        Study::checked(setup, self.algorithms.clone(), registry.clone(), |_, _, error| {
            damaged(&error.message)
        })
    }
}
