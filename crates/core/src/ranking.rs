//! Finds the best or the worst few members without sorting them all.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use crate::vectorised;

/// Up to this many are found by insertion, in one pass.
const FEW: usize = 8;
/// Up to this many comparisons, a plain pass is sooner done than grading.
const SHORT_PASS: usize = 16;
/// Up to this many different whole costs are found by vectorised passes, two for each.
const FEW_GRADES: usize = 32;
/// Up to this many values are sorted by abbreviated keys, which lie on the stack.
const MOST_ABBREVIATED: usize = 1024;

/// Sets `ranked` to the indices of the `count` lowest costs, best first. The earlier wins a tie.
pub fn best(costs: &[f64], count: usize, ranked: &mut Vec<u32>) {
    if !is_worth_grading(costs, count)
        || !vectorised!(simd => by_grades::<_, false>(simd, costs, count, ranked))
    {
        lowest(costs.len(), count, ranked, |index| costs[index as usize]);
    }
}

/// Sets `ranked` to the indices of the `count` highest costs, worst first: [`best`] in reverse.
pub fn worst(costs: &[f64], count: usize, ranked: &mut Vec<u32>) {
    if !is_worth_grading(costs, count)
        || !vectorised!(simd => by_grades::<_, true>(simd, costs, count, ranked))
    {
        let last = (costs.len() as u32).wrapping_sub(1);
        lowest(costs.len(), count, ranked, |index| -costs[(last - index) as usize]);
        ranked.iter_mut().for_each(|index| *index = last - *index);
    }
}

fn is_worth_grading(costs: &[f64], count: usize) -> bool {
    count.min(costs.len()) * costs.len() > SHORT_PASS
}

/// Gives each cost a *grade*, a byte that compares as the cost does, if the costs are whole numbers
/// that lie near each other, as most counts do. Says whether they are.
#[inline(always)]
pub(crate) fn grade(costs: &[f64], grades: &mut [u8]) -> bool {
    // A small whole number stands in the low bits of its sum with this.
    const WHOLE: f64 = 1.5 * (1u64 << 52) as f64;
    let first = costs.first().copied().unwrap_or(f64::NAN);
    let offset = (WHOLE + 128.0) - first;
    if (first + offset) - offset != first {
        return false;
    }
    let mut stray_bits = 0;
    for (grade, &cost) in grades.iter_mut().zip(costs) {
        let sum = cost + offset;
        *grade = sum.to_bits() as u8;
        stray_bits |=
            (sum.to_bits() ^ WHOLE.to_bits()) >> 8 | ((sum - offset) - cost).to_bits() << 1;
    }
    stray_bits == 0
}

/// Collects the members of one grade after another. It gives up where that would be slow.
#[inline(always)]
fn by_grades<S: Simd, const WORST: bool>(
    simd: S,
    costs: &[f64],
    count: usize,
    ranked: &mut Vec<u32>,
) -> bool {
    let (width, count) = (S::u8s::LEN, count.min(costs.len()));
    let vectors = costs.len().div_ceil(width);
    ranked.resize(count + vectors * width / 4, 0);
    let (found, grades) = ranked.split_at_mut(count);
    let grades: &mut [u8] = bytemuck::cast_slice_mut(grades);
    // The lanes past the last member get the grade that comes last.
    let flip = if WORST { u8::MAX } else { 0 };
    grades[(vectors - 1) * width..][..width].fill(!flip);
    if !grade(costs, grades) {
        return false;
    }
    let (mut filled, mut floor) = (0, 0);
    for _ in 0..FEW_GRADES {
        let mut least = S::u8s::splat(simd, u8::MAX);
        for grades in grades.chunks_exact(width) {
            // The grades below the floor, which are found already, wrap round to the top.
            least = least.min((S::u8s::from_slice(simd, grades) ^ flip) - floor);
        }
        let next = floor + least.reduce_min();
        // Members of the last grade cannot be told from the lanes past them.
        if next == u8::MAX {
            return false;
        }
        for turn in 0..vectors {
            let start = width * if WORST { vectors - 1 - turn } else { turn };
            let grades = S::u8s::from_slice(simd, &grades[start..][..width]);
            let mut lanes = grades.simd_eq(next ^ flip).to_bitmask();
            while lanes != 0 {
                let lane = if WORST { lanes.ilog2() } else { lanes.trailing_zeros() };
                found[filled] = start as u32 + lane;
                (filled, lanes) =
                    (filled + 1, if WORST { lanes ^ 1 << lane } else { lanes & (lanes - 1) });
                if filled == count {
                    ranked.truncate(count);
                    return true;
                }
            }
        }
        floor = next + 1;
    }
    false
}

