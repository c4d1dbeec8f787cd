//! What the scripts draw, as JSON: one block for the study, and one for each instance.
//!
//! A number that is not finite becomes `null`.

use archipel_results::FolderRuns;
use archipel_study::Failure;
use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::axes::AxisTests;
use super::runs::{self, Room};
use super::text::isolated;
use super::{fronts, islands};
use crate::document::numbers::Digits;
use crate::solution::{self, Drawing, Drawings};
use crate::{AxisEffect, Comparison, GridEffects};

/// The solutions of further instances are left to runs.csv.
const MOST_SOLUTION_BYTES: usize = 2_000_000;
/// The islands on further instances are left to `archipel explain`.
const MOST_ISLAND_BYTES: usize = 3_000_000;

/// All the blocks of data.
pub(super) fn blocks(
    comparison: &Comparison,
    axes: &AxisTests,
    results: Option<&mut FolderRuns>,
) -> Result<Markup, Failure> {
    let (mut study, mut instances) = (of_study(comparison), String::new());
    study["axisTests"] = axes.data();
    if let Some(results) = results {
        study["maximise"] = results.manifest.maximise.into();
        let all = Vec::from_iter(0..comparison.instances.len());
        let optima = runs::counted_optima(results, comparison);
        study["manyTargets"] = optima.is_some().into();
        for series in 0..comparison.best_settings.len() {
            study["algorithms"][series]["pooled"] =
                json!(runs::reached(results, comparison, series, &all, optima.as_deref())?);
        }
        instances = of_instances(comparison, results, optima.as_deref())?;
    }
    Ok(PreEscaped(block("study-data", &study) + &instances))
}

/// No `<` is left in it, so that a user's text cannot end the script.
fn block(id: &str, data: &Value) -> String {
    let json = data.to_string().replace('<', "\\u003c");
    html! { script type="application/json" id=(id) { (PreEscaped(json)) } "\n" }.into_string()
}

fn of_study(comparison: &Comparison) -> Value {
    let algorithms = comparison.best_settings.iter().enumerate().map(|(series, best)| {
        let contrasts = best.results.iter().enumerate().filter_map(|(instance, result)| {
            let contrast = result.as_ref()?.contrast?;
            Some((instance, runs::rounded(contrast.a12), contrast.verdict().name()))
        });
        json!({
            "name": isolated(&best.algorithm),
            "wins": Vec::from_iter(contrasts),
            "rank": comparison.ranking.as_ref().map(|ranking| ranking.mean_ranks[series]),
            "grid": comparison.grids.iter().find(|grid| grid.algorithm == best.algorithm).map(grid),
            "pooled": [],
        })
    });
    json!({
        "measure": comparison.measure,
        "baseline": isolated(&comparison.baseline),
        "instances": Vec::from_iter(comparison.instances.iter().map(|name| isolated(name))),
        "algorithms": Vec::from_iter(algorithms),
        "criticalDifference": comparison.ranking.as_ref().and_then(|all| all.critical_difference),
    })
}

fn grid(grid: &GridEffects) -> Value {
    let axis = |axis: &AxisEffect| {
        let numbers: Option<Vec<f64>> =
            axis.values.iter().map(|(value, _)| value.parse().ok()).collect();
        let digits = Digits::telling_apart(numbers.iter().flatten().copied(), 3);
        let label = |(value, _): &(String, f64)| match value.parse::<f64>() {
            Ok(number) if numbers.is_some() && number.fract().abs() > 0.0 => digits.fitness(number),
            _ => isolated(value),
        };
        json!({
            "name": isolated(&axis.name),
            "values": Vec::from_iter(axis.values.iter().map(label)),
            "valueScores": Vec::from_iter(axis.values.iter().map(|&(_, score)| runs::rounded(score))),
            "isNumeric": numbers.is_some(),
            "places": axis.places,
            "chosen": axis.chosen,
        })
    };
    json!({
        "axes": Vec::from_iter(grid.axes.iter().map(axis)),
        "scores": Vec::from_iter(grid.scores.iter().copied().map(runs::rounded)),
    })
}

fn of_instances(
    comparison: &Comparison,
    results: &mut FolderRuns,
    optima: Option<&[f64]>,
) -> Result<String, Failure> {
    let (algorithms, instances) = (comparison.best_settings.len(), comparison.instances.len());
    let room = Room::for_each_of(algorithms * instances);
    let slots = (0..instances)
        .flat_map(|instance| (0..algorithms).map(move |series| comparison.slot(series, instance)));
    let mut curves = results.curves(&Vec::from_iter(slots))?.into_iter();
    let (best_runs, mut drawings) = (results.best_runs(), Drawings::of(results));
    // A folder without fronts.csv, as one that is not yet gathered, has none.
    let merged_fronts = results.merged_fronts().unwrap_or_default();
    let distinct = results.manifest.distinct_instances();
    let places = Vec::from_iter((0..instances).map(|own| distinct.place(comparison.slot(0, own))));
    let with_islands = crate::islands::with_islands(results, comparison);
    let (mut blocks, mut solution_bytes, mut island_bytes) = (String::new(), 0, 0);
    for (instance, place) in places.into_iter().enumerate() {
        let mut settings = Vec::new();
        for (series, curve) in curves.by_ref().take(algorithms).enumerate() {
            let mut own = runs::of_setting(results, comparison, (series, instance), curve, room)?;
            if own.is_object() {
                own["reached"] =
                    json!(runs::reached(results, comparison, series, &[instance], optima)?);
            }
            settings.push(own);
        }
        let has_room = island_bytes <= MOST_ISLAND_BYTES;
        for &series in &with_islands {
            let own = match has_room {
                true => islands::data(results, comparison, series, instance)?,
                false => Some(
                    json!({ "heading": "The page has no room for more runs: `archipel explain` tells of any." }),
                ),
            };
            if let Some(own) = own.filter(|_| settings[series].is_object()) {
                island_bytes += own.to_string().len();
                settings[series]["islands"] = own;
            }
        }
        let slot = comparison.slot(0, instance);
        let target = results.manifest.instance(slot).target;
        let mut data = json!({ "target": target, "settings": settings });
        if results.manifest.has_fronts {
            if let Some(front) = merged_fronts.get(place) {
                fronts::add(results, comparison, instance, front, room, &mut data)?;
            }
        } else if solution_bytes > MOST_SOLUTION_BYTES {
            data["solution"] = json!({ "source": "The page has no room for more solutions. runs.csv has each run's." });
        } else if let Some(run) = best_runs[place] {
            let (cell, manifest) = (results.solution(&run)?, &results.manifest);
            let entry = manifest.instance(slot);
            let source = isolated(&solution::source(manifest, entry, &run));
            let drawing = drawings.draw(entry, &manifest.problem_keys(entry), &cell);
            let drawing = drawing.unwrap_or_else(|| Drawing::written(cell));
            data["solution"] = json!({ "source": source, "drawing": drawing });
            solution_bytes += data["solution"].to_string().len();
        }
        blocks += &block(&format!("instance-data-{instance}"), &data);
    }
    Ok(blocks)
}
