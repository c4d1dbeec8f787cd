//! Finds the best or the worst few members without sorting them all.

/// Up to this many are found by insertion, in one pass.
const FEW: usize = 8;

/// Sets `ranked` to the indices of the `count` lowest costs, best first. The earlier wins a tie.
pub fn best(costs: &[f64], count: usize, ranked: &mut Vec<u32>) {
    lowest(costs.len(), count, ranked, |index| costs[index as usize]);
}

/// Sets `ranked` to the indices of the `count` highest costs, worst first: [`best`] in reverse.
pub fn worst(costs: &[f64], count: usize, ranked: &mut Vec<u32>) {
    let last = (costs.len() as u32).wrapping_sub(1);
    lowest(costs.len(), count, ranked, |index| -costs[(last - index) as usize]);
    ranked.iter_mut().for_each(|index| *index = last - *index);
}

#[inline(always)]
fn lowest(length: usize, count: usize, ranked: &mut Vec<u32>, key: impl Fn(u32) -> f64) {
    let count = count.min(length);
    ranked.clear();
    if count == 0 {
        return;
    }
    if count > FEW {
        let order = |a: &u32, b: &u32| key(*a).total_cmp(&key(*b)).then(a.cmp(b));
        ranked.extend(0..length as u32);
        ranked.select_nth_unstable_by(count - 1, order);
        ranked.truncate(count);
        ranked.sort_unstable_by(order);
        return;
    }
    let mut bar = f64::INFINITY;
    for index in 0..length as u32 {
        if key(index) < bar || ranked.len() < count {
            ranked.truncate(count - 1);
            let place = ranked.iter().take_while(|&&other| key(other) <= key(index)).count();
            ranked.insert(place, index);
            if ranked.len() == count {
                bar = key(ranked[count - 1]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn agrees_with_a_stable_sort() {
        let mut random = Random::new(3);
        let mut ranked = Vec::new();
        for length in 0..40 {
            let costs: Vec<f64> =
                (0..length).map(|_| [1.0, 2.0, 3.0, 5.0, f64::INFINITY][random.below(5)]).collect();
            let mut sorted: Vec<u32> = (0..length as u32).collect();
            sorted.sort_by(|&a, &b| costs[a as usize].total_cmp(&costs[b as usize]));
            for count in 0..=length {
                best(&costs, count, &mut ranked);
                assert_eq!(ranked, sorted[..count]);
                worst(&costs, count, &mut ranked);
                assert!(ranked.iter().eq(sorted.iter().rev().take(count)));
            }
        }
    }
}
