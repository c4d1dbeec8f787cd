//! An algorithm's table as the list of its settings.

use std::collections::HashSet;

use archipel_core::kinds::Value;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::axes::{Grid, Picks};
use super::node::Node;
use super::schema;
use super::setting::{Exclusion, Resolution, Resolver};
use crate::{Failure, identity};

/// One value for each parameter that matters, by its dotted name.
pub(crate) type Parameters = IndexMap<String, Value>;

/// A named grid of settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Algorithm {
    pub name: String,
    /// The dotted names that its labels show.
    pub axes: Vec<String>,
    pub settings: Vec<Setting>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub id: String,
    pub label: String,
    pub parameters: Parameters,
}

/// An algorithm, and the way back from each setting to what the user wrote.
pub(super) struct Expansion<'a> {
    pub algorithm: Algorithm,
    grids: Vec<Grid<'a>>,
    origins: Vec<(usize, Picks)>,
}

impl<'a> Expansion<'a> {
    pub fn new(name: &str, tables: &'a [Node], resolver: &Resolver<'_>) -> Result<Self, Failure> {
        let (mut grids, mut origins, mut resolutions) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        // An axis of presets may vary anything.
        let mut paths: IndexSet<String> =
            (tables.len() > 1).then(String::new).into_iter().collect();
        for table in tables {
            let grid = Grid::new(table, |name, node| resolver.check_name(name, node))?;
            let exclusions = table.get("exclude").map_or(&[][..], Node::items).iter();
            let exclusions: Vec<_> = exclusions
                .map(|entry| Exclusion::read(entry, resolver))
                .collect::<Result<_, _>>()?;
            for mut picks in grid.points()? {
                let point = grid.point(&mut picks)?;
                let resolution = resolver.resolve(&point.table)?;
                let changed = resolution.iter().filter(|(_, resolved)| !resolved.is_default);
                let id = identity::setting_id(
                    changed.map(|(name, resolved)| (name.as_str(), &resolved.value)),
                );
                if !exclusions.iter().any(|exclusion| exclusion.matches(&resolution))
                    && seen.insert(id.clone())
                {
                    paths.extend(point.axes);
                    origins.push((grids.len(), picks));
                    resolutions.push((id, resolution));
                }
            }
            grids.push(grid);
        }
        if resolutions.is_empty() {
            return Err(tables[0]
                .nearest("exclude")
                .refuse(format!("`exclude` drops every setting of `{name}`")));
        }
        let axes = axis_names(&paths, &resolutions);
        let settings = resolutions
            .into_iter()
            .map(|(id, resolution)| setting(id, resolution, &axes))
            .collect();
        Ok(Self { algorithm: Algorithm { name: name.to_owned(), axes, settings }, grids, origins })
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
        let under_axis =
            paths.iter().any(|path| path.is_empty() || name.starts_with(&format!("{path}.")));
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
