//! The instances of `[problem]` and `[confirm]`: those of one kind, or of a suite of tables.

use std::collections::{BTreeMap, HashMap};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use archipel_core::genome::Genes;
use archipel_core::kinds::{Constructor, Value};
use archipel_core::{Description, Goal, Instance, Problem, derive_seed};
use archipel_islands::Stop;
use indexmap::IndexSet;

use super::part::Part;
use super::problem::{self, SUITE_KEY, has_parameter};
use crate::failure::Failure;
use crate::files::{Files, InputFile, Purpose};
use crate::identity;
use crate::merge::merge;
use crate::node::{Data, Node, names};
use crate::phase::Phase;
use crate::presets;
use crate::registry::{Origin, Registry};
use crate::schema::{INSTANCE_KEYS, NUMBER_KEYS, as_cell};

/// An instance, as a study uses it.
#[derive(Clone)]
pub struct StudyInstance {
    /// What the `instance` column shows.
    pub name: String,
    /// The name of its problem's kind.
    pub kind: String,
    /// Whether its problem is the user's: a program, a function or a kind of their own.
    pub is_users: bool,
    /// The `command` of an external problem, as the study writes it.
    pub command: Option<Vec<String>>,
    /// A hash of its content. Instances of a suite may share it.
    pub content: u64,
    /// What its runs' seeds follow from. No other instance of its phase shares it.
    pub(crate) seed_stream: u64,
    /// A hash of its kind and the other keys that define its fitness.
    pub fitness: u64,
    /// The problem, in its default encoding.
    pub problem: Arc<dyn Problem>,
    /// The names that the study gives its objectives, if any.
    pub objective_names: Vec<String>,
    /// The study's stop rules, with this instance's target.
    pub stop: Stop,
    /// In a suite, the index of the `instance` table that gives it.
    pub table: Option<usize>,
    /// The sort of its genome, by which a preset may choose its keys.
    pub(crate) genome: &'static str,
    /// Instances of one class get the same presets and default operators. They count from 0.
    pub class: usize,
}

impl StudyInstance {
    /// Equal for two instances whose runs would be the same.
    pub fn identity(&self) -> impl std::hash::Hash + Eq + Copy + use<> {
        (self.content, self.fitness, self.stop.target.map(f64::to_bits))
    }
}

/// What presets and default operators depend on.
#[derive(PartialEq, Eq, Hash)]
struct Class {
    kind: String,
    genes: Discriminant<Genes>,
    has_rows: bool,
    genome: &'static str,
}

pub(super) struct InstanceReader<'a> {
    registry: &'a Registry,
    files: Files<'a>,
    stop: Stop,
    /// `stop.target`, if the study has it.
    target: Option<&'a Node>,
    classes: IndexSet<Class>,
    /// The study's first instance, whose goal all others must share.
    first: Option<(String, Description)>,
    pub files_read: Vec<InputFile>,
    pub warnings: IndexSet<String>,
}

impl<'a> InstanceReader<'a> {
    pub fn new(
        registry: &'a Registry,
        files: Files<'a>,
        stop: Stop,
        target: Option<&'a Node>,
    ) -> Self {
        let (classes, first, files_read, warnings) = Default::default();
        Self { registry, files, stop, target, classes, first, files_read, warnings }
    }

    /// The search's instances, and `[problem]` as a manifest holds it.
    pub fn search(
        &mut self,
        table: &Node,
    ) -> Result<(Vec<StudyInstance>, BTreeMap<String, Value>), Failure> {
        if let Some(tables) = self.suite(table, table) {
            let parts = self.suite_parts(&table.without(&[SUITE_KEY]), tables)?;
            return Ok((self.instances(&parts, Phase::Search, true)?, table.values("problem")?));
        }
        let part = Part::whole(table.clone(), self.registry)?;
        let keys = problem::resolved_keys(part.entry, &part.arguments()?);
        Ok((self.instances(&[part], Phase::Search, false)?, keys))
    }

