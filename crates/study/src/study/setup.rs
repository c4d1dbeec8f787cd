//! What all of a study's algorithms share: the seed, the problem, and when to stop and log.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use archipel_core::kinds::{
    Arguments, Constructor, Entry, Parameter, Source, Specification, Value, suggestion,
};
use archipel_core::{Goal, Instance, Problem};
use archipel_islands::{Log, Schedule, Stop};
use archipel_problems::external::{EXTERNAL_NAME, TIMEOUT};

use super::node::{Data, Node, names};
use super::schema::{self, INSTANCE_KEYS};
use crate::{Failure, Phase, Registry, identity};

/// Finds the files that a phase's `instances` key names.
pub type FindSources<'a> = &'a dyn Fn(&Node, Phase) -> Result<Vec<Source>, Failure>;

/// An instance, as a study uses it.
#[derive(Clone)]
pub struct StudyInstance {
    pub name: String,
    /// A hash of its content.
    pub content: u64,
    pub problem: Arc<dyn Problem>,
    /// The study's stop rules, with this instance's target.
    pub stop: Stop,
}

/// One phase's replicates and instances.
#[derive(Clone)]
pub struct PhaseSetup {
    pub replicates: u64,
    pub instances: Vec<StudyInstance>,
    pub sources: Vec<Source>,
}

pub struct Setup {
    pub seed: u64,
    pub kind: &'static str,
    pub goal: Goal,
    /// Where the study's paths and its program start from.
    pub folder: PathBuf,
    pub log: Log,
    pub search: PhaseSetup,
    pub confirm: Option<PhaseSetup>,
    /// A hash of what defines the problem's fitness, apart from the instance.
    pub problem: u64,
    /// All of this as a study would write it, with the defaults spelled out.
    pub resolved: BTreeMap<String, Value>,
}

impl Setup {
    pub fn read(
        root: &Node,
        folder: &Path,
        registry: &Registry,
        find: FindSources<'_>,
    ) -> Result<Self, Failure> {
        let top = root.arguments("", schema::TOP, None)?;
        let stop = section(root, "stop", schema::STOP)?;
        let log = section(root, "log", schema::LOG)?;
        let Some(table) = root.get("problem") else {
            return Err(
                root.refuse("the study has no [problem]; `archipel init` writes one to start from")
            );
        };
        let reader =
            ProblemReader { entry: problem_entry(table, registry)?, folder, stop: &stop, find };
        let (arguments, search) = reader.round(table, top.integer("replicates"), Phase::Search)?;

        let mut resolved = values(&top);
        let mut problem = values(&arguments);
        problem.insert("kind".into(), reader.entry.name.into());
        let mut limits = values(&stop);
        limits.extend(
            search.instances[0]
                .stop
                .evaluations
                .map(|budget| ("evaluations".into(), Value::Integer(budget as i64))),
        );
        let sections = [("problem", problem), ("stop", limits), ("log", values(&log))];
        resolved.extend(sections.map(|(name, keys)| (name.to_owned(), Value::Table(keys))));

        let confirm = root
            .get("confirm")
            .map(|confirm| reader.confirmation(table, confirm, &search))
            .transpose()?;
        if let (Some(round), Some(Value::Table(mut keys))) =
            (&confirm, root.get("confirm").map(Node::value))
        {
            keys.insert("replicates".into(), Value::Integer(round.replicates as i64));
            resolved.insert("confirm".into(), Value::Table(keys));
        }
        Ok(Self {
            seed: top.integer("seed") as u64,
            kind: reader.entry.name,
            goal: search.instances[0].problem.describe().goal,
            folder: folder.to_owned(),
            log: logging(&log),
            problem: fitness_hash(&reader.entry, &arguments),
            search,
            confirm,
            resolved,
        })
    }

    pub fn phase(&self, phase: Phase) -> Option<&PhaseSetup> {
        match phase {
            Phase::Search => Some(&self.search),
            Phase::Confirm => self.confirm.as_ref(),
        }
    }

    pub fn phases(&self) -> impl Iterator<Item = (Phase, &PhaseSetup)> {
        [Phase::Search, Phase::Confirm]
            .into_iter()
            .filter_map(|phase| Some((phase, self.phase(phase)?)))
    }

    /// Drops each instance that repeats an earlier one, whose runs it would only copy. Returns a
    /// warning for each.
    pub fn drop_repeats(&mut self) -> Vec<String> {
        let mut warnings = Vec::new();
        for round in [&mut self.search].into_iter().chain(&mut self.confirm) {
            let mut first = HashMap::new();
            round.instances.retain(|instance| {
                let earlier = first.get(&instance.content);
                let warning = earlier.map(|earlier| {
                    format!("the instance {} repeats {earlier}, and runs once", instance.name)
                });
                first.entry(instance.content).or_insert_with(|| instance.name.clone());
                let is_new = warning.is_none();
                warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
                is_new
            });
        }
        warnings
    }
}

fn values(arguments: &Arguments) -> BTreeMap<String, Value> {
    arguments.values().iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect()
}

fn section(root: &Node, key: &str, parameters: &[Parameter]) -> Result<Arguments, Failure> {
    let section = root.section(key)?;
    section.expect_keys(&format!("[{key}]"), &names(parameters).collect::<Vec<_>>())?;
    section.arguments(&format!("{key}."), parameters, None)
}

