//! Later layers win: `[defaults]`, the preset, the algorithm's own keys, `--set`.

use archipel_core::kinds::suggestion;

use crate::failure::{Document, Failure};
use crate::merge::{merge, shared};
use crate::node::{Data, Node, Table, names};
use crate::presets::Preset;
use crate::schema::{INSTANCE_KEYS, SECTIONS, STOP, TOP, algorithm_keys, leading_key};
use crate::setup::StudyInstance;

/// A study's tree after `--set`, and the `--set`s that wait for its algorithms.
pub(crate) struct Layers {
    pub root: Node,
    /// Each is for one algorithm, or for all.
    overrides: Vec<(Option<String>, Node)>,
}

/// An algorithm with its layers merged.
pub(crate) struct Layered {
    pub name: String,
    /// One table, or with an axis of presets one for each.
    pub tables: Vec<Node>,
    /// False if its presets leave no room for `[defaults]`.
    pub takes_defaults: bool,
}

impl Layers {
    pub fn new(mut root: Node, sets: &[String]) -> Result<Self, Failure> {
        let top: Vec<&str> = names(TOP).chain(SECTIONS.iter().copied()).collect();
        root.expect_keys("the study", top.iter().copied())?;
        let mut overrides = Vec::new();
        for set in sets {
            let set = parse_set(set)?;
            for (section, keys) in
                [("stop", Vec::from_iter(names(STOP))), ("problem", INSTANCE_KEYS.to_vec())]
            {
                if let Some(key) = keys.iter().find(|key| set.get(key).is_some()) {
                    return Err(set
                        .nearest(key)
                        .refuse(format!("unknown key `{key}`; did you mean `{section}.{key}`?")));
                }
            }
            set.expect_keys("--set", top.iter().copied().chain(algorithm_keys()))?;
            for (key, node) in set.table("--set")? {
                match key.as_str() {
                    "algorithm" => {
                        overrides.extend(
                            node.table(key)?
                                .iter()
                                .map(|(name, keys)| (Some(name.clone()), keys.clone())),
                        );
                    }
                    "defaults" => {
                        let defaults =
                            merge(standardised(&root.section(key)?)?, standardised(node)?);
                        root = merge(root.without(&[key]), defaults.under(key));
                    }
                    _ if top.contains(&key.as_str()) => root = merge(root, node.under(key)),
                    _ => overrides.push((None, node.under(key))),
                }
            }
        }
        Ok(Self { root, overrides })
    }

    /// An algorithm's own table and then each `--set` for it, with what a message calls them.
    pub fn later(&self, name: &str) -> impl Iterator<Item = (String, &Node)> {
        let own = self.root.get("algorithm").and_then(|all| all.get(name));
        let sets = self.overrides.iter().filter_map(move |(target, keys)| match target {
            None => Some(("--set".to_owned(), keys)),
            Some(target) => (target == name).then(|| (format!("`{name}`"), keys)),
        });
        own.map(|keys| (format!("`{name}`"), keys)).into_iter().chain(sets)
    }

    /// The study's algorithms, with the parts of their presets that suit an instance.
    pub fn algorithms(
        &self,
        presets: &[Preset],
        instance: &StudyInstance,
    ) -> Result<Vec<Layered>, Failure> {
        let mut own = self.root.section("algorithm")?.table("algorithm")?.clone();
        if own.is_empty() {
            own.insert("standard".into(), self.root.with(Data::Table(Table::new())));
        }
        for (name, keys) in &self.overrides {
            if let Some(name) = name.as_ref().filter(|name| !own.contains_key(*name)) {
                let known: Vec<&String> = own.keys().collect();
                return Err(keys.refuse(format!(
                    "the study has no algorithm `{name}`; {}",
                    suggestion(name, &known)
                )));
            }
        }
        let defaults = standardised(&self.root.section("defaults")?)?;
        let mut algorithms = Vec::new();
        for (name, keys) in own {
            check_name(&name, &keys)?;
            let later = self.later(&name).map(|(_, keys)| standardised(keys));
            let later: Vec<Node> = later.collect::<Result<_, _>>()?;
            let with_later = |base: Node| later.iter().cloned().fold(base, merge);
            let chosen =
                later.iter().rev().chain([&defaults]).find_map(|layer| layer.get("preset"));
            let (mut tables, mut takes_defaults) = (Vec::new(), chosen.is_none());
            match chosen {
                None => tables.push(with_later(defaults.clone())),
                Some(chosen) if chosen.items().is_empty() => {
                    return Err(chosen.refuse("the list of presets is empty"));
                }
                Some(chosen) => {
                    for chosen in chosen.items() {
                        let preset = preset(chosen, presets, instance)?;
                        takes_defaults |= !is_whole(&preset);
                        let base = over_defaults(preset, &defaults);
                        tables.push(merge(with_later(base), chosen.under("preset")));
                    }
                }
            }
            for table in &mut tables {
                table.place = keys.place.clone();
            }
            algorithms.push(Layered { name, tables, takes_defaults });
        }
        Ok(algorithms)
    }
}

