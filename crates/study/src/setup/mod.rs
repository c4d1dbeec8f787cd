//! What all of a study's algorithms share: the seed, the instances, and when to stop and log.

mod instances;
mod part;
mod problem;
mod variables;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use archipel_core::Goal;
use archipel_core::kinds::{Arguments, Parameter, Value};
use archipel_islands::{Log, LoggedGenerations, Stop};
use indexmap::IndexSet;

use instances::InstanceReader;
pub use instances::StudyInstance;
pub use problem::binds_results;
use problem::values;

use crate::failure::Failure;
use crate::files::{Files, InputFile};
use crate::node::{Node, names};
use crate::phase::Phase;
use crate::registry::Registry;
use crate::schema;

/// One phase's replicates and instances.
#[derive(Clone)]
pub struct PhaseSetup {
    /// The runs of a setting on an instance.
    pub replicates: u64,
    /// At least one.
    pub instances: Vec<StudyInstance>,
}

/// All of a study but its algorithms.
pub struct Setup {
    /// Every run's seed follows from it.
    pub seed: u64,
    /// The goal of every instance.
    pub goal: Goal,
    /// Where the study's paths and its program start from.
    pub folder: PathBuf,
    /// What is logged.
    pub log: Log,
    /// At most this many of each algorithm's settings run.
    pub samples: Option<usize>,
    /// The search.
    pub search: PhaseSetup,
    /// The confirmation, if the study has one.
    pub confirm: Option<PhaseSetup>,
    /// The files that the study names.
    pub files: Vec<InputFile>,
    /// All of this as a study would write it, with the defaults spelled out.
    pub resolved: BTreeMap<String, Value>,
    pub(crate) warnings: IndexSet<String>,
}

impl Setup {
    pub(crate) fn read(
        root: &Node,
        files: Files<'_>,
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let top = root.arguments("", schema::TOP, None)?;
        let stop = section(root, "stop", schema::STOP)?;
        let log = section(root, "log", schema::LOG)?;
        let search = section(root, "search", schema::SEARCH)?;
        let Some(problem) = root.get("problem") else {
            return Err(
                root.refuse("the study has no [problem]; `archipel init` writes one to start from")
            );
        };
        // A stored study has been run, so its pairs are choices.
        if files.given.is_none() {
            root.get("confirm")
                .into_iter()
                .chain([problem])
                .try_for_each(variables::expect_no_pairs)?;
        }
        let problem = &variables::with_order(problem);
        let (mut resolved, mut limits) = (values(&top), values(&stop));
        let rules = stop_rules(&stop);
        if let Some(budget) = rules.evaluations {
            limits.insert("evaluations".into(), Value::Integer(budget as i64));
        }
        resolved.insert("stop".into(), Value::Table(limits));
        resolved.insert("log".into(), Value::Table(values(&log)));
        if root.get("search").is_some() {
            resolved.insert("search".into(), Value::Table(values(&search)));
        }

        let target = root.get("stop").and_then(|stop| stop.get("target"));
        let mut reader = InstanceReader::new(registry, files, rules, target);
        let (instances, keys) = reader.search(problem)?;
        resolved.insert("problem".into(), Value::Table(keys));
        let mut confirm = None;
        if let Some(table) = &root.get("confirm").map(variables::with_order) {
            let replicates =
                table.arguments("confirm.", &[schema::REPLICATES], None)?.integer("replicates");
            let own = reader.confirmation(problem, table)?;
            let instances = own.unwrap_or_else(|| instances.clone());
            confirm = Some(PhaseSetup { replicates: replicates as u64, instances });
            let mut keys = table.values("confirm")?;
            keys.insert("replicates".into(), Value::Integer(replicates));
            resolved.insert("confirm".into(), Value::Table(keys));
        }

        let mut warnings = reader.warnings;
        if search.word("method") != "race" && search.integer("first") > 1 {
            warnings.insert("`search.first` has no effect without `method = \"race\"`".into());
        }
        Ok(Self {
            seed: top.integer("seed") as u64,
            goal: instances[0].problem.describe().goal,
            folder: files.folder.to_owned(),
            log: logging(&log),
            samples: search.get("samples").map(|_| search.count("samples")),
            search: PhaseSetup { replicates: top.integer("replicates") as u64, instances },
            confirm,
            files: reader.files_read,
            resolved,
            warnings,
        })
    }

    /// A phase's setup, if the study has that phase.
    pub fn phase(&self, phase: Phase) -> Option<&PhaseSetup> {
        match phase {
            Phase::Search => Some(&self.search),
            Phase::Confirm => self.confirm.as_ref(),
        }
    }

    /// The phases that the study has, in order.
    pub fn phases(&self) -> impl Iterator<Item = (Phase, &PhaseSetup)> {
        [Phase::Search, Phase::Confirm]
            .into_iter()
            .filter_map(|phase| Some((phase, self.phase(phase)?)))
    }

    /// The instances of both phases. One that is in both comes twice.
    pub fn instances(&self) -> impl Iterator<Item = &StudyInstance> {
        self.phases().flat_map(|(_, own)| &own.instances)
    }

    /// The first instance of each class, in the order of the classes.
    pub(crate) fn classes(&self) -> Vec<&StudyInstance> {
        let mut firsts = Vec::new();
        for instance in self.instances() {
            if instance.class == firsts.len() {
                firsts.push(instance);
            }
        }
        firsts
    }

    /// Drops each instance that repeats an earlier one, whose runs it would only copy.
    pub(crate) fn drop_repeats(&mut self) {
        for phase in [&mut self.search].into_iter().chain(&mut self.confirm) {
            let mut names = HashMap::new();
            phase.instances.retain(|instance| {
                let name = &instance.name;
                let Some(earlier) = names.get(&instance.identity()) else {
                    names.insert(instance.identity(), name.clone());
                    return true;
                };
                self.warnings
                    .insert(format!("the instance {name} repeats {earlier}, and runs once"));
                false
            });
        }
    }
}

fn section(root: &Node, key: &str, parameters: &[Parameter]) -> Result<Arguments, Failure> {
    let section = root.section(key)?;
    section.expect_keys(&format!("[{key}]"), names(parameters))?;
    section.arguments(&format!("{key}."), parameters, None)
}

/// The rules of `[stop]` but for the target, which each instance has for itself.
fn stop_rules(stop: &Arguments) -> Stop {
    let count = |name| stop.get(name).and_then(Value::as_integer).map(|count| count as u64);
    let rules = Stop {
        evaluations: count("evaluations"),
        generations: count("generations"),
        stagnation: count("stagnation"),
        seconds: stop.get("seconds").and_then(Value::as_real),
        target: None,
    };
    if rules == Stop::default() {
        return Stop { evaluations: Some(schema::DEFAULT_BUDGET as u64), ..rules };
    }
    rules
}

fn logging(log: &Arguments) -> Log {
    Log {
        history: match log.get("history") {
            Some(&Value::Integer(stride)) => LoggedGenerations::Every(stride as u64),
            _ if log.word("history") == "none" => LoggedGenerations::Never,
            _ => LoggedGenerations::Auto,
        },
        islands: log.flag("islands"),
        migrations: log.flag("migrations"),
        population: log.flag("population"),
        evaluations: log.flag("evaluations"),
        ..Log::default()
    }
}
