//! Quantiles and ranks.

use std::cmp::Ordering;

/// The value below which `share` of `sorted` lies, interpolated linearly as NumPy does by default.
///
/// The values may be infinite. With no values the result is NaN.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    if sorted.is_empty() {
        return f64::NAN;
    }
    let position = share.clamp(0.0, 1.0) * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    let (span, part) = (above - below, position.fract());
    if below == above {
        below
    } else if !span.is_finite() {
        below * (1.0 - part) + above * part
    } else if part < 0.5 {
        below + span * part
    } else {
        // From the nearer end, so that rounding never carries the result past it.
        above - span * (1.0 - part)
    }
}

/// The median of values in any order; NaN if there are none.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    quantile(&values, 0.5)
}

/// Each value's rank, from 1 for the lowest. Equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    // Adding zero makes -0 and 0 alike.
    ranks_by(values, |a, b| (a + 0.0).total_cmp(&(b + 0.0)))
}

pub(crate) fn ranks_by<T>(values: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| compare(&values[a], &values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut lower = 0;
    for tied in order.chunk_by(|&a, &b| compare(&values[a], &values[b]).is_eq()) {
        for &index in tied {
            ranks[index] = lower as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        lower += tied.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_numpys() {
        let sorted = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
        let got = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&sorted, share));
        assert_eq!(got, [1.0, 2.5, 6.0, 14.0, 32.0]);
        assert_eq!(quantile(&[7.0], 0.25), 7.0);
        assert!(quantile(&[], 0.5).is_nan());
    }

    #[test]
    fn infinite_values_give_no_nan() {
        let never = f64::INFINITY;
        assert_eq!(median([never, 1.0, 3.0]), 3.0);
        assert_eq!(median([never, 1.0]), never);
        assert_eq!(median([never, never]), never);
        assert_eq!(median([f64::MIN, f64::MAX]), 0.0);
    }

    #[test]
    fn ties_share_their_ranks() {
        assert_eq!(ranks(&[5.0, 0.0, 5.0, -0.0, 5.0, 2.0]), [5.0, 1.5, 5.0, 1.5, 5.0, 3.0]);
    }
}
