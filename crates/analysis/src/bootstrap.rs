//! Percentile bootstrap intervals for expected running times.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::observation::evaluations_per_success;
use crate::{Interval, Observation};

pub(crate) const RESAMPLES: usize = 999;

/// The 25th of 999 values has 2.5% of their distribution below it, with no need to interpolate.
const TAIL: usize = 25;

/// An interval for [`crate::expected_running_time`].
///
/// Its upper end is infinite when successes are so rare that many resamples have none, and both
/// ends are when there is no success at all.
pub fn running_time_interval(runs: &[Observation], seed: u64) -> Interval {
    if !runs.iter().any(|run| run.solved) {
        return Interval { low: f64::INFINITY, high: f64::INFINITY };
    }
    bootstrap(seed, TAIL, |generator| {
        evaluations_per_success((0..runs.len()).map(|_| &runs[index_below(runs.len(), generator)]))
    })
}

/// From the `tail`-th lowest to the `tail`-th highest value of a statistic that is never negative.
pub(crate) fn bootstrap(
    seed: u64,
    tail: usize,
    mut statistic: impl FnMut(&mut Xoshiro256PlusPlus) -> f64,
) -> Interval {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut values: Vec<f64> = (0..RESAMPLES).map(|_| statistic(&mut generator)).collect();

    // Infinity over infinity could be anything, so such a resample counts against both ends.
    values.retain(|value| !value.is_nan());
    let undefined = RESAMPLES - values.len();
    let Some(cut) = (tail - 1).checked_sub(undefined) else {
        return Interval { low: 0.0, high: f64::INFINITY };
    };
    values.sort_unstable_by(f64::total_cmp);
    Interval { low: values[cut], high: values[values.len() - 1 - cut] }
}

/// A random index. It is scaled here, as rand's own ranges may change between releases.
pub(crate) fn index_below(count: usize, generator: &mut Xoshiro256PlusPlus) -> usize {
    ((u128::from(generator.next_u64()) * count as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::runs;

    const NEVER: f64 = f64::INFINITY;

    /// Sixty runs, of which `successes` solved, `step` evaluations apart.
    fn sixty(successes: u64, step: u64) -> Vec<Observation> {
        let times: Vec<u64> = (1..=successes).map(|index| index * step).collect();
        runs(&times, 60 - times.len())
    }

    /// SciPy's ends come from 200,000 resamples; ours, from fewer, scatter about them.
    #[track_caller]
    fn assert_near(got: Interval, low: f64, high: f64) {
        let near = |got: f64, wanted: f64| (got / wanted - 1.0).abs() < 0.05;
        assert!(near(got.low, low) && near(got.high, high), "{got:?}");
    }

    #[test]
    fn agrees_with_scipy() {
        assert_near(running_time_interval(&sixty(40, 20), 1), 675.0, 1255.0);
    }

    #[test]
    fn the_seed_fixes_the_interval() {
        let runs = sixty(40, 20);
        assert_eq!(
            running_time_interval(&runs, 1),
            Interval { low: 674.1666666666666, high: 1248.125 }
        );
        assert_ne!(running_time_interval(&runs, 1), running_time_interval(&runs, 2));
    }

    #[test]
    fn rare_successes_leave_the_interval_open() {
        assert_eq!(running_time_interval(&sixty(0, 1), 1), Interval { low: NEVER, high: NEVER });
        assert_eq!(running_time_interval(&[], 1), Interval { low: NEVER, high: NEVER });
        let rare = sixty(1, 500);
        let interval = running_time_interval(&rare, 1);
        assert!(interval.low.is_finite() && interval.high == NEVER);
    }

    #[test]
    fn a_large_sample_has_the_normal_interval() {
        // Times spread evenly over 1 to 20,000: their mean has a standard error of 40.82.
        let runs = runs(&(1..=20_000).collect::<Vec<_>>(), 0);
        let interval = running_time_interval(&runs, 1);
        assert!((interval.low - 9920.5).abs() < 10.0 && (interval.high - 10_080.5).abs() < 10.0);
    }
}
