//! Whether one sample tends to rank before another: on one instance, or on several together.

use crate::distributions::normal_tail;
use crate::{Observation, ranks, run_ranks};

/// Up to so many values a side, a p is exact.
const MOST_EXACT: usize = 50;

/// The result of a rank test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankTest {
    /// The two-sided p.
    pub p: f64,
    /// Vargha and Delaney's A12: the chance that one of the first sample ranks before one of the
    /// second, a tie counting half. Over several instances, the mean of that chance.
    pub a12: f64,
    /// Whether the test's statistic favours the first sample.
    pub first_leads: bool,
}

/// The Mann-Whitney U test. Values may be infinite. An empty sample shows no difference.
///
/// Up to 50 values a side the p is exact, ties included. Beyond that it is the normal approximation,
/// with tie and continuity corrections.
pub fn mann_whitney(first: &[f64], second: &[f64]) -> RankTest {
    test(&[Stratum::new(ranks(&[first, second].concat()), first.len())])
}

/// [`mann_whitney`] on the one order of runs, [`Observation::order`].
pub fn rank_test(first: &[Observation], second: &[Observation]) -> RankTest {
    van_elteren(&[(first, second)])
}

/// Van Elteren's test: [`rank_test`] over several instances, with runs ranked within each.
///
/// An instance on which all runs tie tells nothing. The p is exact if the others have equally many
/// runs each, and at most 50 a side in all. Otherwise it is the normal approximation.
pub fn van_elteren(instances: &[(&[Observation], &[Observation])]) -> RankTest {
    let stratum = |&(first, second): &(&[Observation], &[Observation])| {
        Stratum::new(run_ranks(&[first, second].concat()), first.len())
    };
    test(&instances.iter().map(stratum).collect::<Vec<_>>())
}

/// [`RankTest::a12`] of two samples of values, without the cost of a p.
pub fn a12(first: &[f64], second: &[f64]) -> f64 {
    Stratum::new(ranks(&[first, second].concat()), first.len()).a12()
}

/// [`a12`] on the one order of runs.
pub fn run_a12(first: &[Observation], second: &[Observation]) -> f64 {
    Stratum::new(run_ranks(&[first, second].concat()), first.len()).a12()
}

/// The p of the clearest win on instances with these numbers of runs a side: on each, every run of
/// one side beats every run of the other.
pub fn smallest_p(sizes: &[(usize, usize)]) -> f64 {
    let stratum = |&(size, other_size): &(usize, usize)| {
        Stratum::new((1..=size + other_size).map(|rank| rank as f64).collect(), size)
    };
    test(&sizes.iter().map(stratum).collect::<Vec<_>>()).p
}

/// Two samples, ranked together.
struct Stratum {
    /// The first sample's ranks, then the second's.
    ranks: Vec<f64>,
    size: usize,
    other_size: usize,
    /// The pairs that the first sample wins, a tie counting half, less half of all pairs.
    lead: f64,
    /// The variance of the lead over all splits of the ranks.
    variance: f64,
}

impl Stratum {
    fn new(ranks: Vec<f64>, size: usize) -> Self {
        let (other_size, count) = (ranks.len() - size, ranks.len() as f64);
        let middle = (count + 1.0) / 2.0;
        let lead = ranks[..size].iter().map(|rank| middle - rank).sum();
        let spread: f64 = ranks.iter().map(|rank| (rank - middle) * (rank - middle)).sum();
        let pairs = size as f64 * other_size as f64;
        let variance = if pairs == 0.0 { 0.0 } else { pairs * spread / (count * (count - 1.0)) };
        Self { ranks, size, other_size, lead, variance }
    }

    fn a12(&self) -> f64 {
        let pairs = (self.size as f64 * self.other_size as f64).max(1.0);
        (pairs / 2.0 + self.lead) / pairs
    }

    fn weight(&self) -> f64 {
        1.0 / (self.ranks.len() + 1) as f64
    }

    /// For each number of half wins, how many splits of the ranks give it to the first sample.
    fn splits_by_half_wins(&self) -> Vec<f64> {
        let mut sorted = self.ranks.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));

        // The ranks are dealt from the worst. `splits[own]` is for the deals so far that gave `own`
        // of them to the first sample.
        let (mut splits, mut dealt) = (vec![vec![1.0]], 0);
        for tied in sorted.chunk_by(|a, b| a == b).map(<[f64]>::len) {
            let mut next = vec![Vec::new(); self.size + 1];
            for (own, counts) in splits.iter().enumerate().filter(|(_, each)| !each.is_empty()) {
                let others = dealt - own;
                let fewest = tied.saturating_sub(self.other_size - others);
                for taken in fewest..=tied.min(self.size - own) {
                    let half_wins = taken * (2 * others + tied - taken);
                    add_shifted(&mut next[own + taken], counts, half_wins, choose(tied, taken));
                }
            }
            (splits, dealt) = (next, dealt + tied);
        }
        splits.swap_remove(self.size)
    }
}

fn test(strata: &[Stratum]) -> RankTest {
    let telling: Vec<&Stratum> = strata.iter().filter(|each| each.variance > 0.0).collect();
    let lead: f64 = telling.iter().map(|each| each.lead * each.weight()).sum();
    let is_small = telling.iter().map(|each| each.size).sum::<usize>() <= MOST_EXACT
        && telling.iter().map(|each| each.other_size).sum::<usize>() <= MOST_EXACT;
    let p = match telling[..] {
        [] => return RankTest { p: 1.0, a12: 0.5, first_leads: false },
        [first, ..] if is_small && telling.iter().all(|each| each.weight() == first.weight()) => {
            exact_p(&telling)
        }
        [only] => 2.0 * normal_tail((only.lead.abs() - 0.5) / only.variance.sqrt()),
        _ => {
            let variances =
                telling.iter().map(|each| each.variance * each.weight() * each.weight());
            2.0 * normal_tail(lead.abs() / variances.sum::<f64>().sqrt())
        }
    };
    let a12 = strata.iter().map(Stratum::a12).sum::<f64>() / strata.len() as f64;
    RankTest { p: p.min(1.0), a12, first_leads: lead > 0.0 }
}

