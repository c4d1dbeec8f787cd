//! An algorithm's table as the list of its settings.

use std::collections::HashSet;

use archipel_core::kinds::Value;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::axes::{Grid, Picks};
use super::node::Node;
use super::schema;
use super::setting::{Exclusion, Resolution, Resolved, Resolver};
use crate::{Failure, identity};

/// One value for each parameter that matters, by its dotted name.
pub type Parameters = IndexMap<String, Value>;

/// A named grid of settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Algorithm {
    pub name: String,
    /// The dotted names that its labels show.
    pub axes: Vec<String>,
    pub settings: Vec<Setting>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub id: String,
    pub label: String,
    pub parameters: Parameters,
}

/// An algorithm, and the way back from each setting to what the user wrote.
pub(super) struct Expansion<'a> {
    pub algorithm: Algorithm,
    grids: Vec<Grid<'a>>,
    origins: Vec<(usize, Picks)>,
    /// A warning for each thing written that might have no effect, and whether it has one here.
    pub effects: Vec<(String, bool)>,
}

impl<'a> Expansion<'a> {
    pub fn new(name: &str, tables: &'a [Node], resolver: &Resolver<'_>) -> Result<Self, Failure> {
        let (mut grids, mut origins, mut resolutions) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        let (mut paths, mut effects) = (IndexSet::new(), Vec::new());
        for table in tables {
            let grid = Grid::new(table, |name, node| resolver.check_name(name, node))?;
            let entries = table.get("exclude").map_or(&[][..], Node::items);
            let exclusions: Vec<_> = entries
                .iter()
                .map(|entry| Exclusion::read(entry, resolver))
                .collect::<Result<_, _>>()?;
            let mut matched = vec![false; exclusions.len()];
            for mut picks in grid.points()? {
                let point = grid.point(&mut picks)?;
                let mut resolution = resolver.resolve(&point.table)?;
                if let Some(preset) = table.get("preset").filter(|_| tables.len() > 1) {
                    // It names the setting for people, and leaves its id to the parameters.
                    let named = Resolved { value: preset.value(), is_default: true, written: true };
                    resolution.shift_insert(0, "preset".into(), named);
                    paths.insert("preset".to_owned());
                }
                let changed = resolution.iter().filter(|(_, resolved)| !resolved.is_default);
                let id = identity::setting_id(
                    changed.map(|(name, resolved)| (name.as_str(), &resolved.value)),
                );
                let mut is_excluded = false;
                for (exclusion, matched) in exclusions.iter().zip(&mut matched) {
                    if exclusion.matches(&resolution) {
                        (is_excluded, *matched) = (true, true);
                    }
                }
                if !is_excluded && seen.insert(id.clone()) {
                    paths.extend(point.axes);
                    origins.push((grids.len(), picks));
                    resolutions.push((id, resolution));
                }
            }
            effects.extend(
                entries
                    .iter()
                    .map(|entry| {
                        format!("`exclude` has {}, which matches no setting", entry.value())
                    })
                    .zip(matched),
            );
            effects.extend(grid.zipped().map(|name| {
                let is_axis = paths.iter().any(|path| schema::short_name(path) == name);
                (format!("`zip` names `{name}`, which is no axis"), is_axis)
            }));
            grids.push(grid);
        }
        if resolutions.is_empty() {
            return Err(tables[0]
                .nearest("exclude")
                .refuse(format!("`exclude` drops every setting of `{name}`")));
        }
        let axes = axis_names(&paths, &resolutions);
        effects.extend(paths.iter().map(|path| {
            let mut names = resolutions.iter().flat_map(|(_, resolution)| resolution.keys());
            let matters = names.any(|name| name == path || name.starts_with(&format!("{path}.")));
            (format!("the axis `{path}` cannot matter to any setting, and is left out"), matters)
        }));
        let settings = resolutions
            .into_iter()
            .map(|(id, resolution)| setting(id, resolution, &axes))
            .collect();
        Ok(Self {
            algorithm: Algorithm { name: name.to_owned(), axes, settings },
            grids,
            origins,
            effects,
        })
    }

    /// Refuses a setting, pointing at where the key with this dotted name was written.
    pub fn refuse(&self, setting: usize, key: &str, message: &str) -> Failure {
        let (grid, mut picks) = self.origins[setting].clone();
        self.grids[grid]
            .point(&mut picks)
            .map_or_else(|failure| failure, |point| point.table.nearest(key).refuse(message))
    }
}

/// The parameters that are axes themselves, or that an axis of tables spells out and varies.
fn axis_names(paths: &IndexSet<String>, resolutions: &[(String, Resolution)]) -> Vec<String> {
    let written = resolutions
        .iter()
        .flat_map(|(_, resolution)| resolution)
        .filter(|(_, resolved)| resolved.written);
    let names: IndexSet<&String> = written.map(|(name, _)| name).collect();
    let is_axis = |name: &&String| {
        let value = |(_, resolution): &(String, Resolution)| {
            resolution.get(*name).map(|resolved| resolved.value.clone())
        };
        let under_axis = paths.iter().any(|path| name.starts_with(&format!("{path}.")));
        paths.contains(*name)
            || (under_axis
                && resolutions.iter().any(|other| value(other) != value(&resolutions[0])))
    };
    let mut axes: Vec<String> = names.into_iter().filter(is_axis).cloned().collect();
    axes.sort_by_key(|name| schema::rank(name));
    axes
}

fn setting(id: String, resolution: Resolution, axes: &[String]) -> Setting {
    let parameters: Parameters =
        resolution.into_iter().map(|(name, resolved)| (name, resolved.value)).collect();
    let label = axes.iter().filter_map(|name| Some(format!("{name}={}", parameters.get(name)?)));
    Setting { id, label: label.collect::<Vec<_>>().join(" "), parameters }
}
