//! Each board's diagonals as two sets of bits, in words of 32 that stay in registers.

use archipel_core::simd::prelude::*;
use archipel_core::unrolled;

use super::Row;

/// Whether the registers hold the sets of a board of this size. Only AVX-512 has 32 of them.
#[inline(always)]
pub(super) fn fit<S: Simd>(size: usize) -> bool {
    size <= 32 || S::u32s::LEN == 16
}

/// Scores each board by its queens less the diagonals that hold one.
#[inline(always)]
pub(super) fn surplus<S: Simd>(simd: S, rows: &[Row], scores: &mut [f64]) {
    for (vector, scores) in scores.chunks_mut(S::u32s::LEN).enumerate() {
        let occupied = match rows.len().div_ceil(32) {
            words if words == 1 || !fit::<S>(64) => occupied::<S, 1>(simd, rows, vector),
            2 => occupied::<S, 2>(simd, rows, vector),
            3 => occupied::<S, 3>(simd, rows, vector),
            4 => occupied::<S, 4>(simd, rows, vector),
            5 | 6 => occupied::<S, 6>(simd, rows, vector),
            _ => occupied::<S, 8>(simd, rows, vector),
        };
        for (score, &occupied) in scores.iter_mut().zip(occupied.as_slice()) {
            *score = (2 * rows.len() as i32 - occupied as i32).into();
        }
    }
}

/// How many diagonals hold a queen, on the boards of one vector, whose columns fit `WORDS` words.
///
/// A set of diagonals is a few words of 32 bits. Rows that lie 32 apart put their queens into the
/// same bits of neighbouring words, so they are entered together, and then the set moves on by a bit.
#[inline(always)]
fn occupied<S: Simd, const WORDS: usize>(simd: S, rows: &[Row], vector: usize) -> S::u32s {
    let zero = S::u32s::splat(simd, 0);
    let (mut rising, mut falling) = ([[zero; WORDS]; 2], [[zero; WORDS]; 2]);
    let (rising, falling) = (rising.as_flattened_mut(), falling.as_flattened_mut());
    for offset in (0..rows.len().min(32)).rev() {
        for word in (1..2 * WORDS).rev() {
            rising[word] = rising[word] << 1 | rising[word - 1] >> 31;
        }
        rising[0] <<= 1;
        for word in 0..2 * WORDS - 1 {
            falling[word] = falling[word] >> 1 | falling[word + 1] << 31;
        }
        falling[2 * WORDS - 1] >>= 1;

        unrolled!(for band in 0..WORDS {
            // A row past the board enters no bit. Without a branch, the bands' steps can merge.
            let is_on_board = S::u32s::splat(simd, (32 * band + offset < rows.len()).into());
            let row = &rows[(32 * band + offset).min(rows.len() - 1)][vector * S::u32s::LEN..]
                [..S::u32s::LEN];
            let columns = S::u32s::from_fn(
                simd,
                #[inline(always)]
                |lane| row[lane].into(),
            );
            for word in 0..WORDS {
                // Where a shift past the word gives 0 by itself, the compiler drops the comparison.
                let shift = columns - 32 * word as u32;
                let queen = shift.simd_le(31).select(is_on_board << shift, zero);
                rising[band + word] |= queen;
                falling[WORDS - band + word] |= queen;
            }
        });
    }
    let mut count = zero;
    for word in 0..2 * WORDS {
        count += rising[word].count_ones() + falling[word].count_ones();
    }
    count
}
