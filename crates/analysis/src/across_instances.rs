//! Tests that take the instance as their unit, after Demšar, "Statistical comparisons of
//! classifiers over multiple data sets" (2006).

use crate::distributions::{chi_squared_tail, normal_tail, range_quantile};
use crate::rank_test::add_shifted;
use crate::ranks;

/// Up to so many differences, a p is exact.
const MOST_EXACT: usize = 50;

/// The two-sided p of Wilcoxon's signed-rank test, that differences lean to neither side.
///
/// Zeros are dropped. Up to 50 others the p is exact, ties included; beyond that it is the normal
/// approximation with the tie correction.
pub fn wilcoxon(differences: &[f64]) -> f64 {
    let differences: Vec<f64> = differences.iter().copied().filter(|&each| each != 0.0).collect();
    let ranks = ranks(&differences.iter().map(|each| each.abs()).collect::<Vec<_>>());
    let lead: f64 = ranks.iter().zip(&differences).map(|(rank, each)| rank.copysign(*each)).sum();
    if ranks.len() > MOST_EXACT {
        let variance: f64 = ranks.iter().map(|rank| rank * rank).sum();
        return 2.0 * normal_tail(lead.abs() / variance.sqrt());
    }

    // How many choices of signs give each doubled sum of the positive ranks.
    let mut counts = vec![1.0];
    for rank in &ranks {
        let negative = counts.clone();
        add_shifted(&mut counts, &negative, (2.0 * rank) as usize, 1.0);
    }
    let mean: f64 = ranks.iter().sum();
    let as_far =
        counts.iter().enumerate().filter(|&(sum, _)| (sum as f64 - mean).abs() >= lead.abs());
    as_far.map(|(_, count)| count).sum::<f64>() / counts.iter().sum::<f64>()
}

/// The result of [`friedman`].
#[derive(Clone, Debug, PartialEq)]
pub struct Friedman {
    /// Each algorithm's rank on an instance, averaged over instances. The best possible is 1.
    pub mean_ranks: Vec<f64>,
    /// The p that all rank alike, by the chi-squared approximation with the tie correction.
    pub p: f64,
}

/// Friedman's test on `scores[instance][algorithm]`, where lower is better.
pub fn friedman(scores: &[Vec<f64>]) -> Friedman {
    let (instances, algorithms) = (scores.len() as f64, scores.first().map_or(0, Vec::len));
    let middle = (algorithms + 1) as f64 / 2.0;
    let (mut sums, mut spread) = (vec![0.0; algorithms], 0.0);
    for instance in scores {
        for (sum, rank) in sums.iter_mut().zip(ranks(instance)) {
            *sum += rank;
            spread += (rank - middle) * (rank - middle);
        }
    }
    let leads = sums.iter().map(|sum| sum - instances * middle);
    let squares: f64 = leads.map(|lead| lead * lead).sum();
    let freedom = algorithms.saturating_sub(1);
    let statistic = if spread > 0.0 { freedom as f64 * squares / spread } else { 0.0 };
    Friedman {
        mean_ranks: sums.iter().map(|sum| sum / instances).collect(),
        p: chi_squared_tail(statistic, freedom),
    }
}

/// Nemenyi's critical difference: two mean ranks that are further apart differ at the 5% level.
pub fn critical_difference(algorithms: usize, instances: usize) -> f64 {
    let count = algorithms as f64;
    range_quantile(algorithms) * (count * (count + 1.0) / (12.0 * instances as f64)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_close;

    #[test]
    fn wilcoxon_agrees_with_scipy() {
        assert_close(wilcoxon(&[6., 8., 14., 16., 23., 24., 28., 29., 41., -48., -67.]), 0.3203125);
        assert_close(wilcoxon(&[1., 1., -1., 2., 0., 2., 3., -2., 4., 4., 0.]), 0.08203125);
        let many: Vec<f64> = (0..80).map(|index| f64::from(index % 9 - 3)).collect();
        assert_close(wilcoxon(&many), 0.0020143824880434072);
        assert_eq!(wilcoxon(&[0.0; 8]), 1.0);
    }

    #[test]
    fn friedman_agrees_with_scipy() {
        let scores =
            [[1., 2., 3.], [1., 1., 5.], [2., 1., 3.], [0., 4., 4.], [7., 7., 7.], [1., 3., 2.]];
        let test = friedman(&scores.map(Vec::from));
        assert_close(test.p, 0.06572852861653068);
        assert_eq!(test.mean_ranks, [8.5 / 6.0, 2.0, 15.5 / 6.0]);
        assert_eq!(friedman(&vec![vec![1.0; 3]; 6]).p, 1.0);
    }

    #[test]
    fn four_algorithms_on_fourteen_instances_must_be_a_rank_and_a_quarter_apart() {
        assert_close(critical_difference(4, 14), 1.253559147117606);
    }
}
