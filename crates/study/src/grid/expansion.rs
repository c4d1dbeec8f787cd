//! An algorithm's table as the list of its settings.

use std::collections::HashSet;

use archipel_core::kinds::Value;
use indexmap::{IndexMap, IndexSet};

use super::axes::{Grid, Pick, Point};
use super::exclusion::Exclusions;
use super::parameters::{Resolution, Resolved};
use super::resolution::Resolver;
use super::sampling::Sampler;
use crate::failure::{ConfigurationError, Failure};
use crate::initial::InitialFiles;
use crate::limits::MOST_SETTINGS;
use crate::node::Node;
use crate::setting::{Algorithm, Setting};
use crate::setup::Setup;
use crate::{identity, schema};

/// What the expansions of a study's algorithms share.
pub(crate) struct Expander<'a> {
    /// One for each class of instance.
    pub resolvers: Vec<Resolver<'a>>,
    pub initial_files: &'a InitialFiles,
    pub setup: &'a Setup,
}

/// An algorithm's settings in the making, and the way back from each to what the user wrote.
pub(crate) struct Expansion<'a> {
    pub name: &'a str,
    expander: &'a Expander<'a>,
    /// One for each preset on an axis of presets, or the only one.
    branches: Vec<Branch<'a>>,
    /// By their ids.
    drafts: IndexMap<String, Draft>,
    /// The dotted names of the axes that the settings met.
    axes: IndexSet<String>,
    /// False if a sample left some points unseen.
    is_whole: bool,
}

struct Branch<'a> {
    table: &'a Node,
    /// One for each class of instance, as a preset may differ by problem.
    grids: Vec<Grid<'a>>,
    exclusions: Exclusions<'a>,
}

struct Draft {
    /// Its branch and its picks, which also give its place in the grid.
    origin: (usize, Vec<Pick>),
    /// One for each class of instance.
    resolutions: Vec<Resolution>,
}

