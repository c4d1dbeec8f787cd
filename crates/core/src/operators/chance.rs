//! Many independent trials for the cost of their successes.

use crate::math::{log2, log2_single, positive_unit};
use crate::{Random, vectorised};

/// How many gaps are drawn at once.
const BULK: usize = 16;
/// More than the genes of any generation, and small enough to add up.
const LONGEST_GAP: f64 = (1u64 << 48) as f64;

/// A probability, ready for drawing the geometric gaps between successes.
#[derive(Debug, Clone, Copy)]
pub struct Chance {
    probability: f64,
    /// 1 / log2(1 - probability).
    scale: f64,
}

impl Chance {
    /// A probability from 0 to 1.
    pub fn new(probability: f64) -> Self {
        Self { probability, scale: std::f64::consts::LN_2 / libm::log1p(-probability) }
    }

    /// Calls `success` with each of `0..trials` that succeeds, in order.
    #[inline(always)]
    pub fn among(
        self,
        trials: usize,
        random: &mut Random,
        mut success: impl FnMut(usize, &mut Random),
    ) {
        if self.probability >= 1.0 {
            return (0..trials).for_each(|trial| success(trial, random));
        }
        let mut trial = 0;
        while trial < trials && self.probability > 0.0 {
            for gap in vectorised!(self.draw_gaps(random)) {
                trial += gap;
                if trial >= trials {
                    return;
                }
                success(trial, random);
                trial += 1;
            }
        }
    }

    /// The successes of [`among`](Self::among), many at a time. That is faster, and the same as
    /// long as `successes` makes only single draws, which leave the bulk streams alone.
    #[inline(always)]
    pub(crate) fn among_in_batches(
        self,
        trials: usize,
        random: &mut Random,
        mut successes: impl FnMut(&[usize], &mut Random),
    ) {
        let (mut batch, mut next) = ([0; 4 * BULK], 0);
        while next < trials && self.probability > 0.0 {
            let count = vectorised!(self.fill_batch(&mut next, trials, random, &mut batch));
            successes(&batch[..count], random);
        }
    }

    /// Writes the successes from the `next` trial on, and returns how many are below `trials`.
    #[inline(always)]
    fn fill_batch(
        self,
        next: &mut usize,
        trials: usize,
        random: &mut Random,
        batch: &mut [usize],
    ) -> usize {
        let mut count = 0;
        for successes in batch.as_chunks_mut::<BULK>().0 {
            let gaps = if self.probability < 1.0 { self.draw_gaps(random) } else { [0; BULK] };
            for (success, gap) in successes.iter_mut().zip(gaps) {
                *success = *next + gap;
                *next = *success + 1;
            }
            if *next >= trials {
                return count + successes.partition_point(|&success| success < trials);
            }
            count += BULK;
        }
        count
    }

    /// How many trials fail before each of the next successes.
    #[inline(always)]
    fn draw_gaps(self, random: &mut Random) -> [usize; BULK] {
        let mut bits = [0; BULK];
        random.fill(&mut bits);
        self.estimated_gaps(&bits).unwrap_or_else(
            #[inline(always)]
            || self.exact_gaps(&bits),
        )
    }

    #[inline(always)]
    fn exact_gaps(self, bits: &[u64; BULK]) -> [usize; BULK] {
        // A whole number below this stands in the low bits of its sum with it.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let mut gaps = [0; BULK];
        for (gap, &bits) in gaps.iter_mut().zip(bits) {
            let real = log2(positive_unit(bits)) * self.scale;
            let real = if real < LONGEST_GAP { real } else { LONGEST_GAP };
            let nearest = real + WHOLE;
            let rounded_up = u64::from(nearest - WHOLE > real);
            *gap = (nearest.to_bits() - WHOLE.to_bits() - rounded_up) as usize;
        }
        gaps
    }

    /// The exact gaps from single precision, which is twice as fast, unless some gap lies so near
    /// a whole number that the error could change it. That is rare where gaps are short.
    #[inline(always)]
    fn estimated_gaps(self, bits: &[u64; BULK]) -> Option<[usize; BULK]> {
        const WHOLE: f32 = (1u32 << 23) as f32;
        // The logarithm is at least -52, and with the product's rounding is off by under 1.2e-5.
        const ERROR: f32 = 3e-5;
        let scale = self.scale as f32;
        if scale < -32.0 {
            return None;
        }
        let (mut gaps, mut is_doubtful) = ([0; BULK], false);
        for (gap, &bits) in gaps.iter_mut().zip(bits) {
            let real = log2_single(positive_unit(bits) as f32) * scale;
            let nearest = real + WHOLE;
            let excess = real - (nearest - WHOLE);
            is_doubtful |= excess.abs() <= -scale * ERROR;
            *gap =
                nearest.to_bits().wrapping_sub(WHOLE.to_bits() + u32::from(excess < 0.0)) as usize;
        }
        (!is_doubtful).then_some(gaps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_frequencies;

    #[test]
    fn estimated_gaps_are_the_exact_ones_even_for_extreme_draws() {
        let (mut random, mut bits, mut estimated) = (Random::new(1), [0; BULK], 0);
        for chance in [0.022, 0.1, 0.5, 0.8, 0.999_999].map(Chance::new) {
            for round in 0..50_000 {
                random.fill(&mut bits);
                (bits[0], bits[1]) = (!(bits[0] >> (round % 64)), bits[1] >> (round % 16));
                if let Some(gaps) = chance.estimated_gaps(&bits) {
                    assert_eq!(gaps, chance.exact_gaps(&bits));
                    estimated += 1;
                }
            }
        }
        assert!(estimated > 150_000, "{estimated}");
    }

    #[test]
    fn batches_hold_the_same_successes_and_use_the_same_draws() {
        for (p, trials) in
            [0.0, 1e-300, 0.02, 0.8, 1.0].into_iter().flat_map(|p| (0..200).map(move |n| (p, n)))
        {
            let [mut singly, mut batched] =
                [(); 2].map(|()| (Vec::new(), Random::new(trials as u64)));
            Chance::new(p).among(trials, &mut singly.1, |trial, _| singly.0.push(trial));
            Chance::new(p).among_in_batches(trials, &mut batched.1, |all, _| batched.0.extend(all));
            assert_eq!(singly, batched);
        }
    }

    #[test]
    fn every_pattern_has_the_chance_of_independent_trials() {
        let mut random = Random::new(5);
        for p in [0.0, 0.02, 0.5, 0.9, 1.0] {
            let mut counts = [0; 16];
            for _ in 0..100_000 {
                let mut pattern = 0;
                Chance::new(p).among(4, &mut random, |trial, _| pattern |= 1 << trial);
                counts[pattern] += 1;
            }
            let ones = (0..16u32).map(|pattern| pattern.count_ones() as i32);
            let weights: Vec<f64> = ones.map(|k| p.powi(k) * (1.0 - p).powi(4 - k)).collect();
            assert_frequencies(&counts, &weights);
        }
    }
}
