//! Numbers as people read them.

use crate::Estimate;

/// Stands in a cell that has no value.
pub(super) const NO_VALUE: &str = "-";

/// A whole number with commas: 1,234,567.
pub fn thousands(n: u64) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", thousands(n / 1000), n % 1000) }
}

/// A number rounded to so many significant digits, with no zeros after the point's last digit.
pub(super) fn significant(value: f64, digits: usize) -> String {
    let rounded = round(value, digits);
    if rounded == 0.0 {
        "0".to_owned()
    } else if (1e-3..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// Evaluations to three digits: 438, 98.1k, 1.2M.
pub(super) fn evaluations(count: f64) -> String {
    let rounded = round(count, 3);
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let unit = units.into_iter().find(|&(size, _)| count.is_finite() && rounded >= size);
    let (size, suffix) = unit.unwrap_or((1.0, ""));
    format!("{}{suffix}", significant(rounded / size, 3))
}

/// A fitness. Scores and tour lengths keep every digit, since their last ones tell them apart.
pub(super) fn fitness(value: f64) -> String {
    significant(value, if (1000.0..1e9).contains(&value.abs()) { 7 } else { 4 })
}

/// A ratio to two digits, or to three between 1 and 1.5, where two would hide most of it.
pub(super) fn factor(ratio: f64) -> String {
    significant(ratio, if (0.995..1.5).contains(&ratio) { 3 } else { 2 })
}

/// A p to two digits, or to as many as show on which side of 0.05 it lies.
pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 {
        return "<0.001".to_owned();
    }
    significant(p, (2..17).find(|&digits| (round(p, digits) < 0.05) == (p < 0.05)).unwrap_or(17))
}

/// A figure with its interval, if it has one: 98.1k (61k–160k).
pub(super) fn estimate(estimate: Estimate, show: fn(f64) -> String) -> String {
    let value = show(estimate.value);
    match estimate.interval {
        Some(interval) => format!("{value} ({}–{})", show(interval.low), show(interval.high)),
        None => value,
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
}
