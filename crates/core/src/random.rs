//! An island's generator: Xoshiro256++, one stream for single draws and eight for draws in bulk.

use std::array::from_fn;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

const LANES: usize = 8;
/// The four state words of each bulk stream, laid out for vector registers.
type Lanes = [[u64; LANES]; 4];

/// Derives the seed of a sub-stream, by SplitMix64's mixer. Near inputs give unrelated outputs.
pub fn derive_seed(seed: u64, stream: u64) -> u64 {
    let mix = |mut z: u64| {
        z = z.wrapping_add(0x9E37_79B9_7F4A_7C15);
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    };
    mix(mix(seed) ^ stream)
}

/// The source of every random choice. The same seed gives the same numbers on every machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Random {
    single: Xoshiro256PlusPlus,
    lanes: Lanes,
}

impl Random {
    /// A generator that starts from `seed`.
    pub fn new(seed: u64) -> Self {
        let mut single = Xoshiro256PlusPlus::seed_from_u64(seed);
        let lanes = from_fn(|_| from_fn(|_| single.next_u64()));
        Self { single, lanes }
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.single.next_u64()
    }

    /// A whole number in `0..bound`; 0 if the bound is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `0..1`.
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability.
    #[inline(always)]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A draw from the standard normal distribution.
    pub fn normal(&mut self) -> f64 {
        // Marsaglia's polar method.
        loop {
            let (x, y) = (2.0 * self.unit() - 1.0, 2.0 * self.unit() - 1.0);
            let square = x * x + y * y;
            if square < 1.0 && square > 0.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// Puts the items in a random order.
    #[inline]
    pub fn shuffle<Item>(&mut self, items: &mut [Item]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Fills `words` with random bits, several times faster than single draws would.
    #[inline]
    pub fn fill(&mut self, words: &mut [u64]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = crate::simd::avx2() {
            return simd.vectorize(
                #[inline(always)]
                || {
                    fill_by(
                        &mut self.lanes,
                        words,
                        #[inline(always)]
                        |state| step_avx2(simd, state),
                    )
                },
            );
        }
        fill_by(&mut self.lanes, words, step);
    }

    /// A whole number in `0..bound` other than `excluded`, which must lie in that range.
    #[inline(always)]
    pub(crate) fn below_except(&mut self, bound: usize, excluded: usize) -> usize {
        let drawn = self.below(bound - 1);
        drawn + usize::from(drawn >= excluded)
    }

    /// The position of one of the set bits of `mask`.
    #[doc(hidden)]
    #[inline]
    pub fn one_of_bits(&mut self, mut mask: u64) -> u32 {
        for _ in 0..self.below(mask.count_ones() as usize) {
            mask &= mask - 1;
        }
        mask.trailing_zeros()
    }
}

/// Scales 32 random bits to `0..bound`. The bias is below `bound` in 2^32.
#[inline(always)]
pub(crate) fn scale(draw: u32, bound: u32) -> u32 {
    ((u64::from(draw) * u64::from(bound)) >> 32) as u32
}

#[inline(always)]
fn fill_by(lanes: &mut Lanes, words: &mut [u64], step: impl Fn(&mut Lanes) -> [u64; LANES]) {
    let mut state = *lanes;
    let (whole, rest) = words.as_chunks_mut::<LANES>();
    for chunk in whole {
        *chunk = step(&mut state);
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&step(&mut state)[..rest.len()]);
    }
    *lanes = state;
}

#[inline(always)]
fn step([a, b, c, d]: &mut Lanes) -> [u64; LANES] {
    let mut output = [0; LANES];
    for lane in 0..LANES {
        output[lane] = a[lane].wrapping_add(d[lane]).rotate_left(23).wrapping_add(a[lane]);
        let shifted = b[lane] << 17;
        c[lane] ^= a[lane];
        d[lane] ^= b[lane];
        b[lane] ^= c[lane];
        a[lane] ^= d[lane];
        c[lane] ^= shifted;
        d[lane] = d[lane].rotate_left(45);
    }
    output
}

/// [`step`] by hand, as compilers leave it scalar for want of a vector rotation.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn step_avx2(simd: pulp::x86::V3, state: &mut Lanes) -> [u64; LANES] {
    use pulp::u64x4;
    let [mut a, mut b, mut c, mut d]: [[u64x4; 2]; 4] = bytemuck::cast(*state);
    let mut output = a;
    for half in 0..2 {
        let (a, b, c, d) = (&mut a[half], &mut b[half], &mut c[half], &mut d[half]);
        let sum = simd.wrapping_add_u64x4(*a, *d);
        let rotated =
            simd.or_u64x4(simd.shl_const_u64x4::<23>(sum), simd.shr_const_u64x4::<41>(sum));
        output[half] = simd.wrapping_add_u64x4(rotated, *a);
        let shifted = simd.shl_const_u64x4::<17>(*b);
        *c = simd.xor_u64x4(*c, *a);
        *d = simd.xor_u64x4(*d, *b);
        *b = simd.xor_u64x4(*b, *c);
        *a = simd.xor_u64x4(*a, *d);
        *c = simd.xor_u64x4(*c, shifted);
        *d = simd.or_u64x4(simd.shl_const_u64x4::<45>(*d), simd.shr_const_u64x4::<19>(*d));
    }
    *state = bytemuck::cast([a, b, c, d]);
    bytemuck::cast(output)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_distribution, normal_cdf};

    #[test]
    fn each_bulk_stream_is_the_reference_xoshiro() {
        let mut random = Random::new(7);
        let start = random.lanes;
        let mut words = [0; 5 * LANES + 3];
        random.fill(&mut words);
        for lane in 0..LANES {
            let seed = bytemuck::cast(start.map(|state| state[lane].to_le()));
            let mut reference = Xoshiro256PlusPlus::from_seed(seed);
            for &word in words.iter().skip(lane).step_by(LANES) {
                assert_eq!(word, reference.next_u64());
            }
        }
    }

    #[test]
    fn normal_draws_follow_the_bell_curve() {
        let mut random = Random::new(1);
        assert_distribution((0..50_000).map(|_| random.normal()).collect(), normal_cdf);
    }
}
