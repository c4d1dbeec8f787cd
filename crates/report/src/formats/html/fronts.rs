//! The data of the pictures of fronts.

use archipel_core::solution::json_array;
use archipel_results::{FolderRuns, MergedFront, MergedPoint, RunSummary};
use archipel_study::Failure;
use serde_json::{Value, json};

use super::runs::{Room, thinned};
use super::text::isolated;
use crate::Comparison;
use crate::solution::Drawing;

/// Adds an instance's objectives and fronts to its data, given the front of all its runs.
pub(super) fn add(
    results: &mut FolderRuns,
    comparison: &Comparison,
    instance: usize,
    MergedFront { objectives, points, .. }: &MergedFront,
    room: Room,
    data: &mut Value,
) -> Result<(), Failure> {
    let named = objectives.names.iter().zip(&objectives.maximise);
    data["objectives"] =
        named.map(|(name, own)| json!({ "name": isolated(name), "maximise": own })).collect();
    data["frontSize"] = points.len().into();
    let drawn = Vec::from_iter(thinned(points, room.front_points * comparison.best_settings.len()));
    for series in 0..comparison.best_settings.len() {
        let slot = comparison.slot(series, instance);
        let Some(run) = &results.median_run(slot) else { continue };
        let own = drawn.iter().filter(|point| point.run.slot.algorithm == slot.algorithm);
        let merged = |MergedPoint { run, objectives, solution }: &&MergedPoint| {
            point(run, objectives, solution.clone())
        };
        data["settings"][series]["mergedFront"] = own.map(merged).collect();
        let front = results.record(run)?.map(|own| own.result.extras.front).unwrap_or_default();
        data["settings"][series]["medianFront"] = thinned(&front, room.front_points)
            .map(|own| point(run, &own.objectives, json_array(&own.solution)))
            .collect();
    }
    Ok(())
}

fn point(run: &RunSummary, objectives: &[f64], solution: String) -> Value {
    let solution = Drawing::written(solution);
    json!({ "run": run.id.to_string(), "objectives": objectives, "solution": solution })
}
