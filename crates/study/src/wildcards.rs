//! The files that a glob matches. The `glob` crate's own walk cannot pass a name that is not UTF-8.

use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

/// The files under `folder` that match, in the order of their paths.
pub(crate) fn matching_files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    // As in a shell, a wildcard matches no hidden file.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut paths = vec![folder.to_owned()];
    for component in Path::new(pattern).components() {
        let part = component.as_os_str().to_string_lossy();
        if !matches!(component, Component::Normal(_)) || !part.contains(['*', '?', '[']) {
            paths.iter_mut().for_each(|path| path.push(component));
            continue;
        }
        let wildcard = Pattern::new(&part).map_err(|error| error.to_string())?;
        let matches = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            wildcard.matches_with(&name, options)
        };
        let (mut unread, mut found) = (paths, Vec::new());
        while let Some(path) = unread.pop() {
            let children = children(&path)?.into_iter().filter(matches);
            if part == "**" {
                unread.extend(children.filter(|child| child.is_dir()));
                found.push(path);
            } else {
                found.extend(children);
            }
        }
        paths = found;
    }
    // A broken link stays, so that reading it is refused.
    paths.retain(|path| path.symlink_metadata().is_ok() && !path.is_dir());
    paths.sort();
    Ok(paths)
}

/// What a folder holds, or nothing if the path is not a folder.
fn children(path: &Path) -> Result<Vec<PathBuf>, String> {
    let folder = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(path.join(entry?.file_name()))).collect());
    entries.map_err(|error| format!("cannot read {}: {error}", folder.display()))
}
