//! Another program's runs, from a table with a row for each improvement and one for each run's end.

use std::borrow::Cow;
use std::collections::BTreeMap;

use archipel_analysis::Observation;
use archipel_core::Goal;
use archipel_core::kinds::{Number, suggestion};
use archipel_problems::formats::{FormatError, Record, Table};
use archipel_results::{FolderRuns, InstanceEntry};
use archipel_study::limits::MOST_FILE_BYTES;
use archipel_study::{Algorithm, Failure, Phase, Setting, read_text};
use indexmap::IndexMap;

use super::{Named, Source};

/// The runs of each algorithm in one table.
pub(crate) struct Rival {
    pub algorithms: IndexMap<String, Vec<RivalRun>>,
    is_front: bool,
}

pub(crate) struct RivalRun {
    /// The place of the first folder that has its instance, and the instance's phase and place there.
    pub instance: (usize, Phase, usize),
    /// Counts of evaluations, each with the cost, up to the run's end or its target. It has one or more.
    trace: Vec<(u64, f64)>,
    solved: bool,
}

/// An algorithm of such a table, whose one setting has no parameters.
pub(super) fn algorithm(name: &str) -> Algorithm {
    Algorithm { name: name.to_owned(), axes: Vec::new(), settings: vec![Setting::default()] }
}

const COLUMNS: [&str; 5] = ["algorithm", "instance", "replicate", "evaluations", "fitness"];

impl Rival {
    /// Reads a table. Its goal, and its instances with their targets, are those of the folders.
    pub fn read(source: &Source, folders: &[Named<FolderRuns>]) -> Result<Self, Failure> {
        let text = match source {
            Source::Path(path) => Cow::Owned(read_text(path, MOST_FILE_BYTES)?),
            Source::Table { text, .. } => Cow::Borrowed(text.as_str()),
        };
        let title = source.title();
        let rival = Self::parse(&text, folders)
            .map_err(|error| Failure::input(format!("{title}:{}: {}", error.line, error.cause)))?;
        if rival.algorithms.is_empty() {
            return Err(Failure::input(format!("{title} has no runs below its header")));
        }
        Ok(rival)
    }

    fn parse(text: &str, folders: &[Named<FolderRuns>]) -> Result<Self, FormatError> {
        let manifest = &folders[0].runs.manifest;
        let goal = manifest.goal();
        let (table, known) = (Table::read(text, &COLUMNS)?, instances(folders));
        let places = COLUMNS.map(|name| table.column(name).unwrap_or_default());
        let [algorithm, instance, replicate, evaluations, fitness] = places;

        let mut runs = IndexMap::<_, (&Instance, BTreeMap<u64, (f64, &Record)>)>::new();
        for row in &table.rows {
            let refuse = |cause: String| row.line.error(cause);
            if let Some((name, _)) =
                COLUMNS.iter().zip(places).find(|own| row.cell(own.1).is_empty())
            {
                return Err(refuse(format!("`{name}` is empty")));
            }
            let name = row.cell(instance);
            let Some(own) = known.get(name) else {
                let advice = suggestion(name, &Vec::from_iter(known.keys()));
                return Err(refuse(format!("no folder has an instance named `{name}`; {advice}")));
            };
            let own = own.as_ref().ok_or_else(|| {
                refuse(format!("the folders have two different instances named `{name}`"))
            })?;
            let count = table.number(row, evaluations)?;
            if count < 1.0 || count.fract() != 0.0 {
                let count = row.cell(evaluations);
                return Err(refuse(format!("`evaluations` is {count}, but it counts them from 1")));
            }
            // The worst of all numbers stands for a run that has nothing feasible yet.
            let nothing =
                row.cell(fitness).parse().ok().filter(|&value| goal.orient(value) == f64::INFINITY);
            let cost = goal.orient(nothing.map_or_else(|| table.number(row, fitness), Ok)?);
            let key = (row.cell(algorithm), name, row.cell(replicate));
            let (_, trace) = runs.entry(key).or_insert_with(|| (own, BTreeMap::new()));
            if trace.insert(count as u64, (cost, row)).is_some_and(|earlier| earlier.0 != cost) {
                return Err(refuse(format!(
                    "its run has another fitness at {count} evaluations; each run needs a `replicate` of its own"
                )));
            }
        }

        let mut rival = Self { algorithms: IndexMap::new(), is_front: manifest.has_fronts };
        for ((algorithm, ..), (own, rows)) in runs {
            // A hypervolume may fall, and a noisy run ends on a mean.
            if !manifest.has_fronts && !manifest.has_noise {
                check_improving(&rows, goal)?;
            }
            let target = own.entry.target.map(|target| goal.orient(target));
            let mut trace =
                Vec::from_iter(rows.into_iter().map(|(count, (cost, _))| (count, cost)));
            let solved_at = trace.iter().position(|point| target.is_some_and(|own| point.1 <= own));
            trace.truncate(solved_at.map_or(trace.len(), |place| place + 1));
            let run = RivalRun { instance: own.place, trace, solved: solved_at.is_some() };
            rival.algorithms.entry(algorithm.replace(char::is_control, " ")).or_default().push(run);
        }
        Ok(rival)
    }

