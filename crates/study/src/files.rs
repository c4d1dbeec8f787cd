//! Reading the files that users name.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use archipel_core::kinds::Source;
use indexmap::IndexMap;

use crate::failure::Failure;
use crate::limits::MOST_FILE_BYTES;
use crate::node::Node;
use crate::phase::Phase;
use crate::wildcards;

/// Why a study names a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It holds instances.
    Instances {
        /// The phase that runs them.
        phase: Phase,
        /// The index of the `instance` table that names it, or 0 if there are none.
        table: usize,
    },
    /// It holds starting members. Its source is named by its path, as the study writes it.
    Initial,
}

/// A file that a study names, of which its results folder keeps a copy.
#[derive(Debug, Clone)]
pub struct InputFile {
    /// Why it is named.
    pub purpose: Purpose,
    /// Its name and content. For a file that the user's program reads, the text is only a digest.
    pub source: Source,
}

/// Where the files that a study names come from.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a> {
    /// Where relative paths start.
    pub folder: &'a Path,
    /// If present, these stand for the files, whatever their paths: a folder's copies.
    pub given: Option<&'a [InputFile]>,
}

impl Files<'_> {
    fn given_for(&self, purpose: Purpose) -> Option<impl Iterator<Item = &Source>> {
        let own = self.given?.iter().filter(move |file| file.purpose == purpose);
        Some(own.map(|file| &file.source))
    }

    /// The text of each file that the paths or globs name.
    pub fn texts(&self, patterns: &Node, purpose: Purpose) -> Result<Vec<Source>, Failure> {
        if let Some(given) = self.given_for(purpose) {
            return Ok(given.cloned().collect());
        }
        find_sources(patterns, self.folder, |path| {
            Ok((path.display().to_string(), read_text(path, MOST_FILE_BYTES)?))
        })
    }

    /// The absolute path and a digest of each file, which may be binary and of any size.
    pub fn digests(&self, patterns: &Node, purpose: Purpose) -> Result<Vec<Source>, Failure> {
        let found = find_sources(patterns, self.folder, digest)?;
        let Some(given) = self.given_for(purpose) else { return Ok(found) };
        let paths: HashMap<_, _> = found.iter().map(|file| (&file.text, &file.path)).collect();
        let located = |Source { name, text, .. }: &Source| match paths.get(text) {
            Some(&path) => Ok(Source::new(name, path, text)),
            None => Err(patterns.refuse(format!("the file of {name} has changed or is gone"))),
        };
        given.map(located).collect()
    }
}

fn digest(path: &Path) -> Result<(String, String), Failure> {
    let unreadable = |error| Failure::file("read", path)(error).before_work();
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    std::io::copy(&mut File::open(path).map_err(unreadable)?, &mut hasher).map_err(unreadable)?;
    let absolute = std::path::absolute(path).map_err(unreadable)?;
    let text = absolute.to_str().ok_or_else(|| {
        Failure::input(format!("the path {} is not UTF-8; rename the file", path.display()))
    })?;
    Ok((text.to_owned(), format!("xxh3 {:032x}\n", hasher.digest128())))
}

/// The text of a file in UTF-8, or in UTF-16 with its mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Failure> {
    let file =
        File::open(path).map_err(Failure::file("read", path)).map_err(Failure::before_work)?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    read_all(file, length, &path.display().to_string(), limit)
}

/// The text of a stream that is known to hold at least `length` bytes.
pub fn read_all(stream: impl Read, length: u64, name: &str, limit: u64) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    if length <= limit {
        stream
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Failure::input(format!("cannot read {name}: {error}")))?;
    }
    if length.max(bytes.len() as u64) > limit {
        return Err(Failure::input(format!(
            "{name} is past the limit of {} MiB for its size",
            limit >> 20
        )));
    }
    archipel_formats::decode(&bytes)
        .map_err(|error| Failure::input(format!("{name}:{}: {}", error.line, error.cause)))
}

/// The files that paths or globs name, each once, in order. `read` gives a path and a text.
fn find_sources(
    patterns: &Node,
    folder: &Path,
    read: impl Fn(&Path) -> Result<(String, String), Failure>,
) -> Result<Vec<Source>, Failure> {
    let mut found = IndexMap::new();
    for pattern in patterns.items() {
        for path in expand(pattern, folder)? {
            found
                .entry(path.canonicalize().unwrap_or_else(|_| path.clone()))
                .or_insert((path, pattern));
        }
    }
    let paths: Vec<&Path> = found.values().map(|(path, _)| path.as_path()).collect();
    let source = |((path, pattern), name): (&(PathBuf, &Node), String)| {
        let (path, text) = read(path).map_err(|failure| pattern.refuse(failure))?;
        Ok(Source::new(name, path, text))
    };
    found.values().zip(instance_names(&paths)).map(source).collect()
}

fn expand(pattern: &Node, folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let text = pattern.text().unwrap_or_default();
    let literal = folder.join(text);
    if literal.exists() || !text.contains(['*', '?', '[']) {
        return Ok(vec![literal]);
    }
    let files = wildcards::matching_files(folder, text).map_err(|cause| pattern.refuse(cause))?;
    if files.is_empty() {
        return Err(pattern.refuse(format!("no file matches {}", literal.display())));
    }
    Ok(files)
}

/// Each file's stem; or where stems agree, as much of the path as tells them apart.
pub fn instance_names(paths: &[&Path]) -> Vec<String> {
    let name = |path: &Path, parts: usize, extension: bool| {
        let path = if extension { path.to_owned() } else { path.with_extension("") };
        let all: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        all[all.len().saturating_sub(parts)..].join("/")
    };
    let mut names: Vec<String> = paths.iter().map(|path| name(path, 1, false)).collect();
    let longest = paths.iter().map(|path| path.iter().count()).max().unwrap_or(0);
    for (parts, extension) in
        [(2, false), (1, true)].into_iter().chain((2..=longest).map(|parts| (parts, true)))
    {
        let mut uses: HashMap<String, usize> = HashMap::new();
        names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        for (own, path) in names.iter_mut().zip(paths).filter(|(own, _)| uses[own.as_str()] > 1) {
            *own = name(path, parts, extension);
        }
    }
    names
}
