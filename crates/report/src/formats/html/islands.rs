//! The page's account of the islands: `explain`'s sentences, and the first runs in pictures.

use archipel_islands::summary::{IslandState, Snapshot};
use archipel_results::{FolderRuns, StoredResult};
use archipel_study::Failure;
use archipel_study::identity::RunId;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::figures::{Figure, of_study};
use super::runs::{rounded, thinned};
use super::text::isolated;
use crate::Comparison;
use crate::islands::{self, IslandRun};

const MOST_SNAPSHOTS: usize = 64;

const FIGURES: [Figure; 5] = [
    of_study(
        "origins",
        "Where each island's best came from",
        "The colour is the origin of its best member: the island on which that member's line of \
         descent began. When one colour fills all rows, that origin has taken over.",
    ),
    of_study(
        "topology",
        "The topology",
        "The thicker an arrow, the more descendants its migrants left one interval later. A dashed \
         one has none that are known. An island is larger the more evaluations it made.",
    ),
    of_study(
        "island-progress",
        "Each island's best",
        "The broad line follows the islands on which the best solution's ancestors lived. A ring is \
         a migration, and the star is the solution.",
    ),
    of_study(
        "island-distance",
        "How far apart the islands are",
        "The distance of each island's best from the run's best. 0 is the same genome, and 1 a wholly different one.",
    ),
    of_study(
        "island-shares",
        "Each island's share of the evaluations",
        "At each moment, and not summed over the run.",
    ),
];

pub(super) fn section(
    results: &mut FolderRuns,
    comparison: &Comparison,
) -> Result<Markup, Failure> {
    let mut blocks = Vec::new();
    for series in islands::with_islands(results, comparison) {
        let best = &comparison.best_settings[series];
        let sentences = islands::of_setting(results, comparison, series)?;
        let first = islands::first_run(results, comparison.slot(series, 0))?;
        let told = first.map(|(id, result)| (id, IslandRun::of(&result).sentences()));
        blocks.push(html! {
            div data-algorithm=(series) {
                h3 { (isolated(&best.algorithm)) " " span.note { (isolated(&best.label)) } }
                ul { @for sentence in &sentences { li { (isolated(sentence)) } } }
                div.first-run data-series=(series) {
                    @if let Some((id, told)) = told.filter(|(_, told)| !told.is_empty()) {
                        p { (heading(&comparison.instances[0], id)) }
                        ul { @for sentence in &told { li { (isolated(sentence)) } } }
                    }
                }
                div.figures { @for figure in FIGURES { (Figure { series: Some(series), ..figure }) } }
            }
        });
    }
    Ok(html! { @for block in blocks { (block) } })
}

fn heading(instance: &str, id: RunId) -> String {
    isolated(&format!("Its first run on {instance} is {id}:"))
}

/// What the scripts draw of a best setting's first run on an instance, if it has a summary.
pub(super) fn data(
    results: &mut FolderRuns,
    comparison: &Comparison,
    series: usize,
    instance: usize,
) -> Result<Option<Value>, Failure> {
    let first = islands::first_run(results, comparison.slot(series, instance))?;
    Ok(first.and_then(|(id, result)| {
        let mut data = pictured_islands(&result)?;
        data["heading"] = heading(&comparison.instances[instance], id).into();
        data["sentences"] =
            IslandRun::of(&result).sentences().iter().map(|own| isolated(own)).collect();
        Some(data)
    }))
}

/// A run's summary, with a list over time for each figure of each island. The plots of Python read it too.
pub fn pictured_islands(result: &StoredResult) -> Option<Value> {
    let run = IslandRun::of(result);
    let summary = run.summary.as_ref()?;
    let snapshots = Vec::from_iter(thinned(&summary.snapshots, MOST_SNAPSHOTS));
    let over_time = |figure: &dyn Fn(&Snapshot) -> Value| {
        Value::from_iter(snapshots.iter().copied().map(figure))
    };
    let brief = |value: f32| rounded(value.into());
    let followed = snapshots.first().map_or(0, |first| first.islands.len());
    let islands = summary.contributions.iter().take(followed).enumerate().map(|(island, own)| {
        let of =
            |figure: &dyn Fn(IslandState) -> Value| over_time(&|all| figure(all.islands[island]));
        json!({
            "kind": own.kind,
            "evaluations": own.evaluations,
            "best": of(&|state| state.best.into()),
            "origin": of(&|state| state.origin.into()),
            "distance": of(&|state| state.distance.map(brief).into()),
            "share": of(&|state| brief(state.share).into()),
        })
    });
    let edges = summary.edges.iter().map(|(&(from, to), migrants)| {
        json!({ "from": from, "to": to, "arrived": migrants.arrived, "lasted": migrants.survived, "descendants": migrants.descendants })
    });
    let route = summary.route.as_ref().map(|route| {
        let hops = Vec::from_iter(route.hops.iter().map(|hop| (hop.evaluations, hop.island)));
        let start = (route.omitted == 0).then_some((0, route.origin));
        json!({
            "stops": Vec::from_iter(start.into_iter().chain(hops)),
            "end": (run.found_at(), result.extras.best_seen.unwrap_or(result.best)),
        })
    });
    Some(json!({
        "count": summary.contributions.len(),
        "evaluations": over_time(&|all| all.evaluations.into()),
        "generations": over_time(&|all| all.generation.into()),
        "distance": over_time(&|all| all.distance.map(brief).into()),
        "islands": Vec::from_iter(islands),
        "edges": Vec::from_iter(edges),
        "route": route,
    }))
}
