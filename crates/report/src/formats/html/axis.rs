//! An axis of a chart: its range, its scale and its labelled ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::document::numbers::{self, Digits};

/// Positive values that span more than this factor get a logarithmic axis.
const WIDEST_LINEAR_SPAN: f64 = 1000.0;
const MOST_TICKS: usize = 6;
/// The most characters of a name beside an axis.
const LONGEST_LABEL: usize = 16;

#[derive(Clone)]
pub(super) struct Axis {
    pub title: String,
    low: f64,
    high: f64,
    is_logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Spans the finite values. It is logarithmic if they are positive and far apart.
    pub fn numbers(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(values);
        if low > 0.0 && high > low * WIDEST_LINEAR_SPAN {
            return Self::logarithmic(title, low, high, numbers::fitness);
        }
        Self::evenly(title, [low, high])
    }

    /// Spans the finite values on a linear scale, however far apart they are.
    pub fn evenly(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(values);
        // A little room, so that no line lies on the frame.
        let span = if high > low { high / 2.0 - low / 2.0 } else { low.abs().max(1.0) };
        let (low, high) = ((low - span / 16.0).max(f64::MIN), (high + span / 16.0).min(f64::MAX));
        let ticks = round_numbers(low, high);
        // With just enough digits to tell them apart, ticks could look unevenly spaced.
        let digits = Digits::for_fitness(ticks.iter().copied()).more();
        Self::linear(title, low..high, ticks, |tick| digits.fitness(tick))
    }

    /// A logarithmic axis over counts of evaluations.
    pub fn evaluations(counts: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(counts);
        let low = low.min(high / 2.0).max(1.0);
        Self::logarithmic("evaluations", low, high.max(2.0), numbers::evaluations)
    }

    /// Spans shares between 0 and 1, shown as percentages.
    pub fn shares(title: &str, low: f64, high: f64) -> Self {
        let margin = (high - low) / 30.0;
        let (low, high) = (low - margin, high + margin);
        let label = |share: f64| format!("{}%", numbers::significant(100.0 * share, 3));
        Self::linear(title, low..high, round_numbers(low, high), label)
    }

    /// Places names at 0, 1, 2 and so on, and labels as many as `room` allows.
    pub fn names(title: &str, names: &[impl AsRef<str>], room: usize) -> Self {
        let labelled = (0..names.len()).step_by(names.len().div_ceil(room.max(1)).max(1));
        let ticks = labelled.map(|place| place as f64).collect();
        let label = |place: f64| shorten(names[place as usize].as_ref(), LONGEST_LABEL);
        Self::linear(title, -0.5..names.len() as f64 - 0.5, ticks, label)
    }

    /// The same along the bottom, in the room that the labels of the axis `up` leave.
    pub fn names_across(title: &str, names: &[String], up: &Self) -> Self {
        let longest = names.iter().map(|name| name.chars().count().min(LONGEST_LABEL)).max();
        Self::names(title, names, (44 - up.label_length()) / (longest.unwrap_or(0) + 1))
    }

    fn linear(
        title: &str,
        range: Range<f64>,
        ticks: Vec<f64>,
        label: impl Fn(f64) -> String,
    ) -> Self {
        let ticks = ticks.into_iter().map(|tick| (tick, label(tick))).collect();
        let title = shorten(title, 44);
        Self { title, low: range.start, high: range.end, is_logarithmic: false, ticks }
    }

    fn logarithmic(title: &str, low: f64, high: f64, label: fn(f64) -> String) -> Self {
        let exponents = libm::log10(low).ceil() as i32..libm::log10(high).floor() as i32 + 1;
        let stride = exponents.len().div_ceil(MOST_TICKS).max(1);
        let mut ticks: Vec<f64> =
            exponents.step_by(stride).map(|each| libm::exp10(each.into())).collect();
        if ticks.len() < 2 {
            ticks = vec![low, high];
        }
        Self { is_logarithmic: true, ..Self::linear(title, low..high, ticks, label) }
    }

    /// The characters of the longest label.
    pub fn label_length(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        // Halved, so that the span of the largest numbers is finite.
        let stretch = |value: f64| if self.is_logarithmic { libm::log(value) } else { value / 2.0 };
        let (low, high) = (stretch(self.low), stretch(self.high));
        let share = (stretch(value.clamp(self.low, self.high)) - low) / (high - low);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_for_minor_lines = hint.weight().allow_light_points();
        self.ticks.iter().map(|&(tick, _)| tick).filter(|_| !is_for_minor_lines).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(tick, _)| tick == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// The lowest and highest of the finite values, or 0 and 1 if there are none.
pub(super) fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let spans = finite.map(|value| (value, value));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

/// The multiples in a range of 1, 2 or 5 times a power of ten.
fn round_numbers(low: f64, high: f64) -> Vec<f64> {
    let least = high / MOST_TICKS as f64 - low / MOST_TICKS as f64;
    let power = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    let step = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
    let multiples = (0..=MOST_TICKS).map(|index| ((low / step).ceil() + index as f64) * step);
    let mut ticks: Vec<f64> = multiples.filter(|&tick| tick <= high).collect();
    ticks.dedup();
    ticks
}

/// Leaves out the middle of a long name, as names tend to differ at either end.
fn shorten(name: &str, longest: usize) -> String {
    let characters: Vec<char> = name.chars().collect();
    if characters.len() <= longest {
        return name.to_owned();
    }
    let (start, end) =
        (&characters[..longest / 2], &characters[characters.len() - longest / 2 + 1..]);
    format!("{}…{}", String::from_iter(start), String::from_iter(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<&str> {
        axis.ticks.iter().map(|(_, label)| label.as_str()).collect()
    }

    #[test]
    fn ticks_are_round_numbers_or_powers_of_ten() {
        assert_eq!(labels(&Axis::numbers("", [0.0, 13.0, f64::INFINITY])), ["0", "5", "10"]);
        assert_eq!(labels(&Axis::numbers("", [1e-8, 30.0])), ["1e-8", "1e-6", "1e-4", "0.01", "1"]);
        assert_eq!(labels(&Axis::evaluations([1.0, 3000.0])), ["1", "10", "100", "1k"]);
        assert_eq!(labels(&Axis::shares("", 0.0, 0.17)), ["0%", "5%", "10%", "15%"]);
    }

    #[test]
    fn close_ticks_get_the_digits_that_tell_them_apart() {
        let axis = Axis::numbers("", [79.48, 79.4801]);
        assert_eq!(labels(&axis)[..3], ["79.48", "79.48002", "79.48004"]);
    }

    #[test]
    fn any_values_lie_on_their_axis_in_order() {
        let next = 79.48_f64.next_up();
        for [low, high] in
            [[f64::MIN, f64::MAX], [f64::MAX; 2], [0.0; 2], [79.48, next], [0.0, 5e-324]]
        {
            let axis = Axis::numbers("", [low, high]);
            let places = [low, high].map(|value| axis.map(&value, (0, 100)));
            assert!(0 <= places[0] && places[0] <= places[1] && places[1] <= 100, "{places:?}");
            assert!(axis.ticks.iter().all(|(tick, _)| tick.is_finite()));
        }
    }
}
