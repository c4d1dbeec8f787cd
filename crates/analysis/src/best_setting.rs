//! Choosing the best of an algorithm's settings.
//!
//! Both functions take `settings[setting][instance]`: the runs of each setting on the same instances.

use crate::{Observation, expected_running_time, median, ranks, run_ranks, successes};

/// Means that differ by less than this differ only by rounding: 0.1 + 0.2 ties with 0.3 + 0.
const ROUNDING: f64 = 1e-12;

/// The index of the best setting.
///
/// The best has the highest mean success rate; then the lowest geometric mean of expected running
/// time; then the best mean rank of median cost; then the lowest of [`mean_ranks`]; then it comes
/// first.
///
/// # Panics
///
/// If there is no setting, or if they differ in their number of instances.
pub fn choose_setting<Runs: AsRef<[Observation]>>(settings: &[Vec<Runs>]) -> usize {
    let summarise = |setting: &Vec<Runs>| -> Vec<Standing> {
        setting.iter().map(|runs| Standing::of(runs.as_ref())).collect()
    };
    let tied = leaders(&settings.iter().map(summarise).collect::<Vec<_>>());
    let mut best = tied[0];
    if tied.len() > 1 {
        let mean_ranks = mean_ranks(settings);
        for &setting in &tied {
            if mean_ranks[setting] < mean_ranks[best] {
                best = setting;
            }
        }
    }
    best
}

/// The mean rank of each setting's runs, ranked on each instance among the runs of all the settings.
///
/// Lower is better, and a setting with no run gets infinity. Equal means are exactly equal.
///
/// # Panics
///
/// If the settings differ in their number of instances.
pub fn mean_ranks<Runs: AsRef<[Observation]>>(settings: &[Vec<Runs>]) -> Vec<f64> {
    let mut totals = vec![(0.0, 0); settings.len()];
    for instance in 0..count_instances(settings) {
        let samples = || settings.iter().map(|setting| setting[instance].as_ref());
        let pooled: Vec<Observation> = samples().flatten().copied().collect();
        let mut ranks = run_ranks(&pooled).into_iter();
        for ((sum, count), runs) in totals.iter_mut().zip(samples()) {
            *sum += ranks.by_ref().take(runs.len()).sum::<f64>();
            *count += runs.len();
        }
    }
    let mean = |(sum, count)| if count == 0 { f64::INFINITY } else { sum / count as f64 };
    totals.into_iter().map(mean).collect()
}

fn count_instances<T>(settings: &[Vec<T>]) -> usize {
    let instances = settings.first().map_or(0, Vec::len);
    assert!(settings.iter().all(|setting| setting.len() == instances), "unequal instances");
    instances
}

/// How one setting did on one instance.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Standing {
    success_rate: f64,
    running_time: f64,
    median_cost: f64,
}

impl Standing {
    /// Sums up the runs. Having none is the worst standing of all.
    fn of(runs: &[Observation]) -> Self {
        let running_time = expected_running_time(runs);
        if runs.is_empty() {
            return Self { success_rate: 0.0, running_time, median_cost: f64::INFINITY };
        }
        Self {
            success_rate: successes(runs) as f64 / runs.len() as f64,
            running_time,
            median_cost: median(runs.iter().map(|run| run.cost)),
        }
    }
}

/// The settings that no other beats on success rate, then running time, then median cost.
fn leaders(settings: &[Vec<Standing>]) -> Vec<usize> {
    let instances = count_instances(settings);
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
    leaders
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::runs;

    const NEVER: f64 = f64::INFINITY;

    /// The best of settings given as (success rate, running time, median cost) on two instances.
    fn best(settings: &[[(f64, f64, f64); 2]]) -> usize {
        let standing = |(success_rate, running_time, median_cost)| Standing {
            success_rate,
            running_time,
            median_cost,
        };
        let settings: Vec<_> = settings.iter().map(|both| both.map(standing).to_vec()).collect();
        leaders(&settings)[0]
    }

    #[test]
    fn a_standing_sums_up_its_runs() {
        let wanted = Standing { success_rate: 0.25, running_time: 3100.0, median_cost: 1.0 };
        assert_eq!(Standing::of(&runs(&[100], 3)), wanted);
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
        assert_eq!(choose_setting(&[vec![vec![]], vec![runs(&[], 1)]]), 1);
    }

    fn unsolved(costs: &[f64]) -> Vec<Observation> {
        costs.iter().map(|&cost| Observation::new(9, false, cost)).collect()
    }

    #[test]
    fn the_better_runs_break_a_tie_on_the_median() {
        let costs = [[1., 5., 9.], [0., 6., 6.], [1., 5., 5.], [1., 5., 5.]];
        let standings = costs.map(|costs| vec![Standing::of(&unsolved(&costs))]);
        assert_eq!(leaders(&standings), [0, 2, 3]);
        assert_eq!(choose_setting(&costs.map(|costs| vec![unsolved(&costs)])), 2);
    }

    #[test]
    fn mean_ranks_are_taken_within_instances() {
        let settings = [
            vec![unsolved(&[1., 2.]), unsolved(&[100., NEVER])],
            vec![unsolved(&[3., 4.]), runs(&[50], 1)],
            vec![vec![], vec![]],
        ];
        assert_eq!(mean_ranks(&settings), [2.5, 2.5, NEVER]);
    }
}