    /// The instances that `[confirm]` names, if it names any.
    pub fn confirmation(
        &mut self,
        problem: &Node,
        confirm: &Node,
    ) -> Result<Option<Vec<StudyInstance>>, Failure> {
        let suite = self.suite(confirm, problem);
        let mut known = vec!["replicates", SUITE_KEY];
        if suite.is_none() && self.suite(problem, problem).is_none() {
            let parameters = names(problem::entry(problem, self.registry)?.parameters);
            known.extend(
                parameters.filter(|key| INSTANCE_KEYS.contains(key) || NUMBER_KEYS.contains(key)),
            );
            known.retain(|&key| key != SUITE_KEY);
        } else if let Some(key) = INSTANCE_KEYS.iter().find(|key| confirm.get(key).is_some()) {
            let advice = format!("in a suite, `{key}` goes in a [[confirm.instance]] table");
            return Err(confirm.nearest(key).refuse(advice));
        }
        confirm.expect_keys("[confirm]", known)?;

        let shared = problem.without(INSTANCE_KEYS);
        if let Some(tables) = suite {
            let parts = self.suite_parts(&shared.without(&[SUITE_KEY]), tables)?;
            return self.instances(&parts, Phase::Confirm, true).map(Some);
        }
        let own = confirm.without(&["replicates"]);
        if own.table("confirm")?.is_empty() {
            return Ok(None);
        }
        let replaces = INSTANCE_KEYS.iter().any(|key| own.get(key).is_some());
        let shared = if replaces { shared } else { problem.clone() };
        let part = Part::whole(merge(shared, own), self.registry)?;
        self.instances(&[part], Phase::Confirm, false).map(Some)
    }

