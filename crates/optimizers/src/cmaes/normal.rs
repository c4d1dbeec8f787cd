//! Standard normal numbers in bulk, by Box and Muller's method.

use std::f64::consts::LN_2;

use archipel_core::math::{log2, positive_unit, sin_pi_squared};
use archipel_core::{Random, vectorised};

/// A whole number of the widest vectors, so that no pair is left to a slow scalar loop.
const PAIRS_AT_ONCE: usize = 8;

/// Sets `numbers` to `count` independent draws.
pub(super) fn fill(numbers: &mut Vec<f64>, count: usize, random: &mut Random) {
    let pairs = count.div_ceil(2).next_multiple_of(PAIRS_AT_ONCE);
    numbers.resize(2 * pairs, 0.0);
    let words: &mut [u64] = bytemuck::cast_slice_mut(numbers);
    random.fill(words);
    let (firsts, seconds) = words.split_at_mut(pairs);
    vectorised!(for (first, second) in firsts.iter_mut().zip(seconds) {
        let radius_squared = -2.0 * LN_2 * log2(positive_unit(*first));
        let sine_squared = sin_pi_squared(positive_unit(*second));
        // The lowest bit, which `positive_unit` leaves unused, becomes the sign.
        let root = |square: f64, bits: u64| square.abs().sqrt().to_bits() | bits << 63;
        *first = root(radius_squared * sine_squared, *first);
        *second = root(radius_squared * (1.0 - sine_squared), *second);
    });
    numbers.truncate(count);
}

#[cfg(test)]
mod tests {
    use archipel_core::testing::{assert_distribution, normal_cdf};

    use super::*;

    #[test]
    fn the_two_of_a_pair_are_normal_and_independent() {
        let mut numbers = Vec::new();
        fill(&mut numbers, 80_000, &mut Random::new(1));
        let (firsts, seconds) = numbers.split_at(40_000);
        // Only then is every projection of the pair normal.
        for (a, b) in [(1.0, 0.0), (0.0, 1.0), (0.6, 0.8), (0.8, -0.6)] {
            let projections = firsts.iter().zip(seconds).map(|(x, y)| a * x + b * y);
            assert_distribution(projections.collect(), normal_cdf);
        }
    }
}
