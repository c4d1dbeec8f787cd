//! A comparison as one page that loads nothing.
//!
//! Rust writes the words and the tables, which need no script, and the `data` of the pictures. Each
//! picture is an empty figure with a caption, which one of the `scripts` draws with plotly.js.

mod answer;
mod axes;
mod data;
mod figures;
mod fronts;
mod islands;
mod runs;
mod study;
mod text;

use archipel_results::FolderRuns;
use archipel_study::Failure;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Comparison;
use crate::document::numbers::counted;
use crate::document::tables;
use axes::AxisTests;
pub use islands::pictured_islands;
use text::isolated;

const PLOTLY: &str = include_str!(concat!(env!("OUT_DIR"), "/plotly.html"));
/// They share one scope, and the last starts the page.
const SCRIPTS: [&str; 9] = [
    include_str!("scripts/figure.js"),
    include_str!("scripts/scales.js"),
    include_str!("scripts/runs.js"),
    include_str!("scripts/fronts.js"),
    include_str!("scripts/grid.js"),
    include_str!("scripts/solution.js"),
    include_str!("scripts/islands.js"),
    include_str!("scripts/tables.js"),
    include_str!("scripts/page.js"),
];
/// The browser enforces that nothing is loaded or sent.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

/// The whole page. Without the runs of one folder, it shows what the comparison itself holds.
pub(crate) fn render(
    comparison: &Comparison,
    mut results: Option<&mut FolderRuns>,
) -> Result<String, Failure> {
    let axes =
        results.as_deref().map(|results| AxisTests::of(results, comparison)).unwrap_or_default();
    let data = data::blocks(comparison, &axes, results.as_deref_mut())?;
    let islands = results.as_deref_mut().map(|results| islands::section(results, comparison));
    let results = results.as_deref();
    let grids = html! { (figures::of_grids(comparison)) (axes.render()) };
    let tables = html! { @for table in tables::in_full(comparison) { (text::table(&table)) } };
    // The parts below the answer, each with its id and heading. An empty one is left out.
    let mut sections = vec![
        ("runs", "The runs", figures::of_runs(comparison, results)),
        ("islands", "The islands", islands.transpose()?.unwrap_or_default()),
        ("solution", "The best solution", figures::of_solution(results)),
        ("grid", "The grid search", grids),
        ("tables", "Tables", tables),
        ("methods", "Methods", study::methods(comparison)),
        ("study", "The study", results.map(study::text).unwrap_or_default()),
    ];
    sections.retain(|(_, _, content)| !content.0.is_empty());

    let title = isolated(&title(comparison));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
                script { "document.documentElement.className = 'scripted'" }
            }
            body {
                p.note { (title) ". " (results.map(study::size).unwrap_or_default()) }
                (answer::render(comparison, results))
                noscript { p.note { "The pictures need scripts, which are switched off." } }
                nav { @for (id, heading, _) in &sections { a href={ "#" (id) } { (heading) } } }
                (chooser(comparison, results.is_some()))
                @for (id, heading, content) in &sections {
                    section id=(id) { h2 { (heading) } (content) }
                }
                (data)
                (PreEscaped(PLOTLY))
                script type="module" { @for script in SCRIPTS { (PreEscaped(script)) } }
            }
        }
    };
    Ok(page.into_string() + "\n")
}

fn title(comparison: &Comparison) -> String {
    let names = comparison.best_settings.iter().map(|best| best.algorithm.as_str());
    let algorithms = match Vec::from_iter(names)[..] {
        [only] => only.to_owned(),
        [first, second] => format!("{first} and {second}"),
        ref all => {
            counted(all.len() as u64, if comparison.axis.is_some() { "value" } else { "algorithm" })
        }
    };
    format!("{algorithms} on {}", tables::instances_named(comparison))
}

/// The menu of instances and a box for each algorithm, where there is a choice.
fn chooser(comparison: &Comparison, has_runs: bool) -> Markup {
    let has_instances = has_runs && comparison.instances.len() > 1;
    let has_algorithms = comparison.best_settings.len() > 1;
    let at_first = answer::shown_at_first(comparison);
    html! {
        @if has_instances || has_algorithms {
            form #chooser .needs-script autocomplete="off" {
                @if has_instances {
                    label {
                        "Instance "
                        select #instance { @for name in &comparison.instances { option { (isolated(name)) } } }
                    }
                }
                @if has_algorithms {
                    div #algorithms {
                        @for (series, best) in comparison.best_settings.iter().enumerate() {
                            label {
                                input type="checkbox" checked[at_first.contains(&series)];
                                " " (isolated(&best.algorithm))
                            }
                        }
                        @if comparison.best_settings.len() > 3 {
                            button type="button" value="all" { "All" }
                            button type="button" value="none" { "None" }
                        }
                    }
                }
            }
        }
    }
}
