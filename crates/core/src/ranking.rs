//! Finds the best or the worst few members without sorting them all.

use std::cmp::Ordering;

use crate::vectorised;

/// Up to this many are found by insertion, in one pass.
const FEW: usize = 8;
/// Up to this many packed keys are found by one vectorised pass each.
const FEW_PACKED: usize = 32;
/// The low bits of a packed key, which hold the index.
const INDEX_BITS: u32 = 12;
/// Up to this many values are sorted by abbreviated keys, which lie on the stack.
const MOST_ABBREVIATED: usize = 1024;

/// Sets `ranked` to the indices of the `count` lowest costs, best first. The earlier wins a tie.
pub fn best(costs: &[f64], count: usize, ranked: &mut Vec<u32>) {
    if can_pack(costs, count) {
        return vectorised!(lowest_packed(costs.iter().copied(), count, ranked));
    }
    lowest(costs.len(), count, ranked, |index| costs[index as usize]);
}

/// Sets `ranked` to the indices of the `count` highest costs, worst first: [`best`] in reverse.
pub fn worst(costs: &[f64], count: usize, ranked: &mut Vec<u32>) {
    let last = (costs.len() as u32).wrapping_sub(1);
    if can_pack(costs, count) {
        vectorised!(lowest_packed(costs.iter().rev().map(|cost| -cost), count, ranked));
    } else {
        lowest(costs.len(), count, ranked, |index| -costs[(last - index) as usize]);
    }
    ranked.iter_mut().for_each(|index| *index = last - *index);
}

/// Whether each cost fits into 32 bits beside its index, as the small whole numbers of puzzles do.
/// Such keys are compared without branches, which pays for all but the single best.
#[inline]
fn can_pack(costs: &[f64], count: usize) -> bool {
    let low_bits = || costs.iter().fold(0, |bits, cost| bits | cost.to_bits()) << (32 - INDEX_BITS);
    count > 1 && costs.len() <= 1 << INDEX_BITS && low_bits() == 0
}

#[inline(always)]
fn lowest_packed(costs: impl ExactSizeIterator<Item = f64>, count: usize, ranked: &mut Vec<u32>) {
    const INDEX: u32 = (1 << INDEX_BITS) - 1;
    let (length, count) = (costs.len(), count.min(costs.len()));
    ranked.resize(length, 0);
    for ((key, cost), index) in ranked.iter_mut().zip(costs).zip(0..length as u32) {
        // As in `total_cmp`, this puts the bits of negative numbers in order too.
        let bits = (cost.to_bits() >> 32) as u32;
        *key = (bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) & !INDEX | index;
    }
    if count <= FEW_PACKED {
        let (mut found, mut floor) = ([0; FEW_PACKED], 0);
        for next in &mut found[..count] {
            // The keys below the floor, which are found already, wrap round to the top.
            let above =
                ranked.iter().fold(u32::MAX, |least, key| least.min(key.wrapping_sub(floor)));
            *next = floor + above;
            floor = next.wrapping_add(1);
        }
        ranked[..count].copy_from_slice(&found[..count]);
    } else {
        ranked.select_nth_unstable(count - 1);
        ranked[..count].sort_unstable();
    }
    ranked.truncate(count);
    ranked.iter_mut().for_each(|key| *key &= INDEX);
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
