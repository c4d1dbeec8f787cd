//! The runs in a folder's runs.csv and timing.csv, whose rows may be in any order.

use std::collections::HashMap;
use std::path::Path;

use archipel_analysis::Observation;
use archipel_study::identity::RunId;
use archipel_study::{Failure, Phase};

use super::finished::{Finished, RunSummary};
use crate::csv_rows::CsvRows;
use crate::schedule::Slot;
use crate::store::{Index, Manifest, listed_runs};
use crate::tables::Table;

pub(super) fn read(folder: &Path, manifest: &Manifest) -> Result<Finished, Failure> {
    let mut rows = CsvRows::open(folder, Table::Runs.file_name(), "run_id")?;
    let (index, timing) = (Index::of(manifest), timing(folder)?);
    let mut finished = Finished::default();
    while rows.advance()? {
        let run = summary(&rows, manifest, &index)?;
        if !finished.add(RunSummary { seconds: timing.get(&run.id).copied(), ..run }) {
            return Err(rows.refuse(&format!("the run {} is listed twice", run.id)));
        }
    }
    Ok(finished)
}

fn summary(row: &CsvRows, manifest: &Manifest, index: &Index) -> Result<RunSummary, Failure> {
    let slot = Slot { replicate: row.count("replicate")?, ..group(row, index)? };
    let cost = match row.number("best")? {
        Some(best) if manifest.maximise => -best,
        Some(best) => best,
        None if row.has("violation") || row.has("failures") => f64::INFINITY,
        None => return Err(row.refuse("`best` is empty")),
    };
    let violation = if row.has("violation") { row.number("violation")? } else { None };
    // In a suite, an instance without constraints leaves the cell empty too.
    let unstated = if cost.is_finite() || !row.has("violation") { 0.0 } else { f64::INFINITY };
    Ok(RunSummary {
        id: row.run_id()?,
        slot,
        observation: Observation {
            evaluations: row.count("evaluations")?,
            solved: manifest.instance(slot).target.is_some() && row.flag("solved")?,
            cost,
            violation: violation.unwrap_or(unstated),
        },
        failures: if row.has("failures") { row.count("failures")? } else { 0 },
        generations: row.count("generations")?,
        seconds: None,
    })
}

/// The first replicate of the setting and instance that a row is about.
pub(super) fn group(row: &CsvRows, index: &Index) -> Result<Slot, Failure> {
    let phase = row.phase()?;
    let (name, id) = (row.text("algorithm")?, row.text("setting")?);
    let (algorithm, setting) = index.setting(name, id).ok_or_else(|| {
        row.refuse(&format!("the study has no algorithm `{name}` with the setting `{id}`"))
    })?;
    let instance =
        row.parse("instance", "an instance of the study", |name| index.instance(phase, name))?;
    Ok(Slot { phase, algorithm, setting, instance, replicate: 1 })
}

/// The algorithms and settings that runs.csv confirms, and then those that chosen.csv names.
pub(super) fn choices(folder: &Path, manifest: &Manifest) -> Vec<(usize, usize)> {
    let index = Index::of(manifest);
    let confirming = listed_runs(folder).filter(|(_, run)| run.phase == Phase::Confirm);
    let mut choices: Vec<_> =
        confirming.filter_map(|(_, run)| index.setting(&run.algorithm, &run.setting)).collect();
    if let Ok(mut rows) = CsvRows::open(folder, Table::Chosen.file_name(), "setting") {
        while let Ok(true) = rows.advance() {
            let names = rows.text("algorithm").ok().zip(rows.text("setting").ok());
            choices.extend(names.and_then(|(algorithm, id)| index.setting(algorithm, id)));
        }
    }
    choices
}

/// A run as runs.csv lists it.
pub struct ListedRun {
    /// All but its seed and its solution.
    pub summary: RunSummary,
    /// Its seed.
    pub seed: u64,
    /// Its `solution` cell.
    pub solution: String,
}

impl ListedRun {
    /// Every row of a folder's runs.csv.
    pub fn read(folder: &Path, manifest: &Manifest) -> Result<HashMap<RunId, Self>, Failure> {
        let mut rows = CsvRows::open(folder, Table::Runs.file_name(), "run_id")?;
        let (index, mut listed) = (Index::of(manifest), HashMap::new());
        while rows.advance()? {
            let (summary, seed) = (summary(&rows, manifest, &index)?, rows.count("seed")?);
            listed.insert(
                summary.id,
                Self { summary, seed, solution: rows.text("solution")?.into() },
            );
        }
        Ok(listed)
    }
}

fn timing(folder: &Path) -> Result<HashMap<RunId, f64>, Failure> {
    let mut timing = HashMap::new();
    if let Some(mut rows) = CsvRows::open_if_present(folder, Table::Timing.file_name(), "run_id")? {
        while rows.advance()? {
            if let Some(seconds) = rows.number("seconds")? {
                timing.insert(rows.run_id()?, seconds);
            }
        }
    }
    Ok(timing)
}
