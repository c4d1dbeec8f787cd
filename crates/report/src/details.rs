//! What the pictures show, beyond the comparison's figures.
//!
//! It is read for the first few instances and algorithms only, so its cost does not grow with the grid.

use archipel_analysis::median;
use archipel_results::{FolderRuns, Quartiles, RunSummary, Slot};
use archipel_study::Failure;

use crate::document::numbers::counted;
use crate::document::tables::instances_named;
use crate::solution::DrawnSolution;
use crate::{Comparison, warnings};

/// More lines in one chart could not be told apart.
pub(crate) const MOST_ALGORITHMS: usize = 6;
/// Goes with a picture of convergence under noise.
pub(crate) const NOISE_NOTE: &str =
    "Luck flatters these curves: they show the best single score, and only at their end the mean.";
const MOST_INSTANCES: usize = 4;
/// The runs of a setting whose histories are read.
const MOST_HISTORIES: usize = 30;
const DIVERSITY_POINTS: i32 = 40;

/// All that a page shows beside the comparison.
pub(crate) struct Details {
    pub title: String,
    /// The study's size, in a line.
    pub summary: String,
    pub study: StudyText,
    pub has_journals: bool,
    /// Those that `run` gives of the runs themselves, which a reader of the page has not seen.
    pub warnings: Vec<String>,
    /// Over all the instances that have a target.
    pub pooled: Vec<Successes>,
    pub instances: Vec<InstanceDetails>,
}

pub(crate) struct StudyText {
    pub text: String,
    /// False for a folder that does not keep its study, where the text lacks the algorithms.
    pub is_whole: bool,
    /// Whether its fitness is a Python function, which the command cannot call.
    pub needs_python: bool,
    pub has_program: bool,
    /// The command that runs it again, once it is saved as study.toml.
    pub command: String,
}

pub(crate) struct InstanceDetails {
    pub name: String,
    pub settings: Vec<SettingDetails>,
    /// Empty if it has no target.
    pub successes: Vec<Successes>,
    pub best_solution: Option<DrawnSolution>,
}

/// A best setting on one instance.
#[derive(Default)]
pub(crate) struct SettingDetails {
    pub algorithm: String,
    /// Its place among the best settings, which gives it the same style in every chart.
    pub series: usize,
    /// Evaluations, each with the quartiles of the best so far.
    pub curve: Vec<(u64, Quartiles)>,
    /// Evaluations, each with the median diversity.
    pub diversity: Vec<(f64, f64)>,
    /// The objectives of each point of its median run's front.
    pub front: Vec<Vec<f64>>,
    pub runs: Vec<RunSummary>,
}

/// When a best setting's runs solved.
pub(crate) struct Successes {
    pub algorithm: String,
    pub series: usize,
    pub runs: usize,
    /// The evaluations of those that did, in rising order.
    pub times: Vec<u64>,
    pub longest_run: u64,
}

impl Details {
    pub fn read(results: &mut FolderRuns, comparison: &Comparison) -> Result<Self, Failure> {
        let mut instances = InstanceDetails::with_curves(results, comparison, MOST_INSTANCES)?;
        for (index, instance) in instances.iter_mut().enumerate() {
            instance.successes = successes(results, comparison, &[index]);
            instance.best_solution = DrawnSolution::read(results, &instance.name)?;
            for setting in &mut instance.settings {
                setting.diversity = median_diversity(results, &setting.runs)?;
                if results.manifest.has_fronts {
                    let mut runs = setting.runs.clone();
                    runs.sort_by(|a, b| a.observation.cost.total_cmp(&b.observation.cost));
                    setting.front = results.front(&runs[runs.len() / 2])?;
                }
            }
        }
        let manifest = &results.manifest;
        let settings: usize =
            manifest.algorithms.iter().map(|algorithm| algorithm.settings.len()).sum();
        let place = instances_named(comparison);
        let names = manifest.algorithms.iter().map(|algorithm| algorithm.name.as_str());
        let algorithms = match Vec::from_iter(names)[..] {
            [only] => only.to_owned(),
            [first, second] => format!("{first} and {second}"),
            ref all => counted(all.len() as u64, "algorithm"),
        };
        Ok(Self {
            title: format!("{algorithms} on {place}"),
            summary: format!(
                "{} of {}, made by {}.",
                counted(results.runs.len() as u64, "run"),
                counted(settings as u64, "setting"),
                manifest.program
            ),
            study: StudyText {
                command: command(&manifest.sets),
                is_whole: manifest.text.is_some(),
                needs_python: manifest.kind() == "python",
                has_program: manifest.command().is_some(),
                text: manifest
                    .text
                    .clone()
                    .unwrap_or_else(|| toml::to_string(&manifest.study).unwrap_or_default()),
            },
            has_journals: results.has_journals(),
            warnings: warnings::of_runs(results),
            pooled: successes(results, comparison, &Vec::from_iter(0..comparison.instances.len())),
            instances,
        })
    }
}

