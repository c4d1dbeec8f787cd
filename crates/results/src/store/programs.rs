//! Keeps the runs of an edited fitness program apart from the stored ones.
//!
//! A `store/*.program` file holds a digest of each part of the program. Its name is a hash of its
//! content, so shards agree on it, and folders that are copied together keep all of theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use archipel_problems::external::{Stamp, command, command_files};
use archipel_study::{Failure, Study, identity};
use serde::{Deserialize, Serialize};

use super::folder::{self, Folder};
use super::names::{PROGRAM, is_program_record};

/// A file of these kinds that changes during a sweep was edited. No program writes its own source.
const SOURCE_EXTENSIONS: [&str; 16] = [
    "py", "r", "jl", "m", "js", "mjs", "ts", "sh", "rb", "pl", "lua", "awk", "java", "jar", "bat",
    "ps1",
];

/// How a script and the executables of Linux, macOS and Windows begin.
const EXECUTABLE_STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90"];

/// The most changed parts that a message names.
const MOST_NAMED: usize = 8;

/// What is known of a program at one time.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct ProgramRecord {
    /// The files that the program itself writes, which are no part of it.
    outputs: BTreeSet<String>,
    /// By the name of the file or function.
    digests: BTreeMap<String, String>,
}

struct WatchedFile {
    path: PathBuf,
    is_code: bool,
    /// When it was last read.
    stamp: Option<Stamp>,
}

/// A study's program as it is now, beside what a folder has recorded of it.
pub struct ProgramWatch {
    folder: Folder,
    now: ProgramRecord,
    files: BTreeMap<String, WatchedFile>,
    recorded: Vec<(PathBuf, ProgramRecord)>,
}

impl ProgramWatch {
    /// Reads the files that the study's commands name. `other_parts` are digests of parts that are
    /// not files, such as functions, by their names. Writes nothing.
    pub fn new(
        folder: &Folder,
        study: &Study,
        other_parts: &BTreeMap<String, String>,
    ) -> Result<Self, Failure> {
        let recorded = read_records(folder)?;
        let outputs: BTreeSet<String> =
            recorded.iter().flat_map(|(_, record)| record.outputs.clone()).collect();
        let (mut files, mut digests) = (named_files(study), other_parts.clone());
        files.retain(|name, _| !outputs.contains(name));
        for (name, file) in &files {
            let unreadable = Failure::file("read", &file.path);
            digests.insert(name.clone(), digest(&file.path).map_err(unreadable)?);
        }
        Ok(Self {
            folder: folder.clone(),
            now: ProgramRecord { outputs, digests },
            files,
            recorded,
        })
    }

    /// The names of the parts that differ from those recorded, if any do.
    pub fn changes(&self) -> Option<String> {
        let differs = |(name, digest): &(&String, &String)| {
            let mut earlier = self.recorded.iter().filter_map(|(_, own)| own.digests.get(*name));
            earlier.any(|earlier| earlier != *digest)
        };
        let names: Vec<&str> =
            self.now.digests.iter().filter(differs).map(|(name, _)| name.as_str()).collect();
        let (named, others) = names.split_at(names.len().min(MOST_NAMED));
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        (!named.is_empty()).then(|| named.join(", ") + &more)
    }

    /// Makes the program as it is now the folder's own.
    pub fn adopt(&mut self) -> Result<(), Failure> {
        if self.now == ProgramRecord::default() {
            return Ok(());
        }
        let store = self.folder.store();
        let text = toml::to_string(&self.now).map_err(Failure::file("write", &store))?;
        let path = store.join(format!("{:016x}{PROGRAM}", identity::hash([&text])));
        if !self.recorded.iter().any(|(known, _)| *known == path) {
            self.folder.replace(&path, text.as_bytes())?;
        }
        for (earlier, record) in std::mem::take(&mut self.recorded) {
            // A record of a file that is absent here still holds where the file is.
            let is_covered =
                |name| self.now.digests.contains_key(name) || self.now.outputs.contains(name);
            let is_outdated =
                |(name, digest)| self.now.digests.get(name).is_some_and(|now| now != digest);
            if earlier != path
                && (record.digests.keys().all(is_covered) || record.digests.iter().any(is_outdated))
            {
                let _ = fs::remove_file(earlier);
            }
        }
        self.recorded = vec![(path, self.now.clone())];
        Ok(())
    }

    /// Looks at the files again while the program runs. Fails if its code was edited. Any other
    /// file that changed is taken for its output from now on, and gets a warning.
    pub fn look_again(&mut self) -> Result<Vec<String>, Failure> {
        let mut written = Vec::new();
        for (name, file) in &mut self.files {
            let stamp = Stamp::of(&file.path);
            if std::mem::replace(&mut file.stamp, stamp) == stamp {
                continue;
            }
            // A file that cannot be read is being replaced, and will be looked at again.
            if digest(&file.path).is_ok_and(|digest| digest != self.now.digests[name]) {
                if file.is_code {
                    return Err(Failure::work(format!(
                        "{name} changed during the sweep, which has stopped. Restore it, or go on with \
                         --allow-changed-program if the change affects no fitness"
                    )));
                }
                written.push(name.clone());
            }
        }
        self.add_outputs(&written)?;
        let warning = |name| {
            format!(
                "{name} changed while the program ran, so it counts as the program's output: later changes to it are not refused"
            )
        };
        Ok(written.iter().map(warning).collect())
    }

    /// Notes the named files that have appeared since the program started, which are its output.
    pub fn note_new_files(&mut self, study: &Study) -> Result<(), Failure> {
        let is_new =
            |name: &String| !self.files.contains_key(name) && !self.now.outputs.contains(name);
        self.add_outputs(&Vec::from_iter(named_files(study).into_keys().filter(is_new)))
    }

    fn add_outputs(&mut self, names: &[String]) -> Result<(), Failure> {
        for name in names {
            self.files.remove(name);
            self.now.digests.remove(name);
            self.now.outputs.insert(name.clone());
        }
        if names.is_empty() { Ok(()) } else { self.adopt() }
    }
}

/// The records of a folder. A damaged one counts as none, as in a folder from before there were any.
fn read_records(folder: &Folder) -> Result<Vec<(PathBuf, ProgramRecord)>, Failure> {
    let read = |name: &String| {
        let path = folder.store().join(name);
        let text = fs::read_to_string(&path).ok()?;
        let is_whole = name.starts_with(&format!("{:016x}", identity::hash([&text])));
        Some((path, toml::from_str(&text).ok().filter(|_| is_whole)?))
    };
    Ok(folder::names_in(&folder.store())?
        .iter()
        .filter(|name| is_program_record(name))
        .filter_map(read)
        .collect())
}

fn named_files(study: &Study) -> BTreeMap<String, WatchedFile> {
    let mut files = BTreeMap::new();
    for instance in study.setup.instances() {
        let program = command(&*instance.problem).and_then(<[String]>::first).map(Path::new);
        for (name, path) in command_files(&*instance.problem) {
            files.entry(name).or_insert_with(|| {
                let extension = path.extension().unwrap_or_default();
                let is_code =
                    SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
                        || is_executable(&path)
                        || program.is_some_and(|program| program.file_name() == path.file_name());
                WatchedFile { stamp: Stamp::of(&path), path, is_code }
            });
        }
    }
    files
}

/// Goes by the file's first bytes, as some file systems mark every file as executable.
fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && EXECUTABLE_STARTS.iter().any(|known| start.starts_with(known))
}

fn digest(path: &Path) -> io::Result<String> {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}
