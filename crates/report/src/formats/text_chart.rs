//! The best settings' convergence, drawn in text.

use archipel_results::{FolderRuns, Quartiles};
use archipel_study::Failure;
use console::{Color, style};

use crate::Comparison;
use crate::document::NOISE_NOTE;
use crate::document::numbers::{self, Digits};

const ROWS: usize = 8;
const COLUMNS: usize = 72;

/// Each curve has a shape as well as a colour, so that the chart reads without colour. More curves
/// than these could not be told apart.
const MARKS: [(char, Color); 6] = [
    ('*', Color::Cyan),
    ('o', Color::Yellow),
    ('+', Color::Magenta),
    ('x', Color::Green),
    ('#', Color::Blue),
    ('=', Color::Red),
];

/// Positive fitness that spans more than this factor gets a logarithmic axis.
const WIDEST_LINEAR_SPAN: f64 = 1000.0;

/// Evaluations, each with the median best fitness so far.
type Curve = Vec<(f64, f64)>;

/// The first algorithms on the first instance, in whole lines; empty if there is nothing to draw.
pub(crate) fn render(comparison: &Comparison, results: &mut FolderRuns) -> Result<String, Failure> {
    let first = comparison.best_settings.iter().enumerate().take(MARKS.len());
    let drawn = first.filter(|(_, best)| matches!(best.results[..], [Some(_), ..]));
    let slots = Vec::from_iter(drawn.clone().map(|(series, _)| comparison.slot(series, 0)));
    let names = drawn.map(|(_, best)| best.algorithm.as_str());
    Ok(chart(comparison, names.zip(results.curves(&slots)?)))
}

/// Each name comes with counts of evaluations, and the quartiles of the best so far at each.
pub(crate) fn chart<'a>(
    comparison: &Comparison,
    curves: impl Iterator<Item = (&'a str, Vec<(u64, Quartiles)>)>,
) -> String {
    let drawable = curves.filter_map(|(name, quartiles)| {
        let points = quartiles.iter().map(|(count, best)| (*count as f64, best.median));
        let curve: Curve = points.filter(|&(x, y)| x > 0.0 && y.is_finite()).collect();
        (!curve.is_empty()).then_some((name, curve))
    });
    let (names, curves): (Vec<&str>, Vec<Curve>) = drawable.unzip();
    if curves.is_empty() {
        return String::new();
    }

    let place = match &comparison.instances[..] {
        [first, _, ..] => format!(" on {first}"),
        _ => String::new(),
    };
    let title = style(format!("Median best {}{place}", comparison.measure)).bold();
    let mut legend: Vec<String> =
        names.iter().enumerate().map(|(index, name)| format!("{} {name}", mark(index))).collect();
    let left_out = comparison.best_settings.len() - names.len();
    legend.extend((left_out > 0).then(|| format!("({left_out} more not drawn)")));
    let note = if comparison.has_noise { format!("{NOISE_NOTE}\n") } else { String::new() };
    format!("{title}   {}\n{}{note}", legend.join("   "), plot(&curves))
}

/// An axis: a range of values, spread over so many cells.
struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    cells: usize,
}

impl Scale {
    fn spanning(values: impl Iterator<Item = f64>, cells: usize) -> Self {
        let widen = |(low, high): (f64, f64), value| (low.min(value), high.max(value));
        let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        Self { low, high, logarithmic: low > 0.0 && high > low * WIDEST_LINEAR_SPAN, cells }
    }

    fn cell(&self, value: f64) -> usize {
        // Halved, so that the span of the largest numbers is finite.
        let stretch = |value: f64| if self.logarithmic { value.ln() } else { value / 2.0 };
        let (low, high) = (stretch(self.low), stretch(self.high));
        let share = if high > low { (stretch(value) - low) / (high - low) } else { 0.0 };
        (share * (self.cells - 1) as f64).round() as usize
    }
}

fn plot(curves: &[Curve]) -> String {
    let points = || curves.iter().flatten();
    let across =
        Scale { logarithmic: true, ..Scale::spanning(points().map(|point| point.0), COLUMNS) };
    let up = Scale::spanning(points().map(|point| point.1), ROWS);
    let heights: Vec<_> = curves.iter().map(|curve| heights(curve, &across, &up)).collect();

    let digits = Digits::for_fitness([up.low, up.high]);
    let (bottom, top) = (digits.fitness(up.low), digits.fitness(up.high));
    let margin = 2 + top.len().max(bottom.len());
    let top_row = up.cell(up.high);
    let mut text = String::new();
    for row in (0..=top_row).rev() {
        let (label, edge) = match row {
            0 => (bottom.as_str(), '┤'),
            _ if row == top_row => (top.as_str(), '┤'),
            _ if row == ROWS / 2 && up.logarithmic => ("log", '│'),
            _ => ("", '│'),
        };
        let cells: String = (0..COLUMNS).map(|column| cell(&heights, row, column)).collect();
        text += &format!("{label:>margin$} {edge}{}\n", cells.trim_end());
    }
    let (rule, labels) = ticks(&across);
    text + &format!("{:margin$} └{rule}\n{:margin$}  {labels:COLUMNS$} evaluations\n", "", "")
}

/// The row of a curve in each column that it spans. A value holds until the next point.
fn heights(curve: &Curve, across: &Scale, up: &Scale) -> [Option<usize>; COLUMNS] {
    let mut heights = [None; COLUMNS];
    let end = curve.iter().map(|point| across.cell(point.0)).max().unwrap_or(0);
    for &(evaluations, fitness) in curve {
        heights[across.cell(evaluations)..=end].fill(Some(up.cell(fitness)));
    }
    heights
}

/// Curves that share a row take turns along it, so that none hides another.
fn cell(heights: &[[Option<usize>; COLUMNS]], row: usize, column: usize) -> String {
    let here: Vec<usize> =
        (0..heights.len()).filter(|&curve| heights[curve][column] == Some(row)).collect();
    if here.is_empty() { " ".to_owned() } else { mark(here[column % here.len()]) }
}

fn mark(curve: usize) -> String {
    let (shape, colour) = MARKS[curve];
    style(shape).fg(colour).to_string()
}

/// The bottom rule and its labels: the powers of ten, or the two ends of a range that has few.
fn ticks(across: &Scale) -> (String, String) {
    let powers = (0..20).map(|exponent| 10_u64.pow(exponent) as f64);
    let mut ticks: Vec<f64> =
        powers.filter(|power| (across.low..=across.high).contains(power)).collect();
    if ticks.len() < 2 {
        ticks = vec![across.low, across.high];
    }
    let (mut rule, mut labels) = (['─'; COLUMNS], String::new());
    for tick in ticks {
        let (column, label) = (across.cell(tick), numbers::evaluations(tick));
        let start = column.saturating_sub(label.len() / 2).min(COLUMNS - label.len());
        if labels.is_empty() || start > labels.len() {
            rule[column] = '┬';
            labels = format!("{labels:start$}{label}");
        }
    }
    (rule.iter().collect(), labels)
}