fn logging(log: &Arguments) -> Log {
    let history = match log.get("history") {
        Some(&Value::Integer(stride)) => Schedule::Every(stride as u64),
        _ if log.word("history") == "none" => Schedule::Never,
        _ => Schedule::Auto,
    };
    Log { history, islands: log.flag("islands"), migrations: log.flag("migrations") }
}

fn problem_entry(table: &Node, registry: &Registry) -> Result<Entry, Failure> {
    let kinds: Vec<&str> = registry.family("problem").map(|entry| entry.name).collect();
    let Some(kind) = table.table("problem")?.get("kind") else {
        return Err(table.refuse(format!("[problem] needs a `kind`: one of {}", kinds.join(", "))));
    };
    let name = kind.value().to_string();
    let unknown =
        || kind.refuse(format!("unknown problem `{name}`; {}", suggestion(&name, &kinds)));
    registry.find("problem", &name).copied().ok_or_else(unknown)
}

/// Whether a key of `[problem]` can change the result of a run on a given instance.
pub fn binds_results(kind: &str, key: &str) -> bool {
    !INSTANCE_KEYS.contains(&key) && (kind, key) != (EXTERNAL_NAME, TIMEOUT)
}

/// Hashes the kind and the keys that differ from their defaults and can change a fitness.
fn fitness_hash(entry: &Entry, arguments: &Arguments) -> u64 {
    let kind = entry.name.into();
    let changed = entry.parameters.iter().map(Specification::of).filter_map(|parameter| {
        let matters = binds_results(entry.name, parameter.name);
        let value = arguments
            .get(parameter.name)
            .filter(|&value| matters && Some(value) != parameter.default(None).as_ref());
        Some((parameter.name, value?))
    });
    identity::hash_values(changed.chain([("kind", &kind)]))
}

struct ProblemReader<'a> {
    entry: Entry,
    folder: &'a Path,
    stop: &'a Arguments,
    find: FindSources<'a>,
}

impl ProblemReader<'_> {
    fn round(
        &self,
        table: &Node,
        replicates: i64,
        phase: Phase,
    ) -> Result<(Arguments, PhaseSetup), Failure> {
        let Entry { name, parameters, constructor: Constructor::Problem(build), .. } = self.entry
        else {
            unreachable!("the registry gave an operator for a problem")
        };
        table.expect_keys(
            &format!("the problem `{name}`"),
            &names(parameters).chain(["kind"]).collect::<Vec<_>>(),
        )?;
        let arguments = table.arguments("problem.", parameters, None)?;
        let sources = table
            .get("instances")
            .map_or(Ok(Vec::new()), |patterns| (self.find)(patterns, phase))?;
        let arguments = arguments.with_files(self.folder.to_owned(), sources.clone());
        let instances: Vec<StudyInstance> = build(&arguments)
            .map_err(|error| table.blame(&error))?
            .into_iter()
            .map(|instance| self.instance(instance))
            .collect();

        let mut contents = HashMap::new();
        if let Some(twin) = instances.iter().find(|instance| {
            *contents.entry(&instance.name).or_insert(instance.content) != instance.content
        }) {
            return Err(table.refuse(format!(
                "two different instances are named {}; rename a file",
                twin.name
            )));
        }
        let goals: HashSet<bool> = instances
            .iter()
            .map(|instance| instance.problem.describe().goal == Goal::Minimize)
            .collect();
        if goals.len() != 1 {
            return Err(
                table.refuse("a problem needs at least one instance, and the same goal for all")
            );
        }
        Ok((arguments, PhaseSetup { replicates: replicates as u64, instances, sources }))
    }

    fn confirmation(
        &self,
        problem: &Node,
        confirm: &Node,
        search: &PhaseSetup,
    ) -> Result<PhaseSetup, Failure> {
        let own_keys = names(self.entry.parameters).filter(|key| INSTANCE_KEYS.contains(key));
        confirm.expect_keys("[confirm]", &own_keys.chain(["replicates"]).collect::<Vec<_>>())?;
        let replicates =
            confirm.arguments("confirm.", &[schema::REPLICATES], None)?.integer("replicates");
        let mut table = confirm.table("confirm")?.clone();
        table.shift_remove("replicates");
        if table.is_empty() {
            return Ok(PhaseSetup {
                replicates: replicates as u64,
                instances: search.instances.clone(),
                sources: Vec::new(),
            });
        }
        let shared = problem
            .table("problem")?
            .iter()
            .filter(|(key, _)| !INSTANCE_KEYS.contains(&key.as_str()));
        table.extend(shared.map(|(key, node)| (key.clone(), node.clone())));
        Ok(self.round(&confirm.with(Data::Table(table)), replicates, Phase::Confirm)?.1)
    }

    fn instance(&self, Instance { name, content, problem, .. }: Instance) -> StudyInstance {
        let count =
            |name| self.stop.get(name).and_then(Value::as_integer).map(|count| count as u64);
        let mut stop = Stop {
            evaluations: count("evaluations"),
            generations: count("generations"),
            stagnation: count("stagnation"),
            seconds: self.stop.get("seconds").and_then(Value::as_real),
            target: None,
        };
        if stop == Stop::default() {
            stop.evaluations = Some(schema::DEFAULT_BUDGET as u64);
        }
        stop.target =
            self.stop.get("target").map_or_else(|| problem.describe().optimum, Value::as_real);
        // A spreadsheet would run a name that starts with one of these as a formula.
        let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "./" } else { "" };
        let name = format!("{guard}{}", name.replace(char::is_control, " "));
        StudyInstance { name, content: identity::hash([content]), problem, stop }
    }
}
