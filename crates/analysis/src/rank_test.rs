//! Whether one sample tends to rank before another: on one instance, or on several together.

use std::collections::{BTreeMap, BTreeSet};

use crate::distributions::{log_choose, normal_tail};
use crate::exact::{Chances, Effort};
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
/// The p is exact, ties included, up to 50 values a side. Beyond that it is exact where ties leave
/// few outcomes, and otherwise the normal approximation with tie and continuity corrections.
pub fn mann_whitney(first: &[f64], second: &[f64]) -> RankTest {
    test(&[Stratum::new(ranks(&[first, second].concat()), first.len())])
}

/// [`mann_whitney`] on the one order of runs, [`Observation::order`].
pub fn rank_test(first: &[Observation], second: &[Observation]) -> RankTest {
    van_elteren(&[(first, second)])
}

/// Van Elteren's test: [`rank_test`] over several instances, with runs ranked within each.
///
/// An instance on which all runs tie tells nothing. The others together are small or heavily tied
/// enough for an exact p by the same rule as one.
pub fn van_elteren(instances: &[(&[Observation], &[Observation])]) -> RankTest {
    let stratum = |&(first, second): &(&[Observation], &[Observation])| {
        Stratum::new(run_ranks(&[first, second].concat()), first.len())
    };
    test(&instances.iter().map(stratum).collect::<Vec<_>>())
}

/// [`RankTest::a12`] of two samples of runs, without the cost of a p.
pub fn run_a12(first: &[Observation], second: &[Observation]) -> f64 {
    Stratum::new(run_ranks(&[first, second].concat()), first.len()).a12()
}

/// The p of the clearest win on instances with these numbers of runs a side: on each, every run of
/// one side beats every run of the other.
pub fn smallest_p(sizes: &[(usize, usize)]) -> f64 {
    let one_split = |&(size, other_size): &(usize, usize)| {
        (1..=size).map(|taken| taken as f64 / (other_size + taken) as f64).product::<f64>()
    };
    (2.0 * sizes.iter().map(one_split).product::<f64>()).min(1.0)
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

    /// Each group of tied values, as its size and twice the lead that one of them brings.
    /// The largest comes last, where it takes what is left and so adds no outcomes.
    fn groups(&self) -> Vec<(usize, i64)> {
        let mut sorted = self.ranks.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let group = |tied: &[f64]| (tied.len(), sorted.len() as i64 + 1 - (2.0 * tied[0]) as i64);
        let mut groups: Vec<_> = sorted.chunk_by(|a, b| a == b).map(group).collect();
        groups.sort_by_key(|group| group.0);
        groups
    }

    /// The chances of twice the lead, times `scale`, over all splits of the ranks.
    fn leads(&self, scale: i64, effort: &mut Effort) -> Option<Chances> {
        // The groups are dealt in turn. Each entry is for the deals that gave the first sample so
        // many values.
        let (mut deals, mut left) = (BTreeMap::from([(0, Chances::certain())]), self.ranks.len());
        for (tied, lead) in self.groups() {
            let mut next = BTreeMap::<usize, Chances>::new();
            for (own, chances) in deals {
                let (wanted, later) = (self.size - own, left - tied);
                for taken in wanted.saturating_sub(later)..=tied.min(wanted) {
                    let ways = log_choose(tied, taken) + log_choose(later, wanted - taken);
                    let chance = libm::exp(ways - log_choose(left, wanted));
                    let shift = taken as i64 * lead * scale;
                    next.entry(own + taken).or_default().add(&chances, shift, chance, effort)?;
                }
            }
            next.values_mut().for_each(Chances::merge);
            (deals, left) = (next, left - tied);
        }
        deals.remove(&self.size)
    }
}