/// A preset with `island` tables is a whole algorithm, which keys that are meant for others would
/// only damage. It takes no more from `[defaults]` than the starting members.
fn is_whole(preset: &Node) -> bool {
    preset.get("island").is_some()
}

fn over_defaults(preset: Node, defaults: &Node) -> Node {
    let left_out = algorithm_keys().filter(|&key| is_whole(&preset) && key != "initial");
    merge(defaults.without(&Vec::from_iter(left_out)), preset)
}

fn check_name(name: &str, keys: &Node) -> Result<(), Failure> {
    let cause = if !matches!(keys.data, Data::Table(_)) {
        "must be a table: write [algorithm.NAME] above its keys"
    } else if name.trim().is_empty() || name.chars().any(char::is_control) {
        "needs a name of visible characters"
    } else if name.trim_start().starts_with(['=', '+', '-', '@']) {
        "cannot start with = + - or @, as a spreadsheet would run the name as a formula"
    } else {
        return Ok(());
    };
    Err(keys.refuse(format!("the algorithm {name:?} {cause}")))
}

/// Reads `KEY=VALUE`, where a bare word needs no quotes.
fn parse_set(set: &str) -> Result<Node, Failure> {
    let parse = |text: String| Node::parse(Document { name: "--set".into(), text });
    let Some((key, value)) = set.split_once('=') else {
        return Err(Failure::input(format!(
            "--set needs KEY=VALUE, such as population=50, not {set:?}"
        )));
    };
    parse(set.to_owned()).or_else(|failure| {
        if value.trim_start().starts_with(['[', '{', '"', '\'']) {
            return Err(failure);
        }
        parse(format!("{key}={}", toml::Value::from(value.trim())))
    })
}

fn preset(chosen: &Node, presets: &[Preset], instance: &StudyInstance) -> Result<Node, Failure> {
    let Some(preset) = presets.iter().find(|preset| Some(preset.name) == chosen.text()) else {
        let (name, known): (_, Vec<&str>) =
            (chosen.value().to_string(), presets.iter().map(|preset| preset.name).collect());
        return Err(
            chosen.refuse(format!("unknown preset `{name}`; {}", suggestion(&name, &known)))
        );
    };
    let node = Node::parse(Document {
        name: format!("preset {}", preset.name),
        text: preset.text.to_owned(),
    })?;
    let mut keys = standardised(&node.without(&["genome", "for"]))?;
    for (parts, own) in [("genome", instance.genome), ("for", &instance.kind)] {
        keys = merge(keys, standardised(&node.section(parts)?.section(own)?)?);
    }
    Ok(keys)
}

/// An algorithm's table in which each operator is a table of one kind, or a list of such tables.
fn standardised(layer: &Node) -> Result<Node, Failure> {
    standardised_under("", layer)
}

fn standardised_under(prefix: &str, layer: &Node) -> Result<Node, Failure> {
    let mut table = layer.table("an algorithm")?.clone();
    for (key, node) in &mut table {
        if let Some(leading) = leading_key(&format!("{prefix}{key}")) {
            let mut options = Vec::new();
            collect_options(node, key, leading, &mut options)?;
            for option in options.iter_mut().filter(|_| key == "migration") {
                *option = standardised_under("migration.", option)?;
            }
            let is_axis = options.len() != 1 || matches!(node.data, Data::List(_));
            *node = if is_axis { node.with(Data::List(options)) } else { options.remove(0) };
        } else if key == "island" {
            if node.items().iter().any(|item| !matches!(item.data, Data::Table(_))) {
                return Err(
                    node.refuse("`island` holds tables of overrides; did you mean `islands`?")
                );
            }
            node.data =
                Data::List(node.items().iter().map(standardised).collect::<Result<_, _>>()?);
        }
    }
    Ok(layer.with(Data::Table(table)))
}

fn collect_options(
    node: &Node,
    name: &str,
    leading: &str,
    options: &mut Vec<Node>,
) -> Result<(), Failure> {
    match &node.data {
        Data::List(items) => {
            return items.iter().try_for_each(|item| collect_options(item, name, leading, options));
        }
        Data::Scalar(_) => options.push(node.under(leading)),
        _ => match node.table(name)?.get("kind").map(|kinds| &kinds.data) {
            Some(Data::List(kinds)) => options.extend(kinds.iter().map(|kind| {
                let mut option = shared(node.clone());
                if let Data::Table(table) = &mut option.data {
                    table.insert("kind".into(), kind.clone());
                }
                option
            })),
            _ => options.push(node.clone()),
        },
    }
    Ok(())
}
