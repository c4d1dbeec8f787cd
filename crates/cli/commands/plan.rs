//! `archipel plan`.

use std::path::{Path, PathBuf};

use archipel_report::{columns, counted, thousands};
use archipel_results::{Admission, Folder, JournalRuns, Manifest};
use archipel_runner::{CostEstimate, Runner};
use archipel_study::{Algorithm, Failure, Registry, Study};
use clap::Args;
use indicatif::DecimalBytes;

use super::{Exit, Overrides, Threads};
use crate::output::{self, duration};

/// Show a study's size, its time, memory and disk from a short trial, and what makes it unfair
#[derive(Args)]
#[command(after_help = "Example:\n  archipel plan study.toml --set replicates=100 -j 64")]
pub struct Plan {
    /// The study's TOML file [default: the built-in study]
    study: Option<PathBuf>,
    /// The results folder, to see what it holds already [default: results/<the study's file stem>]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    overrides: Overrides,
}

/// A grid that takes longer than this on one thread is worth racing.
const LONG_SECONDS: f64 = 3600.0;

impl Plan {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let study = self.overrides.study(self.study.as_deref(), registry)?;
        let runner = Runner { threads: self.threads.threads, ..Runner::default() };
        let estimate = runner.estimate(&study)?;
        let figures = [stages(&study, &estimate), totals(&study, &estimate)].concat();
        output::print(&format!("{}\n{}", columns(&algorithms(&study)), columns(&figures)))?;
        let folder = super::run::results_folder(self.study.as_deref(), self.output);
        if folder.join("store").is_dir() {
            match stored(&study, &folder) {
                Ok(text) => drop(output::print(&text)?),
                Err(failure) => output::warn(&failure.message),
            }
        }
        for part in study.preset_parts() {
            output::print(&format!("\n{part}\n"))?;
        }
        if let Some(suggestion) = suggestion(&estimate) {
            output::print(&format!("\n{suggestion}\n"))?;
        }
        estimate.warnings.iter().for_each(|warning| output::warn(warning));
        Ok(Exit::Done)
    }
}

fn algorithms(study: &Study) -> Vec<Vec<String>> {
    let mut rows = vec![["algorithm", "settings", "axes"].map(String::from).to_vec()];
    for Algorithm { name, settings, axes, .. } in &study.algorithms {
        rows.push(vec![name.clone(), thousands(settings.len() as u64), axes.join(" ")]);
    }
    rows
}

fn stages(study: &Study, estimate: &CostEstimate) -> Vec<Vec<String>> {
    let setup = &study.setup;
    let size = |settings: usize, instances: usize, replicates| {
        let (settings, instances) =
            (counted(settings as u64, "setting"), counted(instances as u64, "instance"));
        format!("{settings} x {instances} x {}", counted(replicates, "replicate"))
    };
    let mut sizes = Vec::new();
    for (settings, replicates) in estimate.schedule.search_stages() {
        let earlier = if sizes.is_empty() { "" } else { " in all" };
        sizes.push(size(settings, setup.search.instances.len(), replicates) + earlier);
    }
    if let Some(confirm) = &setup.confirm {
        sizes.push(size(study.algorithms.len(), confirm.instances.len(), confirm.replicates));
    }
    estimate
        .schedule
        .stage_names()
        .into_iter()
        .zip(sizes)
        .map(|(name, size)| vec![name, size])
        .collect()
}

fn totals(study: &Study, estimate: &CostEstimate) -> Vec<Vec<String>> {
    let CostEstimate { cost, threads, run_memory, sweep_memory, .. } = *estimate;
    let about = match (estimate.open_ended, estimate.may_end_sooner) {
        (true, _) => "more than",
        (false, true) => "up to about",
        (false, false) => "about",
    };
    let budget = study.setup.search.instances[0]
        .stop
        .evaluations
        .and_then(|each| each.checked_mul(cost.runs));
    let at_most =
        budget.map(|budget| format!(", at most {}", thousands(budget))).unwrap_or_default();
    // Two digits are all that a trial can vouch for.
    let evaluations: f64 = format!("{:.1e}", cost.evaluations).parse().unwrap_or(cost.evaluations);
    let evaluations = (evaluations as u64).min(budget.unwrap_or(u64::MAX));
    let grid = estimate.schedule.as_grid().runs();
    let of_grid = if cost.runs < grid {
        format!(", of the grid's {}", thousands(grid))
    } else {
        String::new()
    };
    let at_once = cost.runs.min(threads as u64);
    let each = DecimalBytes(run_memory);
    let together = DecimalBytes(run_memory.saturating_mul(at_once).saturating_add(sweep_memory));
    let figures = [
        ("runs", format!("{}{of_grid}", thousands(cost.runs))),
        ("evaluations", format!("{about} {}{at_most}", thousands(evaluations))),
        (
            "time",
            format!("{about} {} on {}", duration(cost.seconds), counted(threads as u64, "thread")),
        ),
        (
            "memory",
            format!(
                "about {together} with {} at once, and {each} for the largest",
                counted(at_once, "run")
            ),
        ),
        ("disk", format!("{about} {}", DecimalBytes(cost.bytes as u64))),
    ];
    figures.map(|(name, figure)| vec![name.to_owned(), figure]).to_vec()
}

/// Says which of the runs are yet to be made, and why. Fails as `run` would, but writes nothing.
fn stored(study: &Study, folder: &Path) -> Result<String, Failure> {
    let manifest = Manifest::of(study);
    let change = Admission::check(&Folder::new(folder), study, &manifest)?.change;
    let JournalRuns { runs, set_aside, .. } = JournalRuns::read(folder, &manifest)?;
    let (kept, left) = (runs.len() as u64, manifest.runs.saturating_sub(runs.len() as u64));
    let mut text = format!(
        "\n{} holds {} of these, which leaves {} to make.\n",
        folder.display(),
        thousands(kept),
        counted(left, "run")
    );
    if set_aside > 0 {
        text += &format!(
            "It also keeps {} of earlier studies.\n",
            counted(set_aside as u64, "stored run")
        );
    }
    if let Some(change) = change.filter(|_| set_aside > 0 && left > 0) {
        let fate =
            if change.starts_with("`log.") { "are made again" } else { "go on, or are made again" };
        text += &format!("Its runs {fate}, as {change}.\n");
    }
    Ok(text)
}

/// Suggests a race where it would at least halve a long search.
fn suggestion(estimate: &CostEstimate) -> Option<String> {
    let CostEstimate { cost, cost_as_race: race, threads, .. } = *estimate;
    let is_long = cost.seconds * cost.runs.min(threads as u64) as f64 > LONG_SECONDS;
    (is_long && 2 * race.runs <= cost.runs).then(|| {
        format!(
            "A race drops poor settings early, and would take {} and about {}.\nTo use one, put method = \"race\" under [search].",
            counted(race.runs, "run"),
            duration(race.seconds)
        )
    })
}