fn test(strata: &[Stratum]) -> RankTest {
    let telling: Vec<&Stratum> = strata.iter().filter(|each| each.variance > 0.0).collect();
    if telling.is_empty() {
        return RankTest { p: 1.0, a12: 0.5, first_leads: false };
    }
    let lead: f64 = telling.iter().map(|each| each.lead * each.weight()).sum();
    let p = exact_p(&telling).unwrap_or_else(|| match telling[..] {
        [only] => 2.0 * normal_tail((only.lead.abs() - 0.5) / only.variance.sqrt()),
        _ => {
            let variances =
                telling.iter().map(|each| each.variance * each.weight() * each.weight());
            2.0 * normal_tail(lead.abs() / variances.sum::<f64>().sqrt())
        }
    });
    let a12 = strata.iter().map(Stratum::a12).sum::<f64>() / strata.len() as f64;
    RankTest { p: p.min(1.0), a12, first_leads: lead > 0.0 }
}

/// The share of all splits whose total lead, to either side, is at least the one seen. Nothing, if
/// they have so many outcomes that the normal approximation serves.
fn exact_p(strata: &[&Stratum]) -> Option<f64> {
    let total = |count: fn(&Stratum) -> usize| strata.iter().map(|each| count(each)).sum::<usize>();
    let in_largest_ties = total(|each| each.groups().last().map_or(0, |group| group.0));
    let mut effort = if total(|each| each.size).max(total(|each| each.other_size)) <= MOST_EXACT {
        Effort::GREAT
    } else if 4 * in_largest_ties >= total(|each| each.ranks.len()) {
        Effort::MODEST
    } else {
        return None;
    };

    // Whole numbers in proportion to the weights, so that equal totals are exactly equal.
    let divisors: BTreeSet<i64> = strata.iter().map(|each| each.ranks.len() as i64 + 1).collect();
    let unit = divisors.into_iter().try_fold(1, i64::checked_mul)?;
    unit.checked_mul(total(|each| each.ranks.len()) as i64)?;
    let (mut totals, mut seen) = (Chances::certain(), 0);
    for stratum in strata {
        let scale = unit / (stratum.ranks.len() as i64 + 1);
        totals = totals.plus(&stratum.leads(scale, &mut effort)?, &mut effort)?;
        seen += (2.0 * stratum.lead) as i64 * scale;
    }
    Some(totals.as_far_from_zero(seen))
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
    fn heavy_ties_get_the_exact_test_at_any_size() {
        for count in [60, 1000, 50_000] {
            let (few, none) = (runs(&[1, 2, 3, 4], count - 4), runs(&[], count));
            let wanted = fisher((4, count as u64), (0, count as u64));
            assert_close(rank_test(&few, &none).p, wanted);
        }
        let flags = |hits: usize| [vec![0.0; hits], vec![1.0; 500 - hits]].concat();
        assert_close(mann_whitney(&flags(250), &flags(218)).p, fisher((250, 500), (218, 500)));
    }

    #[test]
    fn heavy_ties_get_the_exact_test_across_instances() {
        // One success on each of four instances falls to the same side one time in eight.
        let sides = [30, 30, 40, 55].map(|count| (runs(&[1], count - 1), runs(&[], count)));
        let pairs = sides.each_ref().map(|(one, none)| (&one[..], &none[..]));
        assert_close(van_elteren(&pairs).p, 0.125);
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
        // Those six leads, added up over forty instances.
        let many = van_elteren(&[(&quick[..], &slow[..]); 40]);
        assert_close(many.p, 7.405162234016839e-07);
        assert_eq!((many.a12, many.first_leads), (0.75, true));
    }

    #[test]
    fn an_instance_weighs_by_one_over_its_runs_plus_one() {
        let (one, three, failed) = (runs(&[1], 0), runs(&[2, 3, 4], 0), runs(&[], 1));
        // The leads of ±1/2 weigh 1/3, and those of ±1/2 and ±3/2 weigh 1/5. Seen is 1/6 - 3/10, and
        // of the eight totals only ±(1/6 - 1/10) are nearer to zero.
        let test = van_elteren(&[(&one, &failed), (&three, &one)]);
        assert_close(test.p, 0.75);
        assert!(!test.first_leads);
    }

    #[test]
    fn the_clearest_win_needs_four_runs_a_side_or_six_instances() {
        assert_close(smallest_p(&[(3, 3)]), 0.1);
        assert_close(smallest_p(&[(4, 4)]), 2.0 / 70.0);
        assert_close(smallest_p(&[(1, 1); 6]), 2.0 / 64.0);
    }
}