impl InstanceDetails {
    /// The first `count` instances, with their curves and nothing else.
    pub fn with_curves(
        results: &mut FolderRuns,
        comparison: &Comparison,
        count: usize,
    ) -> Result<Vec<Self>, Failure> {
        let (mut instances, mut slots) = (Vec::new(), Vec::new());
        for (index, name) in comparison.instances.iter().enumerate().take(count) {
            let mut settings = Vec::new();
            for (series, best) in comparison.best_settings.iter().enumerate().take(MOST_ALGORITHMS)
            {
                let slot = slot(comparison, series, index);
                let (runs, algorithm) = (results.group(slot).to_vec(), best.algorithm.clone());
                if !runs.is_empty() {
                    settings.push(SettingDetails { algorithm, series, runs, ..Default::default() });
                    slots.push(slot);
                }
            }
            instances.push(Self {
                name: name.clone(),
                settings,
                successes: Vec::new(),
                best_solution: None,
            });
        }
        let settings = instances.iter_mut().flat_map(|instance| &mut instance.settings);
        for (setting, curve) in settings.zip(results.curves(&slots)?) {
            setting.curve = curve;
        }
        Ok(instances)
    }
}

fn command(sets: &[String]) -> String {
    let sets = sets.iter().flat_map(|set| ["--set", set]);
    let words = ["archipel", "run", "study.toml"].into_iter().chain(sets);
    // Only a NUL cannot be quoted, and the TOML of a `--set` holds none.
    shlex::try_join(words).unwrap_or_default()
}

/// The first replicate of one of a comparison's best settings on one of its instances.
fn slot(comparison: &Comparison, best: usize, instance: usize) -> Slot {
    let (algorithm, setting) = comparison.best_settings[best].place;
    let instance = comparison.instance_places[instance];
    Slot { phase: comparison.phase, algorithm, setting, instance, replicate: 1 }
}

/// For each algorithm drawn, its runs on those of the instances that have a target.
fn successes(results: &FolderRuns, comparison: &Comparison, instances: &[usize]) -> Vec<Successes> {
    let drawn = comparison.best_settings.iter().enumerate().take(MOST_ALGORITHMS);
    let each = drawn.filter_map(|(series, best)| {
        let has_target =
            |&&index: &&usize| best.result(index).is_some_and(|own| own.success.is_some());
        let groups = instances.iter().filter(has_target);
        let runs = groups.flat_map(|&index| results.group(slot(comparison, series, index)));
        let runs: Vec<_> = runs.map(|run| run.observation).collect();
        let mut times: Vec<u64> =
            runs.iter().filter(|run| run.solved).map(|run| run.evaluations).collect();
        times.sort_unstable();
        let longest_run = runs.iter().map(|run| run.evaluations).max()?;
        Some(Successes {
            algorithm: best.algorithm.clone(),
            series,
            runs: runs.len(),
            times,
            longest_run,
        })
    });
    each.collect()
}

/// The median diversity at counts of evaluations that are evenly spaced on a log scale. It ends
/// where fewer than a quarter of the runs are still going, as a median of few would jump about.
fn median_diversity(
    results: &mut FolderRuns,
    runs: &[RunSummary],
) -> Result<Vec<(f64, f64)>, Failure> {
    let mut histories = Vec::new();
    for run in runs.iter().take(MOST_HISTORIES) {
        histories.push(results.diversity(run)?);
    }
    histories.retain(|history| !history.is_empty());
    histories.sort_by_key(|history| history[history.len() - 1].0);
    let Some(first) = histories.iter().map(|history| history[0].0).max() else {
        return Ok(Vec::new());
    };
    let last = histories[histories.len() * 3 / 4].last().map_or(first, |row| row.0);
    let point = |step: i32| {
        let share = f64::from(step) / f64::from(DIVERSITY_POINTS);
        let count = (first as f64 * libm::pow(last as f64 / first as f64, share)).round() as u64;
        let going = histories.iter().filter(|history| history[history.len() - 1].0 >= count);
        let latest =
            going.map(|history| history[history.partition_point(|row| row.0 <= count) - 1].1);
        (count as f64, median(latest))
    };
    Ok((0..=DIVERSITY_POINTS).filter(|_| last > first).map(point).collect())
}