/// The share of all splits whose total lead, to either side, is at least the one seen.
fn exact_p(strata: &[&Stratum]) -> f64 {
    let mut splits = vec![1.0];
    for stratum in strata {
        let (own, mut combined) = (stratum.splits_by_half_wins(), Vec::new());
        for (half_wins, &count) in splits.iter().enumerate() {
            add_shifted(&mut combined, &own, half_wins, count);
        }
        splits = combined;
    }
    let mean: usize = strata.iter().map(|each| each.size * each.other_size).sum();
    let distance = (2.0 * strata.iter().map(|each| each.lead).sum::<f64>()).abs() as usize;
    let as_far = splits.iter().enumerate().filter(|(wins, _)| wins.abs_diff(mean) >= distance);
    as_far.map(|(_, count)| count).sum::<f64>() / splits.iter().sum::<f64>()
}

/// Adds `factor` times the counts to `sums`, starting at place `shift`.
pub(crate) fn add_shifted(sums: &mut Vec<f64>, counts: &[f64], shift: usize, factor: f64) {
    sums.resize(sums.len().max(shift + counts.len()), 0.0);
    for (sum, count) in sums[shift..].iter_mut().zip(counts) {
        *sum += factor * count;
    }
}

fn choose(from: usize, chosen: usize) -> f64 {
    (0..chosen).fold(1.0, |ways, step| ways * (from - step) as f64 / (step + 1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::runs;
    use crate::{assert_close, fisher};

    const NEVER: f64 = f64::INFINITY;

    #[track_caller]
    fn check(first: &[f64], second: &[f64], p: f64, a12: f64) {
        let (forward, backward) = (mann_whitney(first, second), mann_whitney(second, first));
        assert_close(forward.p, p);
        assert_close(backward.p, p);
        assert_close(forward.a12, a12);
        assert_close(backward.a12, 1.0 - a12);
        assert_eq!(forward.first_leads, a12 > 0.5);
    }

    #[test]
    fn agrees_with_scipys_exact_test() {
        check(&[19., 22., 16., 29., 24.], &[20., 11., 17., 12.], 1.0 / 9.0, 0.15);
        check(&[1.], &[2.], 1.0, 1.0);
        let first: Vec<f64> = (0..50).map(f64::from).collect();
        let second: Vec<f64> = first.iter().map(|value| value + 7.5).collect();
        check(&first, &second, 0.01645013729718995, 0.6388);
    }

    #[test]
    fn agrees_with_counting_every_split_of_tied_values() {
        let values = [3., 1., NEVER, 2., 2., 5., 3., 3., NEVER, 4., 5., NEVER, 0.];
        let ranks = ranks(&values);
        for size in 1..values.len() {
            let distance = |split: u32| {
                let own = (0..values.len()).filter(|index| split >> index & 1 == 1);
                own.map(|index| ranks[index] - 7.0).sum::<f64>().abs()
            };
            let splits = || (0..1_u32 << 13).filter(|split| split.count_ones() == size as u32);
            let as_far = splits().filter(|&split| distance(split) >= distance((1 << size) - 1));
            let wanted = as_far.count() as f64 / splits().count() as f64;
            assert_close(mann_whitney(&values[..size], &values[size..]).p, wanted);
        }
    }

    #[test]
    fn four_solves_in_thirty_against_none_is_no_evidence() {
        let (few, none, tied) = (runs(&[1, 2, 3, 4], 26), runs(&[], 30), runs(&[], 30));
        assert_close(rank_test(&few, &none).p, fisher((4, 30), (0, 30)));
        assert_close(van_elteren(&[(&few, &none), (&tied, &tied)]).p, 0.11239964317573597);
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
    fn instances_add_up() {
        let (quick, slow) = (runs(&[1, 3], 0), runs(&[2], 1));
        // The six splits of an instance lead by -2, -1, 0, 0, 1 and 2 pairs, and the one seen by 1.
        assert_close(van_elteren(&[(&quick[..], &slow[..]); 2]).p, 16.0 / 36.0);
        // Each instance leads by 1 with a variance of 5/3, so z is the root of 24.
        let many = van_elteren(&[(&quick[..], &slow[..]); 40]);
        assert_close(many.p, 9.633570086430965e-07);
        assert_eq!((many.a12, many.first_leads), (0.75, true));
    }

    #[test]
    fn an_instance_weighs_by_one_over_its_runs_plus_one() {
        let (one, three, failed) = (runs(&[1], 0), runs(&[2, 3, 4], 0), runs(&[], 1));
        // The leads are 1/2 and -3/2, the variances 1/4 and 5/4, and the weights 1/3 and 1/5.
        let test = van_elteren(&[(&one, &failed), (&three, &one)]);
        assert_close(test.p, 0.6325851216960416);
        assert!(!test.first_leads);
    }

    #[test]
    fn the_clearest_win_needs_four_runs_a_side_or_six_instances() {
        assert_close(smallest_p(&[(3, 3)]), 0.1);
        assert_close(smallest_p(&[(4, 4)]), 2.0 / 70.0);
        assert_close(smallest_p(&[(1, 1); 6]), 2.0 / 64.0);
    }
}
