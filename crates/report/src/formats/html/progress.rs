//! Pictures of how the best settings' runs went.

use archipel_results::Quartiles;
use maud::{Markup, html};
use plotters::prelude::*;

use super::axis::{Axis, extremes};
use super::canvas::{self, HEIGHT, Swatch, chart, figure, legend};
use crate::Comparison;
use crate::details::{InstanceDetails, NOISE_NOTE, SettingDetails, Successes};
use crate::document::numbers::counted;

/// A step line or a front is thinned to about so many points.
const MOST_POINTS: usize = 300;

/// The median and the quartiles of the best so far.
pub(super) fn convergence(instance: &InstanceDetails, comparison: &Comparison) -> Option<Markup> {
    let drawn = having(instance, |setting| feasible_curve(setting).next().is_some())?;
    let points = || drawn.iter().flat_map(|setting| feasible_curve(setting));
    let across = Axis::evaluations(points().map(|(count, _)| count));
    let up = Axis::numbers(
        comparison.measure,
        points().flat_map(|(_, best)| [best.lower, best.median, best.upper]),
    );
    let svg = chart(HEIGHT, across, up, |chart| {
        for setting in &drawn {
            // A quartile with nothing feasible is infinite, and lies on the frame.
            let lower = feasible_curve(setting).map(|(count, best)| (count, best.lower));
            let upper = feasible_curve(setting).rev().map(|(count, best)| (count, best.upper));
            let band: Vec<_> = lower.chain(upper).collect();
            chart.draw_series([Polygon::new(band, canvas::colour(setting.series).mix(0.15))])?;
            let median = feasible_curve(setting).map(|(count, best)| (count, best.median));
            canvas::line(chart, setting.series, median.collect())?;
        }
        Ok(())
    });
    let mut explanation =
        format!("The median and the quartiles of the runs' {}.", comparison.measure);
    if comparison.has_noise {
        explanation += &format!(" {NOISE_NOTE}");
    }
    Some(figure("Convergence", &explanation, html! { (svg) (legend_of(Swatch::Line, &drawn)) }))
}

/// The part of a curve where the median run has found something feasible.
fn feasible_curve(setting: &SettingDetails) -> impl DoubleEndedIterator<Item = (f64, Quartiles)> {
    let points = setting.curve.iter().map(|&(count, best)| (count as f64, best));
    points.filter(|(_, best)| best.median.is_finite())
}

/// The share of runs solved against evaluations, unless none solved.
pub(super) fn share_solved(title: &str, all: &[Successes]) -> Option<Markup> {
    let first = all.iter().filter_map(|own| own.times.first().copied()).min()?;
    let last = all.iter().map(|own| own.longest_run).max()?;
    let across = Axis::evaluations([first as f64 / 2.0, last as f64]);
    let share = |own: &Successes, solved: usize| solved as f64 / own.runs as f64;
    let (_, highest) = extremes(all.iter().map(|own| share(own, own.times.len())));
    let svg = chart(HEIGHT, across, Axis::shares("runs solved", 0.0, highest), |chart| {
        for own in all {
            let mut steps = vec![(1.0, 0.0)];
            let mut solved = 0;
            for times in own.times.chunks(own.times.len().div_ceil(MOST_POINTS).max(1)) {
                let time = times[times.len() - 1] as f64;
                steps
                    .extend([(time, share(own, solved)), (time, share(own, solved + times.len()))]);
                solved += times.len();
            }
            steps.push((last as f64, share(own, solved)));
            canvas::line(chart, own.series, steps)?;
        }
        Ok(())
    });
    let legend = legend(Swatch::Line, all.iter().map(|own| (own.algorithm.as_str(), own.series)));
    let explanation = "The share of runs that had reached the target. Higher is better.";
    Some(figure(title, explanation, html! { (svg) (legend) }))
}

/// The population's diversity, where a history was logged.
pub(super) fn diversity(instance: &InstanceDetails) -> Option<Markup> {
    let drawn = having(instance, |setting| setting.diversity.len() > 1)?;
    let points = || drawn.iter().flat_map(|setting| &setting.diversity);
    let across = Axis::evaluations(points().map(|point| point.0));
    let up = Axis::numbers("diversity", points().map(|point| point.1).chain([0.0]));
    let svg = chart(HEIGHT, across, up, |chart| {
        drawn.iter().try_for_each(|own| canvas::line(chart, own.series, own.diversity.clone()))
    });
    let explanation = "The median over the runs that are still going.";
    Some(figure("Diversity", explanation, html! { (svg) (legend_of(Swatch::Line, &drawn)) }))
}

/// Each algorithm's median front: every pair of the first three objectives.
pub(super) fn fronts(instance: &InstanceDetails) -> Vec<Markup> {
    let Some(drawn) = having(instance, |setting| !setting.front.is_empty()) else {
        return Vec::new();
    };
    let objectives = drawn[0].front[0].len();
    let pairs = [(0, 1), (0, 2), (1, 2)].into_iter().filter(|&(_, second)| second < objectives);
    pairs.map(|pair| front(&drawn, pair, objectives)).collect()
}

fn front(drawn: &[&SettingDetails], (first, second): (usize, usize), objectives: usize) -> Markup {
    let axis = |objective: usize| {
        let values = drawn.iter().flat_map(|own| &own.front).map(|point| point[objective]);
        Axis::evenly(&format!("objective {}", objective + 1), values)
    };
    let largest = drawn.iter().map(|own| own.front.len()).max().unwrap_or(0);
    let stride = largest.div_ceil(MOST_POINTS);
    let svg = chart(HEIGHT, axis(first), axis(second), |chart| {
        drawn.iter().try_for_each(|own| {
            let points =
                own.front.iter().step_by(stride).map(|point| (point[first], point[second]));
            canvas::points(chart, own.series, &points.collect::<Vec<_>>())
        })
    });
    let mut explanation = "The final front of the run with the median hypervolume.".to_owned();
    if objectives > 2 {
        explanation +=
            &format!(" This shows two of its {}.", counted(objectives as u64, "objective"));
    }
    if stride > 1 {
        explanation += &format!(" One point in {stride} is drawn.");
    }
    figure("Fronts", &explanation, html! { (svg) (legend_of(Swatch::Point, drawn)) })
}

/// The settings that have something to draw, if any has.
fn having(
    instance: &InstanceDetails,
    has_some: impl Fn(&SettingDetails) -> bool,
) -> Option<Vec<&SettingDetails>> {
    let drawn: Vec<_> = instance.settings.iter().filter(|setting| has_some(setting)).collect();
    (!drawn.is_empty()).then_some(drawn)
}

fn legend_of(swatch: Swatch, drawn: &[&SettingDetails]) -> Markup {
    legend(swatch, drawn.iter().map(|setting| (setting.algorithm.as_str(), setting.series)))
}
