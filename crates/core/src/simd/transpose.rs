//! Puts genomes side by side, one in each lane, for kernels that one genome cannot fill.

use std::array::from_fn;

use crate::genome::raw::Block;

/// So many genomes are turned at once.
const SIDE: usize = 16;
const HALVES: usize = 2;
const HALF: usize = SIDE / HALVES;
const BLOCK: usize = size_of::<Block>();

/// Turns up to `LANES` genomes into `rows`, each with one byte of every genome. There are as many
/// rows as a genome has bytes, and lanes without a genome get left-overs.
#[inline(always)]
pub fn transpose<const LANES: usize>(genomes: &[u8], rows: &mut [[u8; LANES]]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = super::level().as_avx2() {
        return avx2::transpose(simd, genomes, rows);
    }
    plain(genomes, rows);
}

fn plain<const LANES: usize>(genomes: &[u8], rows: &mut [[u8; LANES]]) {
    use fearless_simd::prelude::*;

    crate::vectorised!(simd => {
        let load = |bytes: [u8; BLOCK]| super::u8x32::load_array(simd, bytes).split().into();
        by_tiles(genomes, rows, load, |[a, b]: [_; 2], [c, d]| {
            let ((low, high), (other_low, other_high)) = (a.interleave(c), b.interleave(d));
            [[low, other_low], [high, other_high]]
        }, |halves| halves.map(|half| half.to_array()));
    });
}

/// A block of each of 16 genomes is two squares of bytes. Four rounds of interleaving turn both.
#[inline(always)]
fn by_tiles<const LANES: usize, Vector: Copy>(
    genomes: &[u8],
    rows: &mut [[u8; LANES]],
    load: impl Fn([u8; BLOCK]) -> Vector,
    interleave_halves: impl Fn(Vector, Vector) -> [Vector; 2],
    halves: impl Fn(Vector) -> [[u8; SIDE]; 2],
) {
    let (blocks, rows) = (genomes.as_chunks::<BLOCK>().0, rows.as_chunks_mut::<BLOCK>().0);
    let stride = rows.len();
    for (tile, blocks) in (0..LANES / SIDE).zip(blocks.chunks(SIDE * stride)) {
        let Some(last) = blocks.len().checked_sub(1) else { return };
        for (block, rows) in rows.iter_mut().enumerate() {
            // Each half of the first round gives 8 rows of a square, and its vectors fit the registers.
            // Hiding the stride has each half load them again, which is quicker than spilling them.
            crate::unrolled!(for half in 0..HALVES {
                let (mut vectors, step) = ([load([0; BLOCK]); HALF], std::hint::black_box(stride));
                for (genome, vector) in vectors.iter_mut().enumerate() {
                    let [first, second] =
                        [genome, genome + HALF].map(|own| (own * step + block).min(last));
                    *vector = interleave_halves(load(blocks[first]), load(blocks[second]))[half];
                }
                for _ in 0..HALF.ilog2() {
                    let pairs: [_; HALF / 2] =
                        from_fn(|at| interleave_halves(vectors[at], vectors[at + HALF / 2]));
                    vectors.copy_from_slice(pairs.as_flattened());
                }
                for (byte, vector) in (HALF * half..).zip(vectors) {
                    for (square, bytes) in halves(vector).into_iter().enumerate() {
                        rows[SIDE * square + byte].as_chunks_mut().0[tile] = bytes;
                    }
                }
            });
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    fearless_simd::kernel!(
        pub fn transpose<const LANES: usize>(simd: Avx2, genomes: &[u8], rows: &mut [[u8; LANES]]) {
            let interleave = |a, b| [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)];
            super::by_tiles(genomes, rows, cast, interleave, cast);
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_has_its_byte_of_every_genome() {
        for (count, stride) in [(1, 32), (16, 64), (17, 32), (50, 96), (64, 32)] {
            let genomes = Vec::from_iter((0..count * stride).map(|at| (at % 251) as u8));
            for turn in [transpose::<64>, plain::<64>] {
                let mut rows = vec![[0; 64]; stride];
                turn(&genomes, &mut rows);
                assert!(
                    (0..count * stride).all(|at| rows[at % stride][at / stride] == genomes[at])
                );
            }
        }
    }
}