impl<'a> Expansion<'a> {
    /// `tables` has, for each class of instance, the algorithm's merged table under each preset.
    pub fn new(
        name: &'a str,
        tables: &[&'a [Node]],
        expander: &'a Expander<'a>,
    ) -> Result<Self, Failure> {
        let resolvers = &expander.resolvers;
        let mut branches = Vec::new();
        for (index, table) in tables[0].iter().enumerate() {
            let check_name = |name: &str, node: &Node| resolvers[0].check_name(name, node);
            let grids = tables.iter().map(|&own| Grid::new(&own[index], check_name));
            let grids = grids.collect::<Result<_, _>>()?;
            branches.push(Branch {
                table,
                grids,
                exclusions: Exclusions::read(table, &resolvers[0])?,
            });
        }
        let (drafts, axes) = Default::default();
        let mut expansion = Self { name, expander, branches, drafts, axes, is_whole: true };
        match expander.setup.samples {
            None => expansion.add_all()?,
            Some(size) => expansion.add_sample(size)?,
        }
        if expansion.drafts.is_empty() {
            let message = format!("`exclude` drops every setting of `{name}`");
            return Err(tables[0][0].nearest("exclude").refuse(message));
        }
        Ok(expansion)
    }

    fn add_all(&mut self) -> Result<(), Failure> {
        for branch in 0..self.branches.len() {
            for picks in self.branches[branch].grids[0].all_picks()? {
                self.add(branch, self.branches[branch].grids[0].point(&picks)?)?;
            }
        }
        Ok(())
    }

    fn add_sample(&mut self, size: usize) -> Result<(), Failure> {
        let (mut sampler, mut in_vain) = (Sampler::new(self.expander.setup.seed), 0);
        // A huge grid may hold few distinct settings, so the draws that add none are bounded.
        while self.drafts.len() < size && !sampler.is_exhausted() && in_vain < MOST_SETTINGS {
            let grids: Vec<_> = self.branches.iter().map(|branch| &branch.grids[0]).collect();
            let (branch, point) = sampler.draw(&grids)?;
            let before = self.drafts.len();
            self.add(branch, point)?;
            in_vain += usize::from(self.drafts.len() == before);
        }
        self.is_whole = sampler.is_exhausted();
        self.drafts.sort_by(|_, first, _, second| first.origin.cmp(&second.origin));
        Ok(())
    }

    /// Adds the setting at a point, unless it is excluded or equals an earlier one.
    fn add(&mut self, branch: usize, point: Point) -> Result<(), Failure> {
        let resolutions = self.resolve(&self.branches[branch], &point)?;
        let exclusions = &mut self.branches[branch].exclusions;
        let matching = resolutions.iter().filter(|resolution| exclusions.drops(resolution));
        if matching.count() > 0 {
            return Ok(());
        }
        let (id, origin) =
            (setting_id(&resolutions, self.expander.initial_files), (branch, point.picks));
        if self.drafts.get(&id).is_none_or(|equal| origin < equal.origin) {
            self.axes.extend(point.axes.into_iter().map(|(path, _)| path));
            self.axes.extend((self.branches.len() > 1).then(|| "preset".to_owned()));
            self.drafts.insert(id, Draft { origin, resolutions });
        }
        Ok(())
    }

    /// A point's parameters for each class of instance.
    fn resolve(&self, branch: &Branch<'_>, point: &Point) -> Result<Vec<Resolution>, Failure> {
        let mut resolutions = vec![self.expander.resolvers[0].resolve(&point.table)?];
        for (grid, resolver) in branch.grids.iter().zip(&self.expander.resolvers).skip(1) {
            let own = grid.counterpart(point)?.map_err(|axis| {
                branch.table.nearest("preset").refuse(format!(
                    "this preset treats the axis `{axis}` differently for {} and {}; \
                     write the axis in the algorithm's own table",
                    self.expander.resolvers[0].kind, resolver.kind
                ))
            })?;
            resolutions.push(resolver.resolve(&own.table)?);
        }
        if let Some(preset) = branch.table.get("preset").filter(|_| self.branches.len() > 1) {
            // It names the setting for people, and leaves its id to the parameters.
            let named = Resolved { value: preset.value(), is_default: true, written: true };
            for resolution in &mut resolutions {
                resolution.shift_insert(0, "preset".into(), named.clone());
            }
        }
        Ok(resolutions)
    }

    /// How many settings there are.
    pub fn count(&self) -> usize {
        self.drafts.len()
    }

    fn resolutions(&self) -> impl Iterator<Item = &Resolution> {
        self.drafts.values().flat_map(|draft| &draft.resolutions)
    }

    /// A warning for each thing written that might have no effect, and whether it may have one here.
    pub fn effects(&self) -> Vec<(String, bool)> {
        let mut effects = Vec::new();
        for branch in &self.branches {
            for (entry, has_matched) in branch.exclusions.matched() {
                let warning = format!("`exclude` has {}, which matches no setting", entry.value());
                effects.push((warning, has_matched || !self.is_whole));
            }
            for name in branch.grids[0].zipped() {
                let is_axis = self.axes.iter().any(|path| schema::short_name(path) == name);
                let warning = format!("`zip` names `{name}`, which is no axis");
                effects.push((warning, is_axis || !self.is_whole));
            }
        }
        let names: HashSet<&String> = self.resolutions().flat_map(IndexMap::keys).collect();
        let paths: HashSet<&str> = names.iter().flat_map(|name| paths_to(name)).collect();
        for axis in &self.axes {
            let warning =
                format!("the axis `{axis}` cannot matter to any setting, and is left out");
            effects.push((warning, paths.contains(axis.as_str())));
        }
        effects
    }

    /// The parameters that are axes themselves, or that an axis of tables spells out and varies.
    fn label_names(&self) -> Vec<String> {
        let written = self.resolutions().flatten().filter(|(_, resolved)| resolved.written);
        let names: IndexSet<&String> = written.map(|(name, _)| name).collect();
        let varies = |name: &String| {
            let mut values = self.drafts.values().map(|draft| draft.value(name));
            let first = values.next().flatten();
            values.any(|value| value != first)
        };
        let is_shown = |name: &&String| {
            let is_under_axis = paths_to(name).any(|path| self.axes.contains(path));
            self.axes.contains(*name) || (is_under_axis && varies(name))
        };
        let mut shown: Vec<String> = names.into_iter().filter(is_shown).cloned().collect();
        shown.sort_by_key(|name| schema::rank(name));
        shown
    }

    /// Makes the settings. After this the expansion can only [`refuse`](Self::refuse) one.
    pub fn take_algorithm(&mut self) -> Result<Algorithm, Failure> {
        let (axes, mut settings) = (self.label_names(), Vec::new());
        for index in 0..self.drafts.len() {
            let (id, draft) = self.drafts.get_index_mut(index).expect("the index is in range");
            let label =
                axes.iter().filter_map(|name| Some(format!("{name}={}", draft.value(name)?)));
            let label = label.collect::<Vec<_>>().join(" ");
            let mut bases = Vec::from_iter(draft.resolutions.iter().map(|own| class_id(own, None)));
            if bases.iter().all(|basis| basis == id) {
                bases.clear();
            }
            let values = |resolution: Resolution| {
                resolution.into_iter().map(|(name, resolved)| (name, resolved.value)).collect()
            };
            let variants = draft.resolutions.drain(..).map(values).collect();
            let setting = Setting::new(id.clone(), label, variants);
            let mut setting = setting.map_err(|error| self.refuse(index, 0, &error))?;
            setting.bases = bases;
            settings.push(setting);
        }
        Ok(Algorithm { name: self.name.to_owned(), axes, settings })
    }

    /// Refuses a setting on a class of instance, pointing at where the key to blame was written.
    pub fn refuse(&self, setting: usize, class: usize, error: &ConfigurationError) -> Failure {
        let (branch, picks) = &self.drafts[setting].origin;
        let Branch { table, grids, .. } = &self.branches[*branch];
        match grids[0].point(picks).and_then(|point| grids[class].counterpart(&point)) {
            Ok(Ok(point)) => point.table.nearest(&error.key).refuse(error),
            _ => table.refuse(error),
        }
    }
}

impl Draft {
    /// A parameter's value for the first class of instance that has it.
    fn value(&self, name: &str) -> Option<&Value> {
        self.resolutions.iter().find_map(|resolution| Some(&resolution.get(name)?.value))
    }
}

/// A dotted name and each that leads to it: `island`, `island.0` and `island.0.elites`.
fn paths_to(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end]).chain([name])
}

/// Where all classes agree on the id, as under their own defaults, it is that of a plain study.
fn setting_id(resolutions: &[Resolution], initial_files: &InitialFiles) -> String {
    let id = |resolution: &Resolution| {
        // The content of `initial` counts, and not its path.
        let path = resolution.get("initial").and_then(|path| path.value.as_text());
        class_id(resolution, path.and_then(|path| Some(initial_files.get(path)?.digest)))
    };
    let mut ids: Vec<String> = resolutions.iter().map(id).collect();
    if ids.iter().all(|id| *id == ids[0]) {
        return ids.swap_remove(0);
    }
    identity::setting_id([("classes", &ids.join(" ").as_str().into())].into_iter())
}

/// A setting's id on one class of instance, with this hash of its starting members.
fn class_id(resolution: &Resolution, initial: Option<u64>) -> String {
    let changed = resolution.iter().filter(|(name, own)| !own.is_default && *name != "initial");
    let values = changed.map(|(name, resolved)| (name.as_str(), &resolved.value));
    let digest = initial.map(|digest| Value::Text(format!("{digest:016x}")));
    identity::setting_id(values.chain(digest.iter().map(|digest| ("initial", digest))))
}
