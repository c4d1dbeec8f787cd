//! Whether one sample's values tend to be lower than another's.

use std::f64::consts::SQRT_2;

use crate::ranks;

/// The result of [`mann_whitney`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankTest {
    /// Two-sided, by the normal approximation with tie and continuity corrections.
    pub p: f64,
    /// Vargha and Delaney's A12: the chance that a value of the first sample is lower than one of
    /// the second, a tie counting half.
    pub a12: f64,
}

/// The Mann-Whitney U test. Values may be infinite. An empty sample shows no difference.
pub fn mann_whitney(first: &[f64], second: &[f64]) -> RankTest {
    if first.is_empty() || second.is_empty() {
        return RankTest { p: 1.0, a12: 0.5 };
    }
    let (size, other_size) = (first.len() as f64, second.len() as f64);
    let ranks = ranks(&[first, second].concat());
    let wins = ranks[first.len()..].iter().sum::<f64>() - other_size * (other_size + 1.0) / 2.0;

    // The variance of a sum of ranks drawn without replacement: ties shrink the ranks' spread.
    let (pairs, count) = (size * other_size, size + other_size);
    let middle = (count + 1.0) / 2.0;
    let spread: f64 = ranks.iter().map(|rank| (rank - middle) * (rank - middle)).sum();
    let variance = pairs * spread / (count * (count - 1.0));

    let lead = (wins - pairs / 2.0).abs() - 0.5;
    let p = if lead > 0.0 { libm::erfc(lead / variance.sqrt() / SQRT_2) } else { 1.0 };
    RankTest { p, a12: wins / pairs }
}

/// The p of the clearest win between samples of these sizes: every run of the smaller one solved,
/// each in its own time, and none of the other.
pub fn smallest_mann_whitney_p(size: usize, other_size: usize) -> f64 {
    let solved: Vec<f64> = (0..size.min(other_size)).map(|time| time as f64).collect();
    mann_whitney(&solved, &vec![f64::INFINITY; size.max(other_size)]).p
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_close;

    const NEVER: f64 = f64::INFINITY;

    #[track_caller]
    fn check(first: &[f64], second: &[f64], p: f64, a12: f64) {
        let (forward, backward) = (mann_whitney(first, second), mann_whitney(second, first));
        assert_close(forward.p, p);
        assert_close(backward.p, p);
        assert_close(forward.a12, a12);
        assert_close(backward.a12, 1.0 - a12);
    }

    #[test]
    fn agrees_with_scipy() {
        check(&[19., 22., 16., 29., 24.], &[20., 11., 17., 12.], 0.11134688653314041, 0.15);
        check(&[1.], &[2.], 1.0, 1.0);
    }

    #[test]
    fn agrees_with_scipy_on_ties() {
        let (first, second) = ([1., 2., 2., 3., 3., 3., 5.], [2., 3., 4., 4., 5., 5., 6., 7.]);
        check(&first, &second, 0.04532596916691829, 0.8125);
        let (first, second) =
            ([10., 20., 30., 40., NEVER], [35., NEVER, NEVER, NEVER, NEVER, NEVER]);
        check(&first, &second, 0.04648411860631686, 0.85);
    }

    #[test]
    fn agrees_with_scipy_on_large_samples() {
        let first: Vec<f64> = (0..100_000).map(|index| f64::from(index % 1000)).collect();
        let second: Vec<f64> = first.iter().map(|value| value + 3.0).collect();
        check(&first, &second, 0.020324673544571334, 0.5029955);
    }

    #[test]
    fn equal_or_missing_values_show_nothing() {
        check(&[NEVER; 30], &[NEVER; 20], 1.0, 0.5);
        check(&[], &[1.0], 1.0, 0.5);
    }

    #[test]
    fn three_runs_a_side_cannot_reach_five_percent() {
        assert_close(smallest_mann_whitney_p(3, 3), 0.06360256962075367);
        assert_close(smallest_mann_whitney_p(9, 4), 0.0009732734315005839);
    }
}