#[inline(always)]
fn lowest(length: usize, count: usize, ranked: &mut Vec<u32>, key: impl Fn(u32) -> f64) {
    let count = count.min(length);
    ranked.clear();
    if count == 0 {
        return;
    }
    if count == 1 && length <= SHORT_PASS {
        let lower =
            |best: (f64, u32), own| select_unpredictable(key(own) < best.0, (key(own), own), best);
        return ranked.push((1..length as u32).fold((key(0), 0), lower).1);
    }
    if count > FEW {
        let order = |a: &u32, b: &u32| key(*a).total_cmp(&key(*b)).then(a.cmp(b));
        ranked.extend(0..length as u32);
        if 4 * count < length || length > MOST_ABBREVIATED {
            ranked.select_nth_unstable_by(count - 1, order);
            ranked.truncate(count);
            ranked.sort_unstable_by(order);
        } else {
            sort_by_value(ranked, &key, order);
            ranked.truncate(count);
        }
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

/// An integer that sorts as the number does under `total_cmp`.
#[inline(always)]
pub(crate) fn sortable(value: f64) -> u64 {
    let bits = value.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// Sorts indices by `order`, which must put a lower `value` first.
///
/// Each index is packed beside its value's leading bits, as such abbreviated keys sort several
/// times faster. `order` is asked only where those bits are equal.
pub(crate) fn sort_by_value(
    indices: &mut [u32],
    value: impl Fn(u32) -> f64,
    order: impl Fn(&u32, &u32) -> Ordering,
) {
    let mut keys = [0; MOST_ABBREVIATED];
    let Some(keys) = keys.get_mut(..indices.len()) else {
        return indices.sort_unstable_by(order);
    };
    let mask = u64::from(u32::MAX >> indices.iter().fold(1, |all, one| all | one).leading_zeros());
    for (key, &index) in keys.iter_mut().zip(&*indices) {
        *key = sortable(value(index)) & !mask | u64::from(index);
    }
    keys.sort_unstable();
    indices.iter_mut().zip(&*keys).for_each(|(index, key)| *index = (key & mask) as u32);
    let mut start = 0;
    let have_same_leading_bits = |a: &u64, b: &u64| a & !mask == b & !mask;
    for alike in keys.chunk_by(have_same_leading_bits) {
        if alike.len() > 1 {
            indices[start..][..alike.len()].sort_unstable_by(&order);
        }
        start += alike.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn sorting_by_value_agrees_with_the_order_however_many_there_are() {
        let mut random = Random::new(4);
        for length in [0, 300, MOST_ABBREVIATED, MOST_ABBREVIATED + 1] {
            let near_one = |_| 1.0 + random.below(5000) as f64 * f64::EPSILON;
            let values: Vec<f64> = (0..length).map(near_one).collect();
            let value = |index: u32| values[index as usize];
            let order = |a: &u32, b: &u32| value(*a).total_cmp(&value(*b)).then(b.cmp(a));
            let mut indices: Vec<u32> = (0..length as u32).collect();
            let mut expected = indices.clone();
            expected.sort_by(order);
            sort_by_value(&mut indices, value, order);
            assert_eq!(indices, expected);
        }
    }

    #[test]
    fn whole_costs_are_ranked_as_by_a_stable_sort_however_far_apart() {
        let (mut random, mut ranked) = (Random::new(5), Vec::new());
        for (length, spread) in
            [(1, 1), (31, 3), (32, 20), (33, 129), (70, 256), (33, 900), (200, 40), (200, 40_000)]
        {
            for least in [-20.0, 1e9, 1e300] {
                let costs: Vec<f64> =
                    (0..length).map(|_| least + random.below(spread) as f64).collect();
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

    #[test]
    fn agrees_with_a_stable_sort() {
        let mut random = Random::new(3);
        let mut ranked = Vec::new();
        for (length, third) in (0..50).flat_map(|length| [(length, 3.0), (length, 0.1)]) {
            let near = if third == 3.0 { 4.0 } else { f64::next_down(third) };
            let costs: Vec<f64> = (0..length)
                .map(|_| [-2.0, 0.0, third, near, 511.0, f64::INFINITY][random.below(6)])
                .collect();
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
