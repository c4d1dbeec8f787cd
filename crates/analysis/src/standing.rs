//! Choosing the best of an algorithm's settings.

use crate::{Trial, expected_running_time, median, ranks};

/// Means that differ by less than this differ only by rounding: 0.1 + 0.2 ties with 0.3 + 0.
const ROUNDING: f64 = 1e-12;

/// How one setting did on one instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    success_rate: f64,
    running_time: f64,
    median_cost: f64,
}

impl Standing {
    /// Sums up the runs. Having none is the worst standing of all.
    pub fn of(trials: &[Trial]) -> Self {
        let running_time = expected_running_time(trials);
        if trials.is_empty() {
            return Self { success_rate: 0.0, running_time, median_cost: f64::INFINITY };
        }
        let successes = trials.iter().filter(|trial| trial.solved).count();
        Self {
            success_rate: successes as f64 / trials.len() as f64,
            running_time,
            median_cost: median(trials.iter().map(|trial| trial.cost)),
        }
    }
}

/// The index of the best setting, given each one's standing on the same instances.
///
/// The best has the highest mean success rate; then the lowest geometric mean of expected running
/// time; then the best mean rank of median cost; then it comes first.
///
/// # Panics
///
/// If there is no setting, or if they differ in their number of instances.
pub fn best_setting(settings: &[Vec<Standing>]) -> usize {
    let instances = settings[0].len();
    assert!(settings.iter().all(|setting| setting.len() == instances), "unequal instances");

    let mut rank_sums = vec![0.0; settings.len()];
    for instance in 0..instances {
        let costs: Vec<f64> =
            settings.iter().map(|setting| setting[instance].median_cost).collect();
        rank_sums.iter_mut().zip(ranks(&costs)).for_each(|(sum, rank)| *sum += rank);
    }
    let means = |measure: fn(&Standing) -> f64| -> Vec<f64> {
        let sums = settings.iter().map(|setting| setting.iter().map(measure).sum::<f64>());
        sums.map(|sum| sum / instances.max(1) as f64).collect()
    };
    let criteria = [
        means(|standing| -standing.success_rate),
        means(|standing| libm::log(standing.running_time)),
        rank_sums,
    ];

    let mut leaders: Vec<usize> = (0..settings.len()).collect();
    for scores in criteria {
        let lowest = leaders.iter().map(|&index| scores[index]).fold(f64::INFINITY, f64::min);
        leaders.retain(|&index| scores[index] <= lowest + ROUNDING);
    }
    leaders[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trial::trials;

    const NEVER: f64 = f64::INFINITY;

    /// The best of settings given as (success rate, running time, median cost) on two instances.
    fn best(settings: &[[(f64, f64, f64); 2]]) -> usize {
        let standing = |(success_rate, running_time, median_cost)| Standing {
            success_rate,
            running_time,
            median_cost,
        };
        let settings: Vec<_> = settings.iter().map(|both| both.map(standing).to_vec()).collect();
        best_setting(&settings)
    }

    #[test]
    fn a_standing_sums_up_its_runs() {
        let wanted = Standing { success_rate: 0.25, running_time: 3100.0, median_cost: 1.0 };
        assert_eq!(Standing::of(&trials(&[100], 3)), wanted);
    }

    #[test]
    fn success_comes_before_speed() {
        assert_eq!(best(&[[(1.0, 1., 0.), (0.5, 1., 0.)], [(0.8, 9., 0.), (0.8, 9., 0.)]]), 1);
    }

    #[test]
    fn equal_rates_tie_despite_rounding() {
        assert_eq!(best(&[[(0.1, 9., 0.), (0.2, 9., 0.)], [(0.15, 8., 0.), (0.15, 8., 0.)]]), 1);
    }

    #[test]
    fn running_times_combine_by_geometric_mean() {
        assert_eq!(best(&[[(1., 40., 0.), (1., 40., 0.)], [(1., 10., 0.), (1., 100., 0.)]]), 1);
    }

    #[test]
    fn fitness_counts_by_rank_and_not_by_size() {
        let unsolved = |first, second| [(0., NEVER, first), (0., NEVER, second)];
        assert_eq!(best(&[unsolved(3., 100.), unsolved(1., 200.), unsolved(2., 300.)]), 1);
    }

    #[test]
    fn the_first_wins_a_full_tie() {
        assert_eq!(best(&[[(1., 6., 0.), (1., 35., 0.)], [(1., 14., 0.), (1., 15., 0.)]]), 0);
        assert_eq!(best(&[[(1., 14., 0.), (1., 15., 0.)], [(1., 6., 0.), (1., 35., 0.)]]), 0);
    }

    #[test]
    fn having_no_runs_loses_to_failing() {
        assert_eq!(
            best_setting(&[vec![Standing::of(&[])], vec![Standing::of(&trials(&[], 1))]]),
            1
        );
    }
}
