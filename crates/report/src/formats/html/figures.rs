//! The figures and their captions. A script draws each, or hides it if it has nothing to show.

use archipel_results::FolderRuns;
use maud::{Markup, html};

use super::runs::counted_optima;
use super::text::isolated;
use crate::document::NOISE_NOTE;
use crate::{AxisEffect, Comparison, GridEffects};

/// A figure that the script `charts[chart]` draws.
#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    pub chart: &'a str,
    pub title: &'a str,
    pub caption: &'a str,
    /// Whether it shows the instance that the reader has chosen.
    pub of_instance: bool,
    /// The place of the one algorithm that it shows, and of the one axis of its grid.
    pub series: Option<usize>,
    pub axis: Option<usize>,
}

impl maud::Render for Figure<'_> {
    fn render(&self) -> Markup {
        html! {
            figure.needs-script data-chart=(self.chart) data-series=[self.series] data-axis=[self.axis] {
                figcaption {
                    b { (isolated(self.title)) @if self.of_instance { " on " bdi.instance-name {} } }
                    span { (isolated(self.caption)) }
                }
            }
        }
    }
}

const fn of_instance<'a>(chart: &'a str, title: &'a str, caption: &'a str) -> Figure<'a> {
    Figure { chart, title, caption, of_instance: true, series: None, axis: None }
}

pub(super) const fn of_study<'a>(chart: &'a str, title: &'a str, caption: &'a str) -> Figure<'a> {
    Figure { of_instance: false, ..of_instance(chart, title, caption) }
}

const REACHED: &str = "Within so many evaluations. Higher and further left is better.";
const SOLVED: Figure = of_instance("solved", "Success", REACHED);
const SOLVED_OVERALL: Figure =
    of_study("solved-overall", "Success on all instances together", REACHED);
const FINAL_FITNESS: Figure = of_instance(
    "final-fitness",
    "Where each run ended",
    "A dot is a run, and a bar is the median.",
);
const RUNNING_TIMES: Figure = of_instance(
    "running-times",
    "When each run solved",
    "A dot is a run that solved. A bar is the median of all runs, if most solved.",
);
const WINS: Figure = of_study(
    "wins",
    "Against the baseline, instance by instance",
    "A dot is an instance, and is filled where chance cannot explain it. Further right is better.",
);
const RANKS: Figure = of_study(
    "ranks",
    "Mean ranks over the instances",
    "Further left is better. Within a grey band, chance could explain the gap to the best.",
);
const DIVERSITY: Figure = of_instance(
    "diversity",
    "Diversity",
    "How unlike the members are: the median over the runs that are still going.",
);
const FRONT: Figure =
    of_instance("front", "The front", "The solutions that no other beats in every objective.");
const FRONT_PROFILES: Figure = of_instance(
    "front-profiles",
    "All objectives of the front",
    "A line is one solution. Each objective has its own scale, with its best value at the top.",
);

/// The one picture that shows the answer best.
pub(super) fn of_answer(comparison: &Comparison, results: Option<&FolderRuns>) -> Markup {
    match (&comparison.grids[..], &comparison.best_settings[..]) {
        ([grid], [_]) => heat_map(grid, 0).unwrap_or_else(|| axis_effect(&grid.axes[0], 0, 0)),
        _ => html! { (leading_figure(comparison, results)) },
    }
}

fn leading_figure(comparison: &Comparison, results: Option<&FolderRuns>) -> Figure<'static> {
    let all = &comparison.best_settings;
    // Where few runs solve, the verdict rests on the fitness of the others.
    let mostly_solves = all.iter().any(|best| {
        let runs: u64 = best.results.iter().flatten().map(|result| result.runs).sum();
        best.solved_of_all().is_some_and(|(solved, _)| 2 * solved >= runs)
    });
    match (mostly_solves, comparison.instances.len()) {
        _ if results.is_none() => WINS,
        (_, 2..) if results.is_some_and(|own| counted_optima(own, comparison).is_some()) => {
            SOLVED_OVERALL
        }
        (true, 1) => SOLVED,
        (true, _) => SOLVED_OVERALL,
        (false, 2..) if all.len() > 1 => WINS,
        (false, _) => FINAL_FITNESS,
    }
}