    /// The tables of a suite, unless `instance` is a parameter of the user's own kind.
    fn suite<'n>(&self, table: &'n Node, problem: &Node) -> Option<&'n Node> {
        let kind = problem.get("kind").and_then(Node::text);
        let entry = kind.and_then(|kind| self.registry.find("problem", kind));
        table.get(SUITE_KEY).filter(|_| !entry.is_some_and(|entry| has_parameter(entry, SUITE_KEY)))
    }

    fn suite_parts(&self, shared: &Node, tables: &Node) -> Result<Vec<Part<'a>>, Failure> {
        let is_table = |node: &Node| matches!(node.data, Data::Table(_));
        if tables.items().is_empty() || !tables.items().iter().all(is_table) {
            return Err(tables.refuse(
                "`instance` holds tables, each under [[problem.instance]]; did you mean `instances`?",
            ));
        }
        let parts = tables.items().iter().map(|own| Part::over(shared, own, self.registry));
        let parts: Vec<Part<'a>> = parts.collect::<Result<_, _>>()?;
        // A shared key is for those kinds that have it, but some kind must.
        let mut known: IndexSet<&str> = ["kind", "target"].into();
        known.extend(parts.iter().flat_map(|part| names(part.entry.parameters)));
        if shared.get("kind").is_some() {
            known.extend(names(problem::entry(shared, self.registry)?.parameters));
        }
        shared.expect_keys("[problem]", known)?;
        Ok(parts)
    }

    fn instances(
        &mut self,
        parts: &[Part<'_>],
        phase: Phase,
        is_suite: bool,
    ) -> Result<Vec<StudyInstance>, Failure> {
        let (mut all, mut identities) = (Vec::new(), HashMap::new());
        let mut first_with_content = HashMap::new();
        for (table, part) in parts.iter().enumerate() {
            for mut instance in self.build(part, Purpose::Instances { phase, table })? {
                let identity = instance.identity();
                if *identities.entry(instance.name.clone()).or_insert(identity) != identity {
                    let advice = if is_suite { "give one a `name`" } else { "rename a file" };
                    return Err(part.keys.refuse(format!(
                        "two different instances are named {}; {advice}",
                        instance.name
                    )));
                }
                // The tests take runs on different instances for independent, so one function at
                // several targets must not replay the same runs.
                if *first_with_content.entry(instance.content).or_insert(identity) != identity {
                    let target = instance.stop.target.map_or(u64::MAX, f64::to_bits);
                    instance.seed_stream =
                        [instance.fitness, target].into_iter().fold(instance.content, derive_seed);
                }
                let description = instance.problem.describe();
                let class = Class {
                    kind: instance.kind.clone(),
                    genes: discriminant(&description.shape.genes()),
                    has_rows: description.shape.rows().is_some(),
                    genome: instance.genome,
                };
                instance.table = is_suite.then_some(table);
                instance.class = self.classes.insert_full(class).0;
                self.check_goal(&instance.name, description)
                    .map_err(|cause| part.keys.nearest("goal").refuse(cause))?;
                all.push(instance);
            }
        }
        Ok(all)
    }

    fn check_goal(&mut self, name: &str, own: Description) -> Result<(), String> {
        let goal = goal_in_words(&own);
        let (first_name, first) = self.first.get_or_insert((name.to_owned(), own));
        let first_goal = goal_in_words(first);
        if goal == first_goal {
            return Ok(());
        }
        Err(format!(
            "all instances need the same goal, but that of {first_name} is to {first_goal}, \
             and that of {name} to {goal}"
        ))
    }

    fn build(&mut self, part: &Part<'_>, purpose: Purpose) -> Result<Vec<StudyInstance>, Failure> {
        let (entry, arguments) = (part.entry, part.arguments()?);
        let Constructor::Problem(build) = entry.constructor else {
            unreachable!("the registry gave an operator for a problem")
        };
        let is_external = entry.origin == Origin::External;
        let sources = match part.keys.get("instances") {
            None => Vec::new(),
            Some(patterns) if is_external => self.files.digests(patterns, purpose)?,
            Some(patterns) => self.files.texts(patterns, purpose)?,
        };
        self.files_read.extend(sources.iter().cloned().map(|source| InputFile { purpose, source }));
        let arguments = arguments.with_files(self.files.folder.to_owned(), sources);
        let arguments = arguments.with_bound(entry.bound.clone());
        let built = build(&arguments).map_err(|error| part.keys.blame(&error))?;
        if built.is_empty() {
            return Err(part.keys.refuse("a problem needs at least one instance"));
        }

        let fitness = problem::fitness_hash(entry, &arguments);
        let command = arguments.get("command").filter(|_| is_external);
        let (is_alone, mut instances) = (built.len() == 1, Vec::new());
        for Instance { name, content, problem, warnings, .. } in built {
            let name = match &part.name {
                None => name,
                Some(given) if is_alone => given.clone(),
                Some(given) => format!("{given}-{name}"),
            };
            self.warnings.extend(warnings);
            let description = problem.describe();
            description.check().map_err(|error| part.keys.blame(&error))?;
            let target = target(part.target.as_ref().or(self.target), &description)?;
            let is_unmeasured =
                description.objectives.as_ref().is_some_and(|all| all.reference.is_empty());
            if is_unmeasured && (target.is_some() || self.stop.stagnation.is_some()) {
                let cause = "`target` and `stagnation` look at the hypervolume, which needs a \
                             `reference`: for each objective, a value that is worse than any of interest";
                return Err(part.keys.nearest("goal").refuse(cause));
            }
            let objective_names = problem::objective_names(entry, &arguments, &description)
                .map_err(|cause| part.keys.nearest("names").refuse(cause))?;
            let content = identity::hash([content]);
            instances.push(StudyInstance {
                name: as_cell(&name),
                kind: entry.name.clone(),
                is_users: entry.origin != Origin::BuiltIn,
                command: command.map(|words| words.items().iter().map(Value::to_string).collect()),
                content,
                seed_stream: content,
                fitness,
                genome: presets::genome_sort(&*problem),
                problem,
                objective_names,
                stop: Stop { target, ..self.stop },
                table: None,
                class: 0,
            });
        }
        Ok(instances)
    }
}

fn goal_in_words(description: &Description) -> String {
    let word = |goal: &Goal| match goal {
        Goal::Minimize => "minimize",
        Goal::Maximize => "maximize",
    };
    match &description.objectives {
        None => word(&description.goal).into(),
        Some(all) => format!("[{}]", all.goals.iter().map(word).collect::<Vec<_>>().join(", ")),
    }
}

/// The target that is written, or else the problem's own or its optimum. A noisy problem has none.
fn target(written: Option<&Node>, description: &Description) -> Result<Option<f64>, Failure> {
    let is_noisy = description.reevaluate.is_some();
    let Some(node) = written else {
        return Ok(description.target.or(description.optimum).filter(|_| !is_noisy));
    };
    match node.value().as_real() {
        Some(_) if is_noisy => {
            Err(node.refuse("a `noisy` problem takes no `target`, which a lucky score would reach"))
        }
        target => Ok(target),
    }
}
