//! Many independent trials for the cost of their successes.

use crate::math::{log2, positive_unit};
use crate::{Random, vectorised};

/// How many gaps are drawn at once.
const BULK: usize = 16;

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
            for gap in self.gaps(random) {
                trial = trial.saturating_add(gap as i64 as usize);
                if trial >= trials {
                    return;
                }
                success(trial, random);
                trial += 1;
            }
        }
    }

    fn gaps(self, random: &mut Random) -> [f64; BULK] {
        #[inline(always)]
        fn draw(scale: f64, random: &mut Random) -> [f64; BULK] {
            let (mut bits, mut gaps) = ([0; BULK], [0.0; BULK]);
            random.fill(&mut bits);
            for (gap, bits) in gaps.iter_mut().zip(bits) {
                *gap = log2(positive_unit(bits)) * scale;
            }
            gaps
        }
        vectorised!(draw(self.scale, random))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_frequencies;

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
