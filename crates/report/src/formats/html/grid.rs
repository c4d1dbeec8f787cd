//! Pictures of the grid search, and of the algorithms' mean ranks.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};
use plotters::prelude::*;

use super::axis::{Axis, extremes};
use super::canvas::{self, FONT_SIZE, HEIGHT, INK, Swatch, centred, chart, figure, legend};
use crate::document::numbers::{Digits, percent};
use crate::judge::sort_if_numbers;
use crate::{AxisEffect, Comparison, GridEffects};

/// A heat map with more values than this on an axis joins neighbouring ones.
const MOST_BINS: usize = 10;
/// The mean ranks of so many algorithms are drawn, the best first.
const MOST_RANKED: usize = 20;

const DARKEST: RGBColor = RGBColor(8, 64, 129);

/// The values of an axis, in at most [`MOST_BINS`] runs of neighbours.
struct Bins<'a> {
    axis: &'a AxisEffect,
    size: usize,
    labels: Vec<String>,
}

impl<'a> Bins<'a> {
    fn of(axis: &'a AxisEffect) -> Self {
        let size = axis.values.len().div_ceil(MOST_BINS);
        let label = |values: &[String]| match values {
            [first, .., last] => format!("{first}–{last}"),
            _ => values[0].clone(),
        };
        let values = short_labels(axis.values.iter().map(|(value, _)| value));
        Self { axis, size, labels: values.chunks(size).map(label).collect() }
    }

    fn bin(&self, place: Option<usize>) -> Option<usize> {
        Some(place? / self.size)
    }
}

/// The values of an axis, with no more digits than tell them apart.
fn short_labels<'a>(values: impl Iterator<Item = &'a String> + Clone) -> Vec<String> {
    let fraction =
        |value: &String| value.parse().ok().filter(|number: &f64| number.fract().abs() > 0.0);
    let digits = Digits::telling_apart(values.clone().filter_map(|value| value.parse().ok()), 3);
    values
        .map(|value| fraction(value).map_or_else(|| value.clone(), |number| digits.fitness(number)))
        .collect()
}

/// The scores over the two weightiest axes, if there are two.
pub(super) fn heat_map(grid: &GridEffects) -> Option<Markup> {
    let [across, up] = grid.axes.first_chunk::<2>()?.each_ref().map(Bins::of);
    let mut totals: IndexMap<(usize, usize), (f64, f64)> = IndexMap::new();
    for (setting, score) in grid.scores.iter().enumerate() {
        let cell = across.bin(across.axis.places[setting]).zip(up.bin(up.axis.places[setting]));
        if let Some(cell) = cell {
            let (sum, count) = totals.entry(cell).or_default();
            (*sum, *count) = (*sum + score, *count + 1.0);
        }
    }
    let cells: Vec<_> = totals.iter().map(|(&cell, (sum, count))| (cell, sum / count)).collect();
    // A tenth at least, so that chance alone does not look like a pattern.
    let (lowest, highest) = extremes(cells.iter().map(|cell| cell.1).chain([0.45, 0.55]));
    let chosen = across.bin(across.axis.chosen).zip(up.bin(up.axis.chosen));

    let rows = Axis::names(&up.axis.name, &up.labels, MOST_BINS);
    let columns = Axis::names_across(&across.axis.name, &across.labels, &rows);
    let svg = chart(HEIGHT, columns, rows, |chart| {
        let corners = |(x, y): (usize, usize)| [-0.5, 0.5].map(|by| (x as f64 + by, y as f64 - by));
        let text_size = if across.labels.len() > 6 { FONT_SIZE * 2 / 3 } else { FONT_SIZE };
        for &(cell, score) in &cells {
            let darkness = 0.08 + 0.92 * (score - lowest) / (highest - lowest);
            let text = centred(text_size, if darkness > 0.55 { WHITE } else { INK });
            chart.draw_series([Rectangle::new(corners(cell), shade(darkness).filled())])?;
            chart.draw_series([Text::new(percent(score), (cell.0 as f64, cell.1 as f64), text)])?;
        }
        for (colour, width) in [(WHITE, 16), (INK, 7)] {
            let frame = |cell| canvas::outline(corners(cell), colour.stroke_width(width));
            chart.draw_series(chosen.map(frame))?;
        }
        Ok(())
    });
    let pooled = if grid.axes.len() > 2 { ", pooled over the other axes" } else { "" };
    let explanation = format!("Mean scores{pooled}. The frame holds the best setting.");
    Some(figure(&format!("The grid of {}", grid.algorithm), &explanation, svg))
}

