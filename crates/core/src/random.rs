//! An island's generator: Xoshiro256++, one stream for single draws and sixteen for draws in bulk.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::vectorised;

const LANES: usize = 8;
/// The four state words of some bulk streams, laid out for vector registers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
#[serde(transparent)]
struct Lanes([[u64; LANES]; 4]);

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
    /// Two sets take turns, so that the processor can step both at once.
    lanes: [Lanes; 2],
}

impl Random {
    /// A generator that starts from `seed`.
    pub fn new(seed: u64) -> Self {
        let mut single = Xoshiro256PlusPlus::seed_from_u64(seed);
        let lanes = from_fn(|_| Lanes(from_fn(|_| from_fn(|_| single.next_u64()))));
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
        split(self.bits(), bound).0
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
        vectorised!(simd => fill(simd, &mut self.lanes, words));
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

/// Scales 64 random bits to `0..bound`. What is left of them is random again, and serves for one
/// more such draw.
#[inline(always)]
pub(crate) fn split(bits: u64, bound: usize) -> (usize, u64) {
    let product = u128::from(bits) * bound as u128;
    ((product >> 64) as usize, product as u64)
}

/// Scales 32 random bits to `0..bound`. The bias is below `bound` in 2^32.
#[inline(always)]
pub(crate) fn scale(draw: u32, bound: u32) -> u32 {
    ((u64::from(draw) * u64::from(bound)) >> 32) as u32
}

#[inline(always)]
fn fill<S: Simd>(simd: S, [even, odd]: &mut [Lanes; 2], words: &mut [u64]) {
    let (chunks, rest) = words.as_chunks_mut::<LANES>();
    let (pairs, single) = chunks.as_chunks_mut::<2>();
    let mut state = load(simd, even);
    if !pairs.is_empty() {
        let mut other = load(simd, odd);
        if S::u64s::LEN == LANES {
            for pair in pairs {
                *pair = [step(&mut state).to_array(), step(&mut other).to_array()];
            }
        } else {
            // Narrower registers do not hold both sets.
            for [chunk, _] in pairs.iter_mut() {
                *chunk = step(&mut state).to_array();
            }
            for [_, chunk] in pairs {
                *chunk = step(&mut other).to_array();
            }
        }
        store(other, odd);
    }
    if let [chunk] = single {
        *chunk = step(&mut state).to_array();
    }
    if !rest.is_empty() {
        // A loop of a fixed length, as a copy would be a call that spills the state.
        for (lane, word) in step(&mut state).to_array().into_iter().enumerate() {
            rest.get_mut(lane).into_iter().for_each(|own| *own = word);
        }
    }
    store(state, even);
}

#[inline(always)]
fn load<S: Simd>(simd: S, &Lanes([a, b, c, d]): &Lanes) -> [u64x8<S>; 4] {
    [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
}

#[inline(always)]
fn store<S: Simd>([a, b, c, d]: [u64x8<S>; 4], lanes: &mut Lanes) {
    lanes.0 = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
}

#[inline(always)]
fn step<S: Simd>([a, b, c, d]: &mut [u64x8<S>; 4]) -> u64x8<S> {
    let sum = *a + *d;
    let (output, shifted) = ((sum << 23 | sum >> 41) + *a, *b << 17);
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = *d << 45 | *d >> 19;
    output
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_distribution, normal_cdf};

    #[test]
    fn each_bulk_stream_is_the_reference_xoshiro() {
        let mut random = Random::new(7);
        let start = random.lanes;
        let mut words = [0; 7 * LANES + 3];
        random.fill(&mut words);
        let chunks: Vec<&[u64]> = words.chunks(LANES).collect();
        for (start, own) in start.into_iter().zip([&[0, 2, 4, 6, 7][..], &[1, 3, 5]]) {
            for lane in 0..LANES {
                let seed = bytemuck::cast(start.0.map(|state| state[lane].to_le()));
                let mut reference = Xoshiro256PlusPlus::from_seed(seed);
                for &word in own.iter().filter_map(|&chunk| chunks[chunk].get(lane)) {
                    assert_eq!(word, reference.next_u64());
                }
            }
        }
    }

    #[test]
    fn normal_draws_follow_the_bell_curve() {
        let mut random = Random::new(1);
        assert_distribution((0..50_000).map(|_| random.normal()).collect(), normal_cdf);
    }
}