    fn runs(&self) -> impl Iterator<Item = &RivalRun> {
        self.algorithms.values().flatten()
    }

    /// The most evaluations that a run spent.
    pub fn longest(&self) -> u64 {
        self.runs().map(|run| run.observation().evaluations).max().unwrap_or(0)
    }

    /// The most that a run spent which did not solve, if there is one.
    pub fn budget(&self) -> Option<u64> {
        self.runs().filter(|run| !run.solved).map(|run| run.observation().evaluations).max()
    }

    /// The last count up to `evaluations` at which every run's best so far is known.
    pub fn last_exact(&self, evaluations: u64) -> u64 {
        let going = self.runs().filter(|run| run.observation().evaluations > evaluations);
        let rows = going.map(|run| run.latest(evaluations).map_or(0, |point| point.0));
        rows.filter(|_| self.is_front).min().unwrap_or(evaluations)
    }

    pub fn cut(&mut self, budget: u64) {
        for run in self.algorithms.values_mut().flatten() {
            if run.observation().evaluations > budget {
                let cost = run.latest(budget).map_or(f64::INFINITY, |point| point.1);
                (run.trace, run.solved) = (vec![(budget, cost)], false);
            }
        }
    }
}

impl RivalRun {
    pub fn observation(&self) -> Observation {
        let (evaluations, cost) = self.trace[self.trace.len() - 1];
        let violation = if cost.is_finite() { 0.0 } else { f64::INFINITY };
        Observation { evaluations, solved: self.solved, cost, violation }
    }

    fn latest(&self, evaluations: u64) -> Option<(u64, f64)> {
        self.trace.iter().copied().rfind(|point| point.0 <= evaluations)
    }
}

/// A fitness that gets worse is most likely that of the opposite goal, or of another run.
fn check_improving(rows: &BTreeMap<u64, (f64, &Record)>, goal: Goal) -> Result<(), FormatError> {
    let mut steps = rows.values().zip(rows.values().skip(1));
    let Some((earlier, later)) = steps.find(|(earlier, later)| later.0 > earlier.0) else {
        return Ok(());
    };
    let [from, to] = [earlier.0, later.0].map(|cost| Number(goal.orient(cost)));
    let better = if goal == Goal::Maximize { "higher" } else { "lower" };
    Err(later.1.line.error(format!(
        "its run's fitness goes from {from} to {to}, but it must be the best so far, and {better} is better"
    )))
}

struct Instance<'a> {
    place: (usize, Phase, usize),
    entry: &'a InstanceEntry,
}

/// The folders' instances by name. A name that stands for several has none.
fn instances(folders: &[Named<FolderRuns>]) -> IndexMap<&str, Option<Instance<'_>>> {
    let mut known = IndexMap::<_, Option<Instance>>::new();
    for (folder, own) in folders.iter().enumerate() {
        for phase in own.runs.manifest.instances.chunk_by(|a, b| a.phase == b.phase) {
            for (place, entry) in phase.iter().enumerate() {
                let instance = Instance { place: (folder, entry.phase, place), entry };
                let first = known.entry(entry.name.as_str()).or_insert(Some(instance));
                first.take_if(|first| first.entry.content() != entry.content());
            }
        }
    }
    known
}
