//! What the islands did, in sentences and a table: for `archipel explain`, and for the page.
//!
//! Every run with islands stores the route of its best solution. The first replicate of a setting
//! also stores a summary, so nothing here makes a run again.

mod gain;
mod run;
mod setting;

use std::path::Path;

use archipel_results::{FolderRuns, Slot, StoredResult};
use archipel_study::Failure;
use archipel_study::identity::RunId;

use crate::formats::terminal;
use crate::{Comparison, Report};
pub(crate) use run::IslandRun;
pub(crate) use setting::of_setting;

/// The places of the best settings that have islands.
pub(crate) fn with_islands(results: &FolderRuns, comparison: &Comparison) -> Vec<usize> {
    let has_islands = |&series: &usize| {
        let (algorithm, setting) = comparison.best_settings[series].place;
        results.manifest.algorithms[algorithm].settings[setting].islands() > 1
    };
    (0..comparison.best_settings.len()).filter(has_islands).collect()
}

/// The first run of a slot's setting on its instance, if it is stored.
pub(crate) fn first_run(
    results: &mut FolderRuns,
    slot: Slot,
) -> Result<Option<(RunId, StoredResult)>, Failure> {
    let Some(&run) = results.group(slot).first() else { return Ok(None) };
    Ok(results.record(&run)?.map(|stored| (run.id, stored.result)))
}

/// For the terminal: each best setting that has islands, and its first run.
pub fn explain_folder(folder: &Path) -> Result<String, Failure> {
    let (comparison, results) = &mut Report::read(folder)?.into_parts();
    let mut blocks = Vec::new();
    for series in with_islands(results, comparison) {
        let best = &comparison.best_settings[series];
        let title = format!("{} {}", best.algorithm, best.label);
        blocks.push(terminal::points(title.trim_end(), &of_setting(results, comparison, series)?));
        for (instance, name) in comparison.instances.iter().enumerate() {
            if let Some((id, result)) = first_run(results, comparison.slot(series, instance))?
                && !result.extras.summary.is_empty()
            {
                blocks.push(explain_run(&format!("Its first run on {name}, {id}"), &result));
                break;
            }
        }
    }
    if blocks.is_empty() {
        return Err(Failure::input(
            "no best setting has more than one island; to explain another run, give its `run_id`",
        ));
    }
    Ok(blocks.join("\n"))
}

/// What one run's islands did, for the terminal. Without a summary, that is the route alone.
pub fn explain_run(title: &str, result: &StoredResult) -> String {
    let run = IslandRun::of(result);
    let table = run.table().map(|table| format!("\n{}", terminal::table(table)));
    terminal::points(title, &run.sentences()) + &table.unwrap_or_default()
}

#[cfg(test)]
mod tests;
