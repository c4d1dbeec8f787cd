//! Numbers as people read them.

use archipel_analysis::IntervalEstimate;
use archipel_core::kinds::Number;

use crate::comparison::SIGNIFICANCE;

/// So many digits tell any two numbers apart.
const ALL_DIGITS: usize = 17;

/// A whole number with commas: 1,234,567.
pub fn thousands(n: u64) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", thousands(n / 1000), n % 1000) }
}

/// A number with its noun: 1 instance, 40 instances.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// A part of a whole: 3 of 1,000.
pub(crate) fn out_of(part: u64, whole: u64) -> String {
    format!("{} of {}", thousands(part), thousands(whole))
}

/// A number rounded to so many significant digits, with no zeros after the point's last digit.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let rounded = round(value, digits);
    if rounded == 0.0 || (1e-3..1e9).contains(&rounded.abs()) || !value.is_finite() {
        return (rounded + 0.0).to_string();
    }
    // From the value itself, as the largest numbers round to infinity.
    let text = format!("{value:.*e}", digits - 1);
    match text.split_once('e') {
        Some((mantissa, exponent)) if digits > 1 => {
            format!("{}e{exponent}", mantissa.trim_end_matches('0').trim_end_matches('.'))
        }
        _ => text,
    }
}

/// How many digits to show of figures that stand side by side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digits(usize);

impl Digits {
    /// The fewest, from `least` on, with which unequal values look unequal.
    pub fn telling_apart(values: impl IntoIterator<Item = f64>, least: usize) -> Self {
        let mut values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let suffice = |&digits: &usize| {
            values
                .windows(2)
                .all(|pair| significant(pair[0], digits) != significant(pair[1], digits))
        };
        Self((least..ALL_DIGITS).find(suffice).unwrap_or(ALL_DIGITS))
    }

    pub fn for_evaluations(counts: impl IntoIterator<Item = f64>) -> Self {
        Self::telling_apart(counts, 3)
    }

    /// Scores and tour lengths keep all their whole digits.
    pub fn for_fitness(values: impl IntoIterator<Item = f64> + Clone) -> Self {
        let is_large = values.clone().into_iter().any(|value| (1000.0..1e9).contains(&value.abs()));
        Self::telling_apart(values, if is_large { 7 } else { 4 })
    }

    /// Evaluations with a unit: 438, 98.1k, 1.2M.
    pub fn evaluations(self, count: f64) -> String {
        let rounded = round(count, self.0);
        let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
        let unit = units.into_iter().find(|&(size, _)| count.is_finite() && rounded >= size);
        let (size, suffix) = unit.unwrap_or((1.0, ""));
        format!("{}{suffix}", significant(rounded / size, self.0))
    }

    /// A fitness, which is infinite where nothing feasible was found.
    pub fn fitness(self, value: f64) -> String {
        if value.is_finite() { significant(value, self.0) } else { "infeasible".to_owned() }
    }
}

/// Evaluations that stand alone.
pub(crate) fn evaluations(count: f64) -> String {
    Digits::for_evaluations([]).evaluations(count)
}

/// A fitness that stands alone.
pub(crate) fn fitness(value: f64) -> String {
    Digits::for_fitness([value]).fitness(value)
}

/// Two fitnesses, in digits that tell them apart: 1.25 against 1.3.
pub(crate) fn against(values: [f64; 2]) -> String {
    values.map(|value| Digits::for_fitness(values).fitness(value)).join(" against ")
}

/// A point in all its digits, as a study would write it.
pub(crate) fn point(values: &[f64]) -> String {
    format!(
        "[{}]",
        Vec::from_iter(values.iter().map(|&value| Number(value).to_string())).join(", ")
    )
}

/// A ratio to two digits, or to three between 1 and 1.5, or to as many as tell it from 1.
pub(crate) fn factor(ratio: f64) -> String {
    let least = if (0.995..1.5).contains(&ratio) { 3 } else { 2 };
    significant(ratio, Digits::telling_apart([ratio, 1.0], least).0.min(6))
}

/// A chance to two places, or to three if it would pass for a half.
pub(crate) fn a12(chance: f64) -> String {
    let places = if (0.0005..=0.005).contains(&(chance - 0.5).abs()) { 3 } else { 2 };
    format!("{chance:.places$}")
}

/// A share as a whole percentage.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The same, to a tenth if it would pass for a half.
pub(crate) fn percent_off_half(share: f64) -> String {
    if (share - 0.5).abs() < 0.01 { format!("{:.1}%", 100.0 * share) } else { percent(share) }
}

/// A p to two digits, or to as many as show on which side of 0.05 it lies.
pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 {
        return "<0.001".to_owned();
    }
    let keeps_side = |&digits: &usize| (round(p, digits) < SIGNIFICANCE) == (p < SIGNIFICANCE);
    significant(p, (2..ALL_DIGITS).find(keeps_side).unwrap_or(ALL_DIGITS))
}

/// The same within a sentence: p = 0.02, p < 0.001.
pub(crate) fn p_clause(p: f64) -> String {
    let text = p_value(p);
    text.strip_prefix('<').map_or_else(|| format!("p = {text}"), |bound| format!("p < {bound}"))
}

/// A figure as shown, then its interval if that can be trusted: 98.1k (61k–160k).
pub(crate) fn with_interval(
    shown: String,
    estimate: IntervalEstimate,
    show: fn(f64) -> String,
) -> String {
    match estimate.reliable_interval() {
        Some(interval) => format!("{shown} ({}–{})", show(interval.low), show(interval.high)),
        None => shown,
    }
}

fn round(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0, 999, 1000, 12_003_040].map(thousands), ["0", "999", "1,000", "12,003,040"]);
    }

    #[test]
    fn rounding_can_carry_into_the_next_unit() {
        let counts = [7.5, 438.26, 999.7, 98_149.0, 999_999.0, f64::INFINITY];
        assert_eq!(counts.map(evaluations), ["7.5", "438", "1k", "98.1k", "1M", "inf"]);
    }

    #[test]
    fn fitness_keeps_the_digits_that_matter() {
        let values = [-0.0, 242.5, -1.23456, 55_209.5, 3.21987e-12];
        assert_eq!(values.map(fitness), ["0", "242.5", "-1.235", "55209.5", "3.22e-12"]);
    }

    #[test]
    fn a_p_never_rounds_across_the_threshold() {
        let values = [1.0, 0.0512, 0.04996, 0.00123, 1e-9];
        assert_eq!(values.map(p_value), ["1", "0.051", "0.04996", "0.0012", "<0.001"]);
    }

    #[test]
    fn figures_side_by_side_get_the_digits_that_tell_them_apart() {
        let values = [79.48000003, 79.48012, 79.48012, f64::INFINITY];
        let shown = values.map(|value| Digits::for_fitness(values).fitness(value));
        assert_eq!(shown, ["79.48", "79.4801", "79.4801", "infeasible"]);
        let counts = [98_120.0, 98_140.0];
        let shown = counts.map(|count| Digits::for_evaluations(counts).evaluations(count));
        assert_eq!(shown, ["98.12k", "98.14k"]);
        assert_eq!([1.0, 1.0004, 0.99, 3.84].map(factor), ["1", "1.0004", "0.99", "3.8"]);
        assert_eq!([0.5, 0.503, 0.71].map(a12), ["0.50", "0.503", "0.71"]);
    }

    #[test]
    fn the_largest_number_is_finite() {
        assert_eq!([f64::MAX, f64::MIN, 1e300].map(fitness), ["1.798e308", "-1.798e308", "1e300"]);
    }
}
