//! One factor between two algorithms' expected running times, over several instances.

use crate::observation::shows_spread;
use crate::{Interval, Observation, Z, expected_running_time};

/// The geometric mean of each pair's first expected running time over its second. Every sample
/// should have a success.
pub fn mean_ratio(pairs: &[(&[Observation], &[Observation])]) -> f64 {
    let logarithms = pairs.iter().map(|(first, second)| {
        libm::log(expected_running_time(first) / expected_running_time(second))
    });
    libm::exp(logarithms.sum::<f64>() / pairs.len() as f64)
}

/// An interval for [`mean_ratio`] on these very instances; none if a sample has one run or no
/// success.
///
/// It is the delta method's, on logarithms. A bootstrap fails here: among many instances some
/// resample nearly always has no success, and drags the whole mean to zero or infinity.
pub fn mean_ratio_interval(pairs: &[(&[Observation], &[Observation])]) -> Option<Interval> {
    let samples = || pairs.iter().flat_map(|&(first, second)| [first, second]);
    (!pairs.is_empty() && samples().all(shows_spread)).then(|| {
        let error = samples().map(log_variance).sum::<f64>().sqrt() / pairs.len() as f64;
        let (ratio, margin) = (mean_ratio(pairs), libm::exp(Z * error));
        Interval { low: ratio / margin, high: ratio * margin }
    })
}

/// The variance of the logarithm of a sample's expected running time.
fn log_variance(runs: &[Observation]) -> f64 {
    let spent: f64 = runs.iter().map(|run| run.evaluations as f64).sum();
    let successes = runs.iter().filter(|run| run.solved).count() as f64;
    let influence =
        |run: &Observation| run.evaluations as f64 / spent - f64::from(run.solved) / successes;
    let squares: f64 = runs.iter().map(influence).map(|influence| influence * influence).sum();
    squares * runs.len() as f64 / (runs.len() - 1) as f64
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::assert_close;
    use crate::observation::runs;

    #[test]
    fn instances_combine_by_geometric_mean() {
        let [one, two, eight] = [10, 20, 80].map(|time| runs(&[time, time], 0));
        let pairs = [(&two[..], &one[..]), (&eight[..], &one[..])];
        assert_close(mean_ratio(&pairs), 4.0);
        assert_close(mean_ratio_interval(&pairs).unwrap().high, 4.0);
        assert_eq!(mean_ratio_interval(&[(&one, &one[..1])]), None);
    }

    #[test]
    fn the_interval_holds_the_true_factor_nineteen_times_in_twenty() {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
        // Random search, cut off at 1,000 evaluations: its expected running time is `mean`.
        let mut sample = |mean: f64| -> Vec<Observation> {
            let times = (0..30).map(|_| (-mean * libm::log(generator.random())).ceil() as u64);
            let solved: Vec<u64> = times.filter(|&time| time <= 1000).collect();
            runs(&solved, 30 - solved.len())
        };
        let held = (0..1000).filter(|_| {
            let samples =
                [100.0, 300.0, 600.0, 1000.0].map(|mean| (sample(2.0 * mean), sample(mean)));
            let pairs = samples.each_ref().map(|(first, second)| (&first[..], &second[..]));
            mean_ratio_interval(&pairs).is_some_and(|ends| ends.low < 2.0 && 2.0 < ends.high)
        });
        let held = held.count();
        assert!((930..=970).contains(&held), "{held}");
    }
}
