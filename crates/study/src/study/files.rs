//! Reading the files that users name.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use archipel_core::kinds::Source;
use archipel_problems::formats;
use indexmap::IndexMap;

use super::node::Node;
use crate::Failure;
use crate::limits::MOST_FILE_BYTES;

/// The text of a file in any usual encoding.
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
    formats::decode(&bytes)
        .map_err(|error| Failure::input(format!("{name}:{}: {}", error.line, error.cause)))
}

/// The files that paths or globs name, each once, in order.
pub(super) fn find_sources(patterns: &Node, folder: &Path) -> Result<Vec<Source>, Failure> {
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
        let text = read_text(path, MOST_FILE_BYTES).map_err(|failure| pattern.refuse(failure))?;
        Ok(Source::new(name, path.display().to_string(), text))
    };
    found.values().zip(instance_names(&paths)).map(source).collect()
}

fn expand(pattern: &Node, folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let text = pattern.text().unwrap_or_default();
    let literal = folder.join(text);
    if literal.exists() || !text.contains(['*', '?', '[']) {
        return Ok(vec![literal]);
    }
    let full = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(text);
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches =
        glob::glob_with(&full.to_string_lossy(), options).map_err(|error| pattern.refuse(error))?;
    let mut files: Vec<PathBuf> =
        matches.collect::<Result<_, _>>().map_err(|error| pattern.refuse(error))?;
    files.retain(|path| !path.is_dir());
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