fn shade(darkness: f64) -> RGBColor {
    let blend = |dark: u8| (255.0 - darkness * f64::from(255 - dark)).round() as u8;
    RGBColor(blend(DARKEST.0), blend(DARKEST.1), blend(DARKEST.2))
}

/// An axis of one algorithm's grid, with the algorithm's name and the number of its style.
type Series<'a> = (&'a str, usize, &'a AxisEffect);

/// For each axis, the score of each value, with a line for each algorithm that has the axis.
pub(super) fn axis_effects(grids: &[(usize, &GridEffects)]) -> Vec<Markup> {
    let mut by_name: IndexMap<&str, Vec<Series>> = IndexMap::new();
    for &(series, grid) in grids {
        for axis in &grid.axes {
            by_name.entry(&axis.name).or_default().push((&grid.algorithm, series, axis));
        }
    }
    // One scale for all, so that an axis that mattered little looks flat.
    let scores =
        by_name.values().flatten().flat_map(|series| &series.2.values).map(|value| value.1);
    let (low, high) = extremes(scores.chain([0.4, 0.6]));
    by_name
        .iter()
        .map(|(name, all)| axis_effect(name, all, Axis::shares("score", low, high)))
        .collect()
}

fn axis_effect(name: &str, all: &[Series], up: Axis) -> Markup {
    let values = all.iter().flat_map(|(_, _, axis)| &axis.values);
    let mut values: IndexSet<&String> = values.map(|(value, _)| value).collect();
    sort_if_numbers(&mut values);
    let across = Axis::names_across(name, &short_labels(values.iter().copied()), &up);
    let svg = chart(HEIGHT * 3 / 4, across, up, |chart| {
        for &(_, series, axis) in all {
            let point =
                |(value, score): &(String, f64)| Some((values.get_index_of(value)? as f64, *score));
            let mut points: Vec<(f64, f64)> = axis.values.iter().filter_map(point).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            if points.len() <= 2 * MOST_BINS {
                canvas::points(chart, series, &points)?;
            }
            canvas::line(chart, series, points)?;
        }
        Ok(())
    });
    let legend =
        legend(Swatch::Line, all.iter().map(|&(algorithm, series, _)| (algorithm, series)));
    figure(&format!("The effect of {name}"), "", html! { (svg) (legend) })
}

/// Each algorithm's mean rank, and how far from the best the critical difference reaches.
pub(super) fn mean_ranks(comparison: &Comparison) -> Option<Markup> {
    let ranking = comparison.ranking.as_ref()?;
    let algorithms = comparison.best_settings.iter().map(|best| best.algorithm.as_str());
    let mut rows: Vec<(&str, f64)> = algorithms.zip(ranking.mean_ranks.iter().copied()).collect();
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (all, best) = (rows.len(), rows[0].1);
    rows.truncate(MOST_RANKED);
    let (names, ranks): (Vec<&str>, Vec<f64>) = rows.into_iter().rev().unzip();

    let across = Axis::numbers("mean rank", [1.0, all as f64]);
    let height = 200 + 70 * names.len() as u32;
    let svg = chart(height, across, Axis::names("", &names, MOST_RANKED), |chart| {
        if let Some(difference) = ranking.critical_difference {
            let band = [(best, names.len() as f64), (best + difference, -1.0)];
            chart.draw_series([Rectangle::new(band, INK.mix(0.12).filled())])?;
        }
        let dot = |(row, &rank)| Circle::new((rank, row as f64), 14, INK.filled());
        chart.draw_series(ranks.iter().enumerate().map(dot)).map(drop)
    });
    let mut explanation = "Further left is better.".to_owned();
    if ranking.critical_difference.is_some() {
        explanation += " The band reaches one critical difference from the best.";
    }
    if all > MOST_RANKED {
        explanation += &format!(" The best {MOST_RANKED} of {all} are drawn.");
    }
    Some(figure("Mean ranks", &explanation, svg))
}