/// All the pictures of the best settings but the answer's.
pub(super) fn of_runs(comparison: &Comparison, results: Option<&FolderRuns>) -> Markup {
    let noise = if comparison.has_noise { NOISE_NOTE } else { "" };
    let caption =
        format!("The best so far: the median run, in a band between the quartiles. {noise}");
    let mut figures = Vec::new();
    if results.is_some() {
        let convergence = of_instance("convergence", "Convergence", &caption);
        figures.extend([
            FRONT,
            FRONT_PROFILES,
            convergence,
            SOLVED,
            FINAL_FITNESS,
            RUNNING_TIMES,
            DIVERSITY,
        ]);
        figures.extend((comparison.instances.len() > 1).then_some(SOLVED_OVERALL));
    }
    figures.extend((comparison.instances.len() > 1).then_some(WINS));
    figures.extend(comparison.ranking.is_some().then_some(RANKS));
    if comparison.best_settings.len() > 1 || comparison.grids.is_empty() {
        let leading = leading_figure(comparison, results);
        figures.retain(|figure| figure.chart != leading.chart);
    }
    html! {
        @if !figures.is_empty() {
            p.note {
                "Each algorithm is shown at its best setting. Drag to zoom, and point at a line or \
                 a dot for its values."
                @if results.is_some_and(|results| !results.has_journals()) {
                    " The folder has no journals, so diversity, fronts and islands are left out."
                }
            }
            div.figures { @for figure in figures { (figure) } }
        }
    }
}

pub(super) fn of_solution(results: Option<&FolderRuns>) -> Markup {
    html! {
        @if results.is_some_and(|results| !results.manifest.has_fronts && !results.runs.is_empty()) {
            p #solution-source { "The column " code { "solution" } " of runs.csv has each run's." }
            div #solution-text {}
            div.figures { (of_instance("solution", "The best solution", "")) }
        }
    }
}

pub(super) fn of_grids(comparison: &Comparison) -> Markup {
    html! {
        @if !comparison.grids.is_empty() {
            p.note {
                "A score is the chance that a run beats another of the same algorithm on the same \
                 instance. Higher is better, and 50% is that algorithm's average."
            }
        }
        @for (series, best) in comparison.best_settings.iter().enumerate() {
            @if let Some(grid) = comparison.grids.iter().find(|grid| grid.algorithm == best.algorithm) {
                div data-algorithm=(series) {
                    h3 { (isolated(&format!("{} does best with {}", best.algorithm, best.label))) }
                    div.figures {
                        (heat_map(grid, series).unwrap_or_default())
                        @for (place, axis) in grid.axes.iter().enumerate() { (axis_effect(axis, series, place)) }
                    }
                }
            }
        }
    }
}

fn heat_map(grid: &GridEffects, series: usize) -> Option<Markup> {
    let title = format!("The grid of {}", grid.algorithm);
    let pooled = if grid.axes.len() > 2 { ", over the other axes" } else { "" };
    let caption = format!(
        "How often a setting's run beats any other's{pooled}. Darker is better, and the frame holds \
         the best setting."
    );
    let figure = Figure { series: Some(series), ..of_study("heat-map", &title, &caption) };
    (grid.axes.len() > 1).then(|| html! { (figure) })
}

fn axis_effect(axis: &AxisEffect, series: usize, place: usize) -> Markup {
    let title = format!("The effect of {}", axis.name);
    let figure = of_study(
        "axis-effect",
        &title,
        "Each value's mean score. The large dot is the best setting's.",
    );
    html! { (Figure { series: Some(series), axis: Some(place), ..figure }) }
}
